"""A run as the user asked for it, for the command line and the window alike."""

from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files
from itertools import count
from pathlib import Path

from referee.game.state import Mode
from referee.link.base import Link
from referee.link.control import Controller
from referee.link.monitor import Monitor
from referee.link.target import Monitored, Target
from referee.match.destination import matches_folder
from referee.match.folder import Match
from referee.match.layout import SUMMARY
from referee.pipeline.announcer import Announcer
from referee.pipeline.refereeing import Referee
from referee.pipeline.session import Warn
from referee.pipeline.settings import Settings
from referee.speech.delivery import Delivery
from referee.speech.voice import Voice
from referee.video.live import Source
from referee.video.recording import Recording
from referee.video.stream import Stream


@dataclass(frozen=True)
class Job:
    source: Source
    out: Path
    settings: Settings
    live: bool = False
    voice: Delivery | None = None  # none is mute
    control: Target | None = None
    monitor: Monitored | None = None
    commentary: bool = False

    @property
    def mode(self) -> Mode:
        return self.settings.mode(self.control is not None)

    @contextmanager
    def start(self, warn: Warn, announcer: Announcer | None = None) -> Iterator[Referee]:
        """A referee that is ready to run, with the link and the announcer listening to it."""
        announcer = announcer or Announcer()
        with ExitStack() as stack:
            if isinstance(self.source, Stream):
                stack.enter_context(closing(self.source))
            referee = Referee(self.source, self.out, self.settings, self.control is not None, self.live, warn)
            referee.notices.append(announcer.notify)
            if self.voice:
                announcer.voice = stack.enter_context(closing(Voice(warn, self.voice)))
            with referee.running():
                announcer.link = link = self._link(referee)
            if link:  # first, so that robots never wait for the voice
                stack.enter_context(closing(link))
                referee.listeners.append(lambda _, after: link.update(after))
            if isinstance(link, Controller):
                referee.endings.append(link.halt)
            if self.live:
                referee.listeners.append(announcer.hear)
            yield referee

    def _link(self, referee: Referee) -> Link | None:
        game = referee.match.state, referee.official.post, lambda: referee.time, referee.tell
        if self.control:
            book, protocol = referee.match.state.book, self.control.protocol
            if self.mode == "lead" and book.stop_play == (protocol.league == "spl"):
                referee.tell(
                    f"The rules {book.name} and the packets {protocol.name} are of different leagues. "
                    "The rules set the timers and the limits on team messages; --rules and --protocol choose."
                )
            return Controller(self.control, self.settings.division_on(referee.match.field), *game)
        return Monitor(self.monitor, *game) if self.monitor else None


def default_folder() -> Path:
    """A new folder for a match that the user gave no place for."""
    stamp = f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
    names = (stamp if number == 1 else f"{stamp}_{number}" for number in count(1))
    return next(folder for name in names if not (folder := matches_folder() / name).exists())


def open_path(path: Path, out: Path | None, settings: Settings) -> Job | Match:
    """A match folder, or its match.json, is replayed; anything else is a video to analyse."""
    if path.is_dir() or path.name == SUMMARY:
        return Match.open(path if path.is_dir() else path.parent)
    return Job(Recording([path]), out or default_folder(), settings)


def demo_clip() -> Recording:
    return Recording([str(files("referee.resources") / "demo.mp4")])
