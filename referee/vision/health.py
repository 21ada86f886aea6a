"""Whether a live camera's pictures show the field as it is now."""

from collections import deque

import cv2
import numpy as np

from referee.geometry.camera import Camera
from referee.video.frame import Frame
from referee.vision.picture import field_pixels

FROZEN_SECONDS = 2.0
FEWEST_NEW = 0.25  # of the pictures; an encoder behind a frozen sensor still sends some that differ
GREEN = 3  # levels by which turf's V lies below grey
LEAST_TURF = 0.35  # of what is usually seen of it
BLANK = 2.0  # levels of standard deviation


class FreezeWatch:
    """A sensor's noise makes every picture differ from the last, even where nothing moves."""

    def __init__(self) -> None:
        self._last: Frame | None = None
        self._recent: deque[tuple[float, bool]] = deque()

    def is_new(self, frame: Frame) -> bool:
        last, self._last = self._last, frame
        is_new = last is None or cv2.norm(frame.y, last.y, cv2.NORM_INF) > 0
        self._recent.append((frame.time, is_new))
        while len(self._recent) > 1 and frame.time - self._recent[1][0] >= FROZEN_SECONDS:
            self._recent.popleft()
        return is_new

    @property
    def is_frozen(self) -> bool:
        recent = self._recent
        is_long = recent[-1][0] - recent[0][0] >= FROZEN_SECONDS
        return is_long and sum(is_new for _, is_new in recent) < FEWEST_NEW * len(recent)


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
