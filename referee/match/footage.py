"""A match's video and its camera, at any time of the match."""

import math
from bisect import bisect_right
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path

from referee.errors import RefereeError
from referee.geometry.camera import Camera
from referee.match import layout
from referee.match.folder import Match
from referee.video.files import VideoFile
from referee.video.frame import Frame
from referee.video.live import is_stream
from referee.video.recorder import saved_parts, start_of
from referee.video.recording import Recording


def recorded_parts(folder: Path) -> list[tuple[float, VideoFile]]:
    """In order, each with its start. A user's own video may bear such a name too, and is left out."""
    parts = []
    for path in saved_parts(folder):
        with suppress(RefereeError):  # a crash may have come before its first frame
            if (start := start_of((part := VideoFile(path)).comment)) is not None:
                parts.append((start, part))
    return sorted(parts, key=lambda part: part[0])


class SavedVideo:
    """What was recorded of a camera: a part for each run, with gaps where no picture came."""

    def __init__(self, folder: Path) -> None:
        self._parts = recorded_parts(folder)
        if not self._parts:
            raise RefereeError(f"{folder}: no video was saved with this match")
        self.name, self.size = self._parts[0][1].name, self._parts[0][1].size

    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]:
        ends = [*(begin for begin, _ in self._parts[1:]), math.inf]
        for (begin, part), end in zip(self._parts, ends, strict=True):
            if end <= start:
                continue
            with closing(part.frames(max(start - begin, 0.0))) as frames:
                for frame in frames:
                    if begin + frame.time >= end:
                        break
                    yield replace(frame, time=begin + frame.time)


def footage(match: Match) -> Recording | SavedVideo:
    sources = match.summary.sources
    if match.camera is None or sources[0].lower().endswith(".csv"):
        raise RefereeError("This match was judged from a tracks file.")
    video = SavedVideo(match.folder) if is_stream(sources[0]) else Recording(sources)
    if video.size != match.camera.size:
        raise RefereeError(f"{video.name}: not the video that this match was refereed from")
    return video


class CameraHistory:
    def __init__(self, match: Match) -> None:
        moves = layout.read_cameras(match.folder)
        self._times = [move.time for move in moves]
        self._cameras = [match.camera, *(move.camera for move in moves)]

    def at(self, time: float) -> Camera | None:
        return self._cameras[bisect_right(self._times, time)]
