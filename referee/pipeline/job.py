"""A run as the user asked for it, for the command line and the window alike."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from datetime import datetime
from importlib.resources import files
from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from referee.game.state import GameState, Mode
from referee.link.control import Controller
from referee.link.target import Target
from referee.match.folder import Match
from referee.match.layout import SUMMARY
from referee.pipeline.refereeing import Referee
from referee.pipeline.settings import Settings
from referee.speech.announcements import announcements
from referee.speech.voice import Voice
from referee.video.live import Source, Stream
from referee.video.recording import Recording

Warn = Callable[[str], None]


@dataclass(frozen=True)
class Job:
    source: Source
    out: Path
    settings: Settings
    live: bool = False
    speak: bool = False
    control: Target | None = None

    @property
    def mode(self) -> Mode:
        return self.settings.mode(self.control is not None)

    @contextmanager
    def start(self, warn: Warn) -> Iterator[Referee]:
        """A referee that is ready to run, with the voice and the link listening to it."""
        with ExitStack() as stack:
            if isinstance(self.source, Stream):
                stack.enter_context(closing(self.source))
            referee = Referee(self.source, self.out, self.settings, self.control is not None)
            if self.speak:
                stack.enter_context(closing(_voice(referee, warn)))
            if self.control:
                stack.enter_context(closing(self._controller(referee, self.control, warn)))
            yield referee

    def _controller(self, referee: Referee, target: Target, warn: Warn) -> Controller:
        division = self.settings.division_on(referee.match.field)
        controller = Controller(target, division, referee.match.state, lambda: referee.time, warn)
        referee.listeners.append(lambda _, after: controller.update(after))
        return controller


def _voice(referee: Referee, warn: Warn) -> Voice:
    voice = Voice(warn)

    def announce(before: GameState, after: GameState) -> None:
        for line in announcements(before, after):
            voice.say(line)

    referee.listeners.append(announce)
    return voice


def matches_folder() -> Path:
    return user_data_path("referee", appauthor=False) / "matches"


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
