"""The pixels that are scanned, and the integral images that features are read from."""

from typing import NamedTuple

import cv2
import numpy as np

from referee.cascade.channels import CHANNELS, Levels, integrate_channels
from referee.cascade.gray import integrate_gray
from referee.geometry.records import Array


class Sheet(NamedTuple):
    """A pyramid level, or a strip of ground. `u` and `v` hold one value a cell, the unit of all windows."""

    y: Array
    u: Array
    v: Array
    levels: Levels

    @property
    def cell(self) -> int:
        return len(self.y) // len(self.u)

    def centres(self, windows: Array) -> Array:
        """A window is named by the flat index of its centre in a plane of sums. These are (row, column)."""
        return np.array(np.divmod(windows, self.u.shape[1] + 1)).T

    def crop(self, centre: Array, shape: tuple[int, int], mirrored: bool = False) -> "Sheet":
        (rows, columns), cell, order = shape, self.cell, -1 if mirrored else 1
        top, left = int(centre[0]) - rows // 2, int(centre[1]) - columns // 2
        y, u, v = (
            plane[top * step : (top + rows) * step, left * step : (left + columns) * step][:, ::order]
            for plane, step in ((self.y, cell), (self.u, 1), (self.v, 1))
        )
        return Sheet(y, u, v, self.levels)


class Planes(NamedTuple):
    """Which integral images a cascade reads. They come in this order."""

    channels: bool = False
    gray: bool = False  # two planes: the sums, and the sums of squares
    tilted: bool = False

    @property
    def first_gray(self) -> int:
        return CHANNELS * self.channels

    @property
    def gray_plane(self) -> int:
        return self.first_gray if self.gray else -1

    @property
    def total(self) -> int:
        return self.first_gray + 2 * self.gray + self.tilted

    def sums(self, sheet: Sheet) -> Array:
        """(planes + 1, rows + 1, columns + 1). They wrap around, which leaves each rectangle's sum exact.

        The last plane is spare: the idle lanes after the last window read into it.
        """
        rows, columns = sheet.u.shape
        sums = np.empty((self.total + 1, rows + 1, columns + 1), np.int32 if self.gray else np.int16)
        if self.channels:
            y, u, v = map(np.ascontiguousarray, sheet[:3])
            integrate_channels(y, u, v, sheet.levels, sums)
        if self.gray:
            gray = sheet.y if sheet.cell == 1 else cv2.resize(sheet.y, (columns, rows))
            integrate_gray(np.ascontiguousarray(gray), self.tilted, sums[self.first_gray :])
        return sums
