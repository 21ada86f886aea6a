"""The ground resampled in strips along circles around the camera's foot.

Columns are steps of azimuth and rows steps of elevation, both scaled to the circle's distance. So
everything that stands near the circle is upright in its strip, and of one size, whatever the lens does.
"""

from dataclasses import dataclass
from itertools import pairwise

import cv2
import numpy as np

from referee.cascade.channels import CELL, integral_channels
from referee.geometry.camera import Camera
from referee.geometry.records import Array, Point
from referee.vision.picture import Picture

RING_GROWTH = 1.12  # the cascades are trained to take the change of size within one ring
STEEPEST_VIEW = np.radians(74)  # closer to the camera's foot, azimuth turns too fast for a window


@dataclass(frozen=True)
class Framing:
    """How one kind of object is shown to its cascades."""

    pixels: int  # the object's height in a strip
    margin: int  # cells from a window's centre to the edge of the largest window
    depth: float | None  # front-to-back size over height; None for a sphere, which looks alike from all sides

    def extent(self, elevation: Array | float) -> Array | float:
        """Apparent over true height when seen from `elevation` above."""
        return 1.0 if self.depth is None else np.cos(elevation) + self.depth * np.sin(abs(elevation))


ROBOT = Framing(pixels=30, margin=10, depth=0.35)
BALL = Framing(pixels=10, margin=6, depth=None)


class Strip:
    """One ring of ground. `places` holds the ground position that each window centre stands for."""

    def __init__(self, camera: Camera, framing: Framing, size: float, radii: Point, azimuths: Point) -> None:
        self.camera, self.margin, self.size, self.radii = camera, framing.margin, size, radii
        radius, self._eye = float(np.sqrt(radii[0] * radii[1])), camera.position[2]
        middle = np.arctan2(self._eye - size / 2, radius)
        cell = CELL * size / framing.pixels
        self._step = np.array([cell * framing.extent(middle) * np.cos(middle) / radius, cell / radius])
        self._foot_below_middle = np.arctan2(self._eye, radius) - middle
        steep, flat = np.arctan2(self._eye, radii)
        span = np.array([steep - flat, azimuths[1] - azimuths[0]])
        counts = np.ceil(span / self._step).astype(int)
        first = np.array([(steep + flat) / 2, np.mean(azimuths)]) - self._step * (counts - 1) / 2
        self._origin = first - self._step * self.margin
        rows, columns = (np.arange(count) + self.margin for count in counts)
        self.centres = np.stack(np.meshgrid(rows, columns, indexing="ij"), axis=-1)
        foot, azimuth = np.moveaxis(self._origin + self.centres * self._step, -1, 0)
        self.places = _around(camera, self._eye / np.tan(foot), azimuth)
        self.usable = _on_carpet_and_in_view(camera, self.places, size)
        self._make_maps(counts + 2 * self.margin)

    def _make_maps(self, cells: Array) -> None:
        rows, columns = (np.arange(count * CELL) / CELL + 0.5 / CELL for count in cells)
        down = (self._origin[0] + rows * self._step[0] - self._foot_below_middle)[:, None]
        azimuth = self._origin[1] + columns * self._step[1]
        rays = np.broadcast_arrays(
            np.cos(down) * np.sin(azimuth), np.cos(down) * np.cos(azimuth), -np.sin(down)
        )
        pixels = np.nan_to_num(self.camera.to_pixels(np.stack(rays, -1) + self.camera.position), nan=-1)
        stride = np.median(np.linalg.norm(np.diff(pixels[len(pixels) // 2], axis=0), axis=1))
        self._octave = int(np.log2(max(stride * 1.1, 1)))  # sampled from a smaller copy, against aliasing
        fine = ((np.clip(pixels, -1, self.camera.size) + 0.5) / 2**self._octave).astype(np.float32)
        self._luma_map = fine - 0.5
        self._chroma_map = cv2.resize(fine, tuple(cells[::-1]), interpolation=cv2.INTER_AREA) / 2 - 0.5

    def cell_of(self, places: Array) -> Array:
        """The (row, column), not rounded, of the window centre for objects standing at (..., 2) places."""
        x, y = np.moveaxis(places - self.camera.position[:2], -1, 0)
        angles = np.stack([np.arctan2(self._eye, np.hypot(x, y)), np.arctan2(x, y)], axis=-1)
        return (angles - self._origin) / self._step

    def columns_near(self, azimuth: float, reach: float) -> slice:
        """The columns of `centres` within `reach` metres of a bearing."""
        middle = (azimuth - self._origin[1]) / self._step[1] - self.margin
        half = reach / self.radii[0] / self._step[1]
        return slice(max(0, int(middle - half)), max(0, int(middle + half) + 2))

    def channels(self, picture: Picture, columns: slice = slice(0, None)) -> Array:
        """Integral channels that cover the windows in a range of the columns of `centres`."""
        start, stop, _ = columns.indices(self.centres.shape[1])
        stop += 2 * self.margin
        y, u, v = picture.planes(self._octave)
        luma, chroma = self._luma_map[:, start * CELL : stop * CELL], self._chroma_map[:, start:stop]
        return integral_channels(_sample(y, luma), _sample(u, chroma), _sample(v, chroma), picture.levels)


def ground_strips(camera: Camera, framing: Framing, size: float) -> list[Strip]:
    """Strips that cover all the carpet in view, for objects `size` metres high."""
    foot = np.array(camera.position[:2])
    farthest = float(np.linalg.norm(np.abs(foot) + camera.field.carpet))
    nearest = camera.position[2] / np.tan(STEEPEST_VIEW)
    count = max(1, int(np.ceil(np.log(farthest / nearest) / np.log(RING_GROWTH))))
    azimuths = np.linspace(-np.pi, np.pi, 721)
    strips = []
    for radii in pairwise(nearest * RING_GROWTH ** np.arange(count + 1)):
        places = _around(camera, np.array(radii)[:, None], azimuths)
        seen = azimuths[_on_carpet_and_in_view(camera, places, size).any(axis=0)]
        if len(seen) > 1:
            strips.append(Strip(camera, framing, size, radii, (seen[0], seen[-1])))
    return strips


def _around(camera: Camera, radius: Array, azimuth: Array) -> Array:
    return camera.position[:2] + np.stack([radius * np.sin(azimuth), radius * np.cos(azimuth)], axis=-1)


def _on_carpet_and_in_view(camera: Camera, places: Array, size: float) -> Array:
    middles = np.concatenate([places, np.full_like(places[..., :1], size / 2)], axis=-1)
    return (np.abs(places) <= camera.field.carpet).all(axis=-1) & camera.sees(middles)


def _sample(plane: Array, pixel_map: Array) -> Array:
    return cv2.remap(plane, pixel_map, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
