"""What a window shows, produced in a thread so that the window never waits."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import closing
from functools import partial
from time import monotonic
from typing import NamedTuple

from referee.errors import RefereeError
from referee.game.actions import Action, StopPlay
from referee.geometry.camera import Camera
from referee.geometry.records import Point, Scene
from referee.match.folder import Match
from referee.match.tracks import Sighting, sightings
from referee.pipeline.announcer import Announcer
from referee.pipeline.job import Job
from referee.pipeline.refereeing import Referee
from referee.video.frame import Frame

READING_SECONDS, MOST_WARNINGS = 5.0, 3  # a warning that is younger stays beside the next


class Moment(NamedTuple):
    time: float = 0.0
    frame: Frame | None = None
    sightings: Sequence[Sighting] = ()
    spot: Point | None = None  # where the ball must be put
    camera: Camera | None = None  # where it may have changed during the match


class Feed(ABC):
    """The window polls the attributes, each of which is only ever replaced whole."""

    def __init__(self, name: str, duration: float | None, match: Match | None = None) -> None:
        self.name, self.duration, self.match = name, duration, match
        self.moment = Moment()
        self.notice: str | None = None
        self._warnings: dict[str, float] = {}
        self.trouble: str | None = None  # why no calls can be made
        self.announcer = Announcer()
        self._closing = False
        self._thread = threading.Thread(target=self._guarded, name="feed", daemon=True)

    @property
    def ended(self) -> bool:
        return not self._thread.is_alive()

    @abstractmethod
    def act(self, action: Action) -> None: ...

    def warn(self, warning: str) -> None:
        now = monotonic()
        unread = [each for each in self._warnings.items() if now - each[1] < READING_SECONDS]
        self._warnings = dict(unread[1 - MOST_WARNINGS :]) | {warning: now}
        self.notice = "\n".join(self._warnings)

    def close(self) -> None:
        self._closing = True
        self._interrupt()
        self._thread.join()

    @abstractmethod
    def _work(self) -> None: ...

    @abstractmethod
    def _interrupt(self) -> None: ...

    def _guarded(self) -> None:
        try:
            self._work()
        except RefereeError as error:
            self.notice = str(error)
        except Exception as error:
            self.notice = f"The referee stopped on a fault of its own: {error!r}"
            raise


class RefereeFeed(Feed):
    """A match while it is refereed. `match` is None during calibration."""

    def __init__(self, job: Job) -> None:
        super().__init__(job.source.name, job.source.duration)
        self.job = job
        self._referee: Referee | None = None
        self._is_stop_wanted = False  # a stop during calibration waits for the match
        self._thread.start()

    def act(self, action: Action) -> None:
        self._is_stop_wanted |= isinstance(action, StopPlay)
        if self._referee:
            self._referee.act(action)

    def _work(self) -> None:
        with closing(self.job.source.frames()) as frames:
            self.moment = Moment(frame=next(frames, None))
        with self.job.start(self.warn, self.announcer) as referee:
            self._referee, self.match = referee, referee.match
            if self._is_stop_wanted:
                referee.act(StopPlay(referee.time))
            if self._closing:
                referee.stop()
            referee.run(partial(self._watch, referee))

    def _watch(self, referee: Referee, frame: Frame, scene: Scene) -> None:
        self.trouble = referee.trouble
        self.moment = Moment(frame.time, frame, sightings(scene), referee.official.spot, referee.camera)
        if self.job.live:
            self.announcer.see(scene, referee.match.state, referee.match.field)

    def _interrupt(self) -> None:
        if self._referee:
            self._referee.stop()
