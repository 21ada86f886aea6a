"""A frame made ready for scanning: its turf and white levels, and smaller copies on demand."""

from functools import cached_property

import cv2
import numpy as np
from numba.extending import register_jitable

from referee.cascade.channels import Levels
from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.video.frame import BLACK, Frame

LEAST_CONTRAST = 30  # of white over turf; keeps a blank picture's noise from being stretched into objects
THUMBNAIL = 160  # columns
MOST_VEILED = 0.7  # of the turf's lightness; what is no darker than that is not black


class Picture:
    def __init__(self, frame: Frame, levels: Levels) -> None:
        self.frame, self.levels = frame, levels
        self._octaves = {0: (frame.y, frame.u, frame.v)}

    def planes(self, octave: int) -> tuple[Array, Array, Array]:
        """Y, U and V, halved `octave` times."""
        if octave not in self._octaves:  # threads may both do this, with the same result
            y, u, v = map(_halved, self.planes(octave - 1))
            self._octaves[octave] = y, u, v
        return self._octaves[octave]

    @cached_property
    def gray(self) -> Array:
        """Lightness from 0 to 255."""
        return cv2.addWeighted(self.frame.y, 255 / 219, self.frame.y, 0, -BLACK * 255 / 219)

    def colours(self, pixels: Array) -> Array:
        """Y, U and V at (..., 2) pixels, along a new first axis. Beyond the picture its edge goes on."""
        frame = self.frame
        x, y = (np.clip(pixels[..., axis] + 0.5, 0, frame.size[axis] - 1).astype(int) for axis in (0, 1))
        return np.array([frame.y[y, x], frame.u[y >> 1, x >> 1], frame.v[y >> 1, x >> 1]], np.float32)

    def is_turf(self, pixels: Array) -> Array:
        inside = (pixels >= 0) & (pixels < self.frame.size)
        y, u, v = self.colours(pixels)
        return turf_like(y, u, v, self.levels) & inside[..., 0] & inside[..., 1]


@register_jitable
def turf_like(y: Array, u: Array, v: Array, levels: Levels) -> Array:
    """Green enough and far from white. Uneven light and shadows need the wide bounds."""
    return is_green(u, v, levels, 0.3) & (y < levels.y + 0.35 * (levels.white - levels.y))


@register_jitable
def is_green(u: Array, v: Array, levels: Levels, share: Array | float) -> Array:
    """Whether a colour holds more than that share of the turf's own green."""
    turf_u, turf_v = levels.u - 128, levels.v - 128
    return (u - 128.0) * turf_u + (v - 128.0) * turf_v > share * (turf_u**2 + turf_v**2)


def _halved(plane: Array) -> Array:
    rows, columns = plane.shape[0] // 2, plane.shape[1] // 2
    return cv2.resize(plane[: 2 * rows, : 2 * columns], (columns, rows), interpolation=cv2.INTER_AREA)


def measure_levels(frame: Frame, pixels: Array) -> Levels:
    """From (n, 2) whole pixels that mostly show turf; the lines and robots among them give the white."""
    x, y = pixels.T
    dim, bright = np.quantile(frame.y[y, x], (0.5, 0.995))
    u, v = (float(np.median(plane[y // 2, x // 2])) for plane in (frame.u, frame.v))
    return levels_of(frame, float(dim), u, v, float(bright))


def levels_of(frame: Frame, y: float, u: float, v: float, white: float) -> Levels:
    """Stray light lifts and tints a black jersey. The darkest things in the hall show by how much."""
    light, *colours = (plane.ravel() for plane in thumbnail(frame))
    order = np.argsort(light, kind="stable")
    black = BLACK + np.clip(
        float(light[order[len(order) // 200]]) - BLACK, 0, MOST_VEILED * max(y - BLACK, 0)
    )
    darkest = order[: len(order) // 50 + 1]
    only_turf = light[darkest[len(darkest) // 2]] > (black + y) / 2
    tint = (128.0 if only_turf else float(np.median(own[darkest])) for own in colours)
    return Levels(y, u, v, max(white, y + LEAST_CONTRAST, BLACK + LEAST_CONTRAST), float(black), *tint)


def thumbnail(frame: Frame) -> tuple[Array, Array, Array]:
    step = max(frame.u.shape[1] // THUMBNAIL, 1)
    return frame.y[:: 2 * step, :: 2 * step], frame.u[::step, ::step], frame.v[::step, ::step]


def field_pixels(camera: Camera) -> Array:
    """Whole pixels scattered evenly over the part of the field that is in view."""
    field = camera.field
    points = np.random.default_rng(0).uniform(-1, 1, (3000, 2)) * (field.half_length, field.half_width)
    return np.rint(camera.to_pixels(points[camera.sees(points)])).astype(int)
