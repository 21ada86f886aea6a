"""Where the field is in a picture of an unknown camera."""

from dataclasses import replace

import cv2
import numpy as np

from referee.cascade.channels import Levels
from referee.cascade.model import Framing
from referee.geometry.records import Array
from referee.video.frame import BLACK, Frame
from referee.vision.picture import LEAST_CONTRAST, Picture, levels_of, thumbnail, turf_like

LEAST_TURF = 0.05  # share of the picture
BURNT_OUT = 225
STRONGEST_CAST = 0.3  # colour difference over lightness; the most that a field in the training sets shows
PLAIN_TURF = (112.0, 112.0)  # U and V, for pictures that show none


def uncalibrated(frame: Frame, framing: Framing) -> Picture:
    """A ground model takes colours as they come, as it does in the strips."""
    frame = frame if framing.scan == "ground" else _balanced(frame)
    return Picture(frame, guess_levels(frame))


def _balanced(frame: Frame) -> Frame:
    """Without the light's colour, which shows best on what is bright, not burnt out, and nearest to gray."""
    y, u, v = (plane.ravel().astype(np.float32) for plane in thumbnail(frame))
    bright = np.argsort(np.where(y < BURNT_OUT, -y, 0))[: len(y) // 12 + 1]
    casts = (np.column_stack([u, v])[bright] - 128) / np.maximum(y[bright, None] - BLACK, LEAST_CONTRAST)
    cast = np.median(casts[np.argsort(np.hypot(*casts.T))[: len(casts) // 2 + 1]], axis=0)
    blue, red = np.clip(cast, -STRONGEST_CAST, STRONGEST_CAST).tolist()
    light = np.ascontiguousarray(frame.y[::2, ::2])
    blues, reds = (
        cv2.addWeighted(own, 1, light, -gain, BLACK * gain) for own, gain in ((frame.u, blue), (frame.v, red))
    )
    return replace(frame, u=blues, v=reds)


def guess_levels(frame: Frame) -> Levels:
    """The turf is whatever is greenish, and most of it lies low in the picture."""
    y, u, v = thumbnail(frame)
    green = (v < 125) & (u.astype(int) + 2 * v.astype(int) < 378)
    green[: len(green) // 4] = False
    white = float(np.quantile(y, 0.995))
    if green.mean() < LEAST_TURF:
        light, blue, red = BLACK + 0.4 * (white - BLACK), *PLAIN_TURF
    else:
        light, blue, red = (float(np.median(plane[green])) for plane in (y, u, v))
    return levels_of(frame, light, blue, red, white)


def far_edge(picture: Picture) -> Array:
    """For each column of pixels, the highest row at which something can stand on the field.

    It is the top of the turf's convex hull, as robots and people cut into the turf itself. With no turf in
    sight it is 0.
    """
    y, u, v = thumbnail(picture.frame)
    turf = turf_like(y, u, v, picture.levels._replace(white=picture.levels.white * 1.3)).astype(np.uint8)
    _, blobs, sizes, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(turf, cv2.MORPH_OPEN, np.ones((2, 2)))
    )
    large = (blobs > 0) & (sizes[:, cv2.CC_STAT_AREA].take(blobs.astype(int)) > 0.002 * turf.size)
    width = picture.frame.size[0]
    if large.mean() < LEAST_TURF:
        return np.zeros(width)
    hull = cv2.fillConvexPoly(np.zeros_like(turf), cv2.convexHull(cv2.findNonZero(large.astype(np.uint8))), 1)
    columns, scale = np.flatnonzero(hull.any(axis=0)), width / turf.shape[1]
    return np.interp(np.arange(width), columns * scale, hull.argmax(axis=0)[columns] * scale)
