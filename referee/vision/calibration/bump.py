"""Noticing that a camera has moved, from corners in its picture that should keep their places."""

import cv2
import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.video.frame import Frame
from referee.vision.calibration.patches import corners, cut, evened, track

WIDTH = 640  # about; pixels here are those of a copy shrunk by a whole factor
SPOILS = 1 / 1280  # of the picture's width: several centimetres on a far line
ALIKE = 0.8  # the correlation of a patch with itself in another frame
FEWEST = 6  # corners that can speak for the whole picture
RENEW_SECONDS = 2.0


class BumpWatch:
    """Robots, people and shadows move or hide some corners. Only a bump displaces nearly all that show."""

    def __init__(self, camera: Camera) -> None:
        factor = max(1, round(camera.size[0] / WIDTH))
        self._size = camera.size[0] // factor, camera.size[1] // factor
        self._limit = SPOILS * self._size[0]
        self._corners = np.empty((0, 2), np.float32)
        self._first: Frame | None = None

    @property
    def before(self) -> Array | None:
        """The scene as the camera saw it, in BGR."""
        return self._first.bgr() if self._first else None

    def moved(self, frame: Frame) -> bool:
        """Whether this frame is displaced. A blank or covered picture is not."""
        small = cv2.resize(frame.y, self._size, interpolation=cv2.INTER_AREA)
        if len(self._corners) < FEWEST:
            self._first = frame
            self._learn(small, frame.time, np.zeros(len(self._corners), bool))
            return False
        shifts = self._shifts(small)
        in_place = shifts < self._limit
        if in_place.mean() < 0.5:
            return self._displaced(small, int(in_place.sum()))
        # People come and go. Nothing is learnt from a picture that has begun to creep.
        if frame.time - self._learnt > RENEW_SECONDS and np.median(shifts) < self._limit / 3:
            self._learn(small, frame.time, in_place)
        return False

    def _learn(self, small: Array, time: float, kept: Array) -> None:
        """Corners that are still in place keep their first look, so that a slow creep adds up."""
        old = self._corners[kept]
        fresh = corners(small, avoiding=old)
        self._corners, self._scene, self._learnt = np.vstack([old, fresh]), evened(small), time
        patches = cut(small, fresh)
        self._patches: Array = np.vstack([self._patches[kept], patches]) if len(old) else patches
        slopes = np.stack([np.gradient(self._patches, axis=axis) for axis in (2, 1)], axis=-1)
        self._to_shift = np.linalg.pinv(slopes.reshape(len(slopes), np.prod(slopes.shape[1:3]), 2))

    def _shifts(self, small: Array) -> Array:
        """Each corner's, by one step of Lucas and Kanade's method. Infinite if it looks different."""
        now = cut(small, self._corners)
        shifts = np.einsum("nap,np->na", self._to_shift, (now - self._patches).reshape(len(now), -1))
        alike = (now * self._patches).sum(axis=(1, 2)) > ALIKE
        return np.where(alike, np.linalg.norm(shifts, axis=1), np.inf)

    def _displaced(self, small: Array, in_place: int) -> bool:
        found = track(self._scene, evened(small), self._corners, levels=3)
        alike = (cut(small, found) * self._patches).sum(axis=(1, 2)) > ALIKE
        away = alike & (np.linalg.norm(found - self._corners, axis=1) > self._limit)
        if away.sum() >= max(FEWEST, 2 * in_place):
            return True
        # Turned too far to follow: a picture as rich as before, in which next to nothing is where it was.
        count = len(self._corners)
        return in_place < 0.05 * count and len(corners(small)) > count / 2
