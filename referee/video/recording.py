"""One or several video files as one match."""

from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from referee.errors import RefereeError
from referee.video.chapters import takes_of
from referee.video.files import VideoFile
from referee.video.frame import Frame

READ_AHEAD = 4


class Recording:
    """Consecutive parts on one clock. All are opened at once, so that a bad one fails before the work."""

    def __init__(self, paths: Sequence[str | Path]) -> None:
        if not paths:
            raise RefereeError("no video was given")
        self.takes = [[VideoFile(path) for path in take] for take in takes_of(map(Path, paths))]
        self.parts = [part for take in self.takes for part in take]
        self.name = self.parts[0].name
        self.size = self.parts[0].size
        for part in self.parts:
            if part.is_still:
                raise RefereeError(f"{part.path}: this is a still picture, not a video")
            if part.size != self.size:
                raise RefereeError(
                    "{}: its size is {}x{}, but the first part's is {}x{}".format(
                        part.path, *part.size, *self.size
                    )
                )

    @property
    def sources(self) -> list[str]:
        return [str(part.path.absolute()) for part in self.parts]

    @property
    def simulated(self) -> bool:
        return any("simulated" in part.comment.lower() for part in self.parts)

    @property
    def duration(self) -> float:
        return sum(part.duration for part in self.parts)

    @property
    def problem(self) -> str | None:
        return "; ".join(part.problem for part in self.parts if part.problem) or None

    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]:
        """The frames from `start` on, decoded in another thread while the caller works."""
        with closing(self._joined(start)) as frames, ThreadPoolExecutor(1, "decoder") as decoder:
            ahead = deque(decoder.submit(next, frames, None) for _ in range(READ_AHEAD))
            while (frame := ahead.popleft().result()) is not None:
                ahead.append(decoder.submit(next, frames, None))
                yield frame

    def _joined(self, start: float) -> Generator[Frame, None, None]:
        first_index, first_time = 0, 0.0
        for part in self.parts:
            count, length = 0, part.duration
            if start < first_time + length:
                with closing(part.frames(max(0.0, start - first_time))) as frames:
                    for frame in frames:
                        count, length = frame.index + 1, max(length, frame.time + part.period)
                        yield replace(frame, index=first_index + frame.index, time=first_time + frame.time)
            first_index, first_time = first_index + count, first_time + length
