"""Whether a live camera's pictures show the field as it is now."""

import zlib
from collections import deque

import numpy as np

from referee.geometry.camera import Camera
from referee.video.frame import Frame
from referee.vision.picture import field_pixels

FROZEN_SECONDS, THAW_SECONDS = 2.0, 0.3
MOST_REPEATS = 0.7  # of the pictures; a camera may fill its rate up with some
GREEN = 3  # levels by which turf's V lies below grey
LEAST_TURF = 0.35  # of what is usually seen of it
BLANK = 2.0  # levels of standard deviation


class FreezeWatch:
    """Behind an encoder a frozen picture is not the same each time, but goes round in circles."""

    def __init__(self) -> None:
        self._recent: deque[tuple[float, int, bool]] = deque()  # time, checksum, and whether it was new

    def is_new(self, frame: Frame) -> bool:
        recent, checksum = self._recent, zlib.crc32(frame.y[::4, ::4].tobytes())
        is_new = all(checksum != earlier for _, earlier, _ in recent)
        recent.append((frame.time, checksum, is_new))
        while len(recent) > 1 and frame.time - recent[1][0] >= FROZEN_SECONDS:
            recent.popleft()
        return is_new

    @property
    def is_frozen(self) -> bool:
        recent = self._recent
        repeats = [time for time, _, is_new in recent if not is_new]
        if len(repeats) <= MOST_REPEATS * len(recent):
            return False
        return recent[-1][0] - recent[0][0] >= FROZEN_SECONDS and recent[-1][0] - repeats[-1] < THAW_SECONDS


class CoverWatch:
    """Something before the lens, or the lights gone out: the green has left the places where the field is."""

    def __init__(self, camera: Camera) -> None:
        self._x, self._y = field_pixels(camera).T
        self._usual = 0.0

    def is_covered(self, frame: Frame) -> bool:
        turf = float(np.mean(frame.v[self._y // 2, self._x // 2] <= 128 - GREEN))
        self._usual = max(self._usual, turf)
        return turf < LEAST_TURF * self._usual or is_blank(frame)


def is_blank(frame: Frame) -> bool:
    return bool(frame.y[::16, ::16].std() < BLANK)
