"""What a live referee says, aloud and as captions."""

import threading
import time

from referee.game.state import GameState
from referee.geometry.field import Field
from referee.geometry.records import Scene
from referee.link.base import Link
from referee.link.control import Controller
from referee.link.monitor import Monitor
from referee.speech.announcements import advice, announcements
from referee.speech.lines import Line, Rank
from referee.speech.voice import Voice
from referee.stats.commentary import Commentator

CAPTION_SECONDS = 4.0


class Announcer:
    """A job gives it the voice and the link, where it has them. Captions need neither."""

    def __init__(self, comments: bool = False) -> None:
        self.comments = comments
        self._commentator: Commentator | None = None
        self.voice: Voice | None = None
        self.link: Link | None = None
        self._showing = threading.Lock()  # the link has news too
        self._shown: tuple[tuple[float, Line], ...] = ()

    @property
    def caption(self) -> str:
        """The lines of the last seconds."""
        return "  ·  ".join(line.words for until, line in self._shown if time.monotonic() < until)

    def hear(self, before: GameState, after: GameState) -> None:
        lines = (advice if isinstance(self.link, Monitor) else announcements)(before, after)
        clearance = self.link.clearance if isinstance(self.link, Controller) else None
        if clearance and not clearance.is_given:  # robots that we cannot stop must hear no whistle of ours
            lines = [line._replace(blasts=()) for line in lines]
        self.say(*lines, aloud=not (clearance and clearance.rival))

    def see(self, scene: Scene, state: GameState, field: Field) -> str | None:
        """The commentator's remark, if it makes one."""
        self._commentator = (self._commentator or Commentator(field)) if self.comments else None
        if remark := self._commentator and self._commentator.update(scene, state):
            self.say(Line(remark, Rank.COMMENTARY))
        return remark or None

    def notify(self, words: str) -> None:
        """The first word is its topic, so that "Camera back" outdates "Camera lost"."""
        self.say(Line(words, Rank.CALL, topic=words.partition(" ")[0]))

    def say(self, *lines: Line, aloud: bool = True) -> None:
        if self.voice and aloud:
            self.voice.say(*lines)
        now, topics = time.monotonic(), {line.topic for line in lines} - {None}
        with self._showing:
            kept = [(until, line) for until, line in self._shown if now < until and line.topic not in topics]
            self._shown = (*kept, *((now + CAPTION_SECONDS, line) for line in lines))
