"""The rough shapes of robots and the ball, and how they appear in the picture."""

from typing import NamedTuple

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array, Box

# All lengths are in robot heights.
LYING_MIDDLE = 0.1


def _rings(*levels: tuple[float, float]) -> Array:
    angles = np.arange(8) * np.pi / 4
    return np.array([(radius * np.cos(a), radius * np.sin(a), z) for z, radius in levels for a in angles])


_HULLS = np.array([_rings((0, 0.19), (0.72, 0.25), (0.98, 0.1)), _rings((0, 0.4), (0.1, 0.46), (0.25, 0.3))])
_MIDDLES = np.array([0.5, LYING_MIDDLE])
_HALF_WIDTHS = np.array([0.27, 0.5])
_HALF_HEIGHTS = np.array([0.52, 0.15])
_HALF_DEPTHS = np.array([0.2, 0.45])


class Outline(NamedTuple):
    box: Box
    foot: Array  # the pixel of its place on the ground
    ellipse: Array  # rows of pixels: the centre, the axis across and the axis up


def outlines(camera: Camera, places: Array, heights: Array, fallen: Array) -> list[Outline]:
    """For (n, 2) places at once."""
    posture, size = fallen.astype(int), heights[:, None]
    feet = np.column_stack([places, np.zeros(len(places))])
    middles = feet + size * _MIDDLES[posture, None] * (0, 0, 1)
    sight = middles - camera.position
    sight /= np.linalg.norm(sight, axis=1, keepdims=True)
    level, steep = np.hypot(sight[:, :1], sight[:, 1:2]) + 1e-9, -sight[:, 2:]
    across = np.column_stack([sight[:, 1], -sight[:, 0], feet[:, 2]]) / level
    up = np.hstack([sight[:, :2] * steep / level, level])
    reach = np.hypot(_HALF_HEIGHTS[posture, None] * level, _HALF_DEPTHS[posture, None] * steep)
    marks = [
        feet,
        middles,
        middles + size * _HALF_WIDTHS[posture, None] * across,
        middles + size * reach * up,
    ]
    hulls = feet[:, None] + size[:, None] * _HULLS[posture]
    pixels = np.nan_to_num(camera.to_pixels(np.concatenate([np.stack(marks, axis=1), hulls], axis=1)))
    pixels[:, 2:4] -= pixels[:, 1:2]
    corners = np.clip(pixels[:, 4:] + 0.5, 0, camera.size)
    low = corners.min(axis=1)
    boxes = np.hstack([low, corners.max(axis=1) - low]).tolist()
    return [Outline(Box(*box), row[0], row[1:4]) for box, row in zip(boxes, pixels, strict=True)]


def along_sight(camera: Camera, place: Array, height: float, other_height: float) -> Array:
    """Where the line of sight through a point `height` above `place` is at `other_height`."""
    foot, eye = np.array(camera.position[:2]), camera.position[2]
    return foot + (place - foot) * max(eye - other_height, 0.05) / max(eye - height, 0.05)


def ball_box(camera: Camera, place: Array, radius: float) -> Box:
    """`place` is on the ground, or else the ball's middle in space."""
    centre = np.append(place, radius)[:3]
    middle, *tips = np.nan_to_num(camera.to_pixels(centre + radius * np.eye(4, 3, -1)))
    half = np.linalg.norm(np.subtract(tips, middle), axis=0)  # exact for a sphere, where the lens is linear
    return Box(*(middle + 0.5 - half).tolist(), *(2 * half).tolist())
