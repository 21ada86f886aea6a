"""A picture of the field without whatever moves on it."""

from collections.abc import Iterable

import numpy as np

from referee.geometry.records import Array
from referee.video.frame import Frame
from referee.vision.calibration.errors import CalibrationError

KEPT_FRAMES = 9


def empty_field(frames: Iterable[Frame], seconds: float = 5.0) -> Array:
    """The median, in BGR, of a few frames spread over the first `seconds`. Later frames stay unread."""
    kept: list[Frame] = []
    for frame in frames:
        elapsed = frame.time - kept[0].time if kept else 0.0
        if not kept or (elapsed >= seconds * len(kept) / (KEPT_FRAMES - 1) and frame.size == kept[0].size):
            kept.append(frame)
        if elapsed >= seconds:
            break
    if not kept:
        raise CalibrationError("the video has no pictures")
    y, u, v = (_median([getattr(frame, plane) for frame in kept]) for plane in "yuv")
    return Frame(0, 0.0, y, u, v).bgr()


def _median(planes: list[Array]) -> Array:
    """A bubble sort of whole planes: for so few, far quicker and smaller than numpy's median."""
    for end in range(len(planes) - 1, len(planes) // 2 - 1, -1):
        for i in range(end):
            planes[i : i + 2] = np.minimum(planes[i], planes[i + 1]), np.maximum(planes[i], planes[i + 1])
    return planes[len(planes) // 2]
