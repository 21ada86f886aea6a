"""The ground resampled into rings round the camera's foot, in which objects are upright and of one size.

A strip's rows are angles below the horizon, and its columns are bearings.
"""

from itertools import pairwise

import cv2
import numpy as np
from numba import njit

from referee.cascade.channels import CELL
from referee.cascade.model import Framing
from referee.cascade.planes import Sheet
from referee.geometry.camera import Camera
from referee.geometry.records import Array, Point
from referee.vision.picture import Picture

RING_GROWTH = 1.15  # the models are trained to take the change of size within one ring
STEEPEST_VIEW = np.radians(74)  # closer to the camera's foot, the bearing turns too fast for a window
ROBOT_DEPTH = 0.35  # front to back, in heights
FEWEST_ROWS = 3  # of windows: seen from its own height a ring is flat, yet robots crouch and cameras err
EVERY_COLUMN = slice(0, None)


def apparent_share(framing: Framing, down: Array) -> Array:
    """Apparent over true height, when seen at an angle below the horizon."""
    return np.ones_like(down) if framing.round else np.cos(down) + ROBOT_DEPTH * np.abs(np.sin(down))


def sight_lines(camera: Camera, framing: Framing, places: Array, sizes: Array | float) -> tuple[Array, Array]:
    """For upright objects at (..., 2) places: the angles of their middles, and the angle that each spans."""
    x, y = np.moveaxis(places - camera.position[:2], -1, 0)
    radius, drop = np.hypot(x, y), camera.position[2] - sizes / 2
    down = np.arctan2(drop, radius)
    return np.stack([down, np.arctan2(x, y)], -1), apparent_share(framing, down) * sizes / np.hypot(
        radius, drop
    )


def around_camera(camera: Camera, radius: Array, bearing: Array) -> Array:
    return camera.position[:2] + np.stack([radius * np.sin(bearing), radius * np.cos(bearing)], axis=-1)


class Strip:
    """One ring. The cell at (row, column) lies at the angles `origin + (row, column) * step`."""

    def __init__(self, camera: Camera, framing: Framing, size: float, radii: Point, bearings: Point) -> None:
        self.camera, self.size, self.radii, self._margin = camera, size, radii, framing.margin
        radius, drop = float(np.sqrt(radii[0] * radii[1])), camera.position[2] - size / 2
        span = sight_lines(camera, framing, around_camera(camera, np.array(radius), np.array(0)), size)[1]
        self.step = np.array([span, size / radius]) / framing.height
        limits = np.array([np.sort(np.arctan2(drop, radii)), bearings])
        counts = np.maximum(np.ceil(np.diff(limits)[:, 0] / self.step), (FEWEST_ROWS, 1)).astype(int)
        self.origin = limits.mean(axis=1) - self.step * ((counts - 1) / 2 + self._margin)
        inner = np.moveaxis(np.indices(counts), 0, -1) + self._margin
        down, bearing = np.moveaxis(self.origin + inner * self.step, -1, 0)
        places = around_camera(camera, np.clip(drop / np.tan(down + 1e-9), *radii), bearing)
        # Which window centres stand for the carpet, in the shape of a plane of sums.
        self.usable = np.pad(_on_carpet_and_in_view(camera, places, size), np.tile(self._margin, (2, 1)).T)
        self._make_maps(np.subtract(self.usable.shape, 1))

    def _make_maps(self, cells: Array) -> None:
        rows, columns = ((np.arange(count * CELL) + 0.5) / CELL for count in cells)
        down, bearing = (
            (self.origin[0] + rows * self.step[0])[:, None],
            self.origin[1] + columns * self.step[1],
        )
        rays = np.broadcast_arrays(
            np.cos(down) * np.sin(bearing), np.cos(down) * np.cos(bearing), -np.sin(down)
        )
        pixels = np.nan_to_num(self.camera.to_pixels(np.stack(rays, -1) + self.camera.position), nan=-1)
        stride = np.median(np.linalg.norm(np.diff(pixels[len(pixels) // 2], axis=0), axis=1))
        self._octave = int(np.log2(max(stride * 1.1, 1)))  # sampled from a smaller copy, against aliasing
        fine = ((np.clip(pixels, -1, self.camera.size) + 0.5) / 2**self._octave).astype(np.float32)
        self._luma_map = fine - 0.5
        self._chroma_map = cv2.resize(fine, tuple(cells[::-1]), interpolation=cv2.INTER_AREA) / 2 - 0.5

    def columns_near(self, bearing: float, reach: float) -> slice:
        """The columns of `usable` that hold the windows within `reach` metres of a bearing."""
        middle = (bearing - self.origin[1]) / self.step[1]
        half = reach / self.radii[0] / self.step[1] + self._margin[1]
        return slice(max(0, int(middle - half)), max(0, int(middle + half) + 2))

    def windows(self, columns: slice = EVERY_COLUMN) -> Array:
        """The usable ones, in the sheet of those columns."""
        return _within_margins(self.usable, *columns.indices(self.usable.shape[1])[:2], self._margin[1])

    def sheet(self, picture: Picture, columns: slice = EVERY_COLUMN) -> Sheet:
        start, stop, _ = columns.indices(self.usable.shape[1])
        y, u, v = picture.planes(self._octave)
        luma, chroma = (
            self._luma_map[:, start * CELL : (stop - 1) * CELL],
            self._chroma_map[:, start : stop - 1],
        )
        return Sheet(_sample(y, luma), _sample(u, chroma), _sample(v, chroma), picture.levels)


def ground_strips(camera: Camera, framing: Framing, size: float) -> list[Strip]:
    """Strips that cover all the carpet in view, for objects `size` metres high."""
    foot = np.array(camera.position[:2])
    farthest = float(np.linalg.norm(np.abs(foot) + camera.field.carpet))
    nearest = max(camera.position[2] / np.tan(STEEPEST_VIEW), size / 2)
    count = max(1, int(np.ceil(np.log(farthest / nearest) / np.log(RING_GROWTH))))
    bearings = np.linspace(-np.pi, np.pi, 721)
    strips = []
    for radii in pairwise(nearest * RING_GROWTH ** np.arange(count + 1)):
        places = around_camera(camera, np.array(radii)[:, None], bearings)
        seen = bearings[_on_carpet_and_in_view(camera, places, size).any(axis=0)]
        if len(seen) > 1:
            strips.append(Strip(camera, framing, size, radii, (seen[0], seen[-1])))
    return strips


def _on_carpet_and_in_view(camera: Camera, places: Array, size: float) -> Array:
    middles = np.concatenate([places, np.full_like(places[..., :1], size / 2)], axis=-1)
    return (np.abs(places) <= camera.field.carpet).all(axis=-1) & camera.sees(middles)


@njit(cache=True, nogil=True)
def _within_margins(usable: Array, start: int, stop: int, margin: int) -> Array:
    windows, count = np.empty(len(usable) * max(stop - start, 0), np.uint32), 0
    for row in range(len(usable)):
        for column in range(margin, stop - start - margin):
            if usable[row, start + column]:
                windows[count], count = row * (stop - start) + column, count + 1
    return windows[:count]


def _sample(plane: Array, pixel_map: Array) -> Array:
    return cv2.remap(plane, pixel_map, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
