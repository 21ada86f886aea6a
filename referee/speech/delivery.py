"""How the voice sounds."""

import json
from dataclasses import dataclass
from difflib import get_close_matches

from referee.errors import RefereeError
from referee.speech.process import Engine, SpeechError

SLOWEST, FASTEST = 80, 400  # words a minute
LISTING_SECONDS = 30.0


@dataclass(frozen=True)
class Delivery:
    voice: str | None = None  # the engine's own name for it
    rate: int = 160  # slower than the engines' default, for a noisy hall
    volume: float = 1.0

    @classmethod
    def chosen(cls, voice: str | None, rate: int | None, volume: float | None) -> "Delivery":
        """`volume` is in per cent."""
        if rate is not None and not SLOWEST <= rate <= FASTEST:
            raise RefereeError(f"--speech-rate {rate}: give words a minute, from {SLOWEST} to {FASTEST}")
        if volume is not None and not 1 <= volume <= 100:
            raise RefereeError(f"--volume {volume:g}: give per cent, from 1 to 100; or --mute")
        return cls(_identified(voice) if voice else None, rate or cls.rate, (volume or 100) / 100)


def voices() -> dict[str, str]:
    """This computer's, each name with the engine's own for it."""
    try:
        engine = Engine()
        engine.give("voices")
        return json.loads(engine.outcome(LISTING_SECONDS)[-1])
    except (SpeechError, OSError) as error:
        raise RefereeError(f"the voices cannot be listed: {error}") from error


def _identified(wanted: str) -> str:
    known = voices()
    for name, identity in known.items():
        if wanted.strip().lower() in (name.lower(), identity.lower(), identity.lower().rpartition("/")[2]):
            return identity
    alike = [name for name in known if wanted.lower() in name.lower()] or get_close_matches(wanted, known)
    hint = f"like it are: {'; '.join(alike[:8])}" if alike else "`referee voices` lists them"
    raise RefereeError(f"--voice {wanted}: no such voice; {hint}")
