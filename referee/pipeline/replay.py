"""Playing a match back from its folder. No vision runs."""

import math
import threading
from collections.abc import Generator, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from itertools import count, takewhile
from time import monotonic

from referee.errors import RefereeError
from referee.game.actions import Action
from referee.match.folder import Match
from referee.match.footage import CameraHistory, SavedVideo, footage
from referee.pipeline.feed import Feed, Moment
from referee.stats.saving import save_statistics
from referee.video.frame import Frame
from referee.video.recording import Recording

MAP_RATE = 25  # moments a second when there is no video
GAP = 1.0  # seconds without a frame, after which the replay shows that there is none


class Replay(Feed):
    def __init__(self, match: Match, start: float = 0.0) -> None:
        super().__init__(str(match.folder), match.summary.duration, match)
        self._match, self._tracks, self._obstacles = match, match.tracks, match.obstacles
        self.notice = match.summary.problem
        self._video, self._cameras = self._open_video(), CameraHistory(match)
        self.playing = self._has_run_out = False
        self._wanted: float | None = start
        self._command = threading.Condition()
        self._counting = ThreadPoolExecutor(1, "statistics")  # a long match's take over a second
        self._thread.start()

    def act(self, action: Action) -> None:
        if self._match.act(action):
            self._counting.submit(self._count_again)

    def seek(self, time: float) -> None:
        with self._command:
            self._wanted = min(max(time, 0.0), self._match.summary.duration)
            self._command.notify()

    def play(self, playing: bool) -> None:
        with self._command:
            self.playing = playing
            at_end = self._has_run_out or self.moment.time >= self._match.summary.duration - 1 / MAP_RATE
            if playing and at_end and self._wanted is None:
                self._wanted = 0.0
            self._command.notify()

    def close(self) -> None:
        super().close()
        self._counting.shutdown()

    def _count_again(self) -> None:
        try:
            save_statistics(self._match)
        except RefereeError as error:
            self.notice = str(error)

    def _open_video(self) -> Recording | SavedVideo | None:
        try:
            return footage(self._match)
        except RefereeError as error:
            self.notice = f"Replaying on the map alone. {error}"
            return None

    def _work(self) -> None:
        while not self._closing:
            with self._command:
                start, self._wanted = self._wanted or 0.0, None
                self._has_run_out = False
            with closing(self._frames(start)) as frames:
                self._play(frames)
            with self._command:
                self.playing = self.playing and self._wanted is not None
                self._has_run_out = True
                self._command.wait_for(self._left)

    def _play(self, frames: Generator[tuple[float, Frame | None], None, None]) -> None:
        """Show the first frame at once and each other when it is due, until the end or a seek."""
        due, previous = monotonic(), None
        for time, frame in frames:
            if time > self._match.summary.duration + 1 / MAP_RATE:
                return
            if previous is not None:
                due = max(due + time - previous, monotonic())
                with self._command:
                    self._command.wait_for(self._left, due - monotonic())
                    self._command.wait_for(lambda: self.playing or self._left())
                    if self._left():
                        return
            seen = self._tracks.at(time) + self._obstacles.at(time)
            self.moment, previous = Moment(time, frame, seen, camera=self._cameras.at(time)), time

    def _frames(self, start: float) -> Generator[tuple[float, Frame | None], None, None]:
        """A saved video has gaps, and may end before the tracks do."""
        if self._video:
            with closing(self._video.frames(start)) as frames:
                for frame in frames:
                    if frame.time - start > GAP:
                        yield from _without_video(start, frame.time)
                    yield frame.time, frame
                    start = frame.time + 1 / MAP_RATE
        if self._video is None or self._match.summary.duration - start > GAP:
            yield from _without_video(start, math.inf)

    def _left(self) -> bool:
        return self._closing or self._wanted is not None

    def _interrupt(self) -> None:
        with self._command:
            self._command.notify()


def _without_video(start: float, end: float) -> Iterator[tuple[float, None]]:
    return ((time, None) for time in takewhile(lambda time: time < end, count(start, 1 / MAP_RATE)))
