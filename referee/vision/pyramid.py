"""An uncalibrated picture at every scale, for a model whose window has one size."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

import cv2
import numpy as np

from referee.cascade.channels import CELL
from referee.cascade.model import Framing
from referee.cascade.planes import Sheet
from referee.geometry.records import Array
from referee.vision.picture import Picture

STEP = 1.2
MOST_ENLARGED, MOST_PIXELS = 1.4, 2_100_000  # of the first level
OVERHANG = 2  # cells by which a window's centre may lie outside the picture
OUTSIDE = (110, 128, 128)  # Y, U and V


class Level(NamedTuple):
    """The pixel at (row, column) of the source lies in the cell `(row, column) * scale + border`."""

    scale: Array
    border: Array
    usable: Array  # which window centres, in the shape of a plane of sums
    cell: int

    def sheet(self, picture: Picture) -> Sheet:
        rows, columns = np.subtract(self.usable.shape, 1) - 2 * self.border
        if self.cell == 1:
            gray = cv2.resize(picture.gray, (columns, rows), interpolation=cv2.INTER_LINEAR_EXACT)
            return Sheet(gray, gray, gray, picture.levels)
        octave = int(max(np.log2(0.75 / (CELL * self.scale[0])), 0))
        planes = []
        for plane, step, outside in zip(picture.planes(octave), (CELL, 1, 1), OUTSIDE, strict=True):
            (above, beside), scaled = (
                (self.border * step).tolist(),
                cv2.resize(plane, (columns * step, rows * step)),
            )
            planes.append(
                cv2.copyMakeBorder(scaled, above, above, beside, beside, cv2.BORDER_CONSTANT, value=outside)
            )
        y, u, v = planes
        return Sheet(y, u, v, picture.levels)


def pyramid(size: tuple[int, int], framing: Framing, cell: int, first: float = 1.0) -> Iterator[Level]:
    """Largest first. `first` shrinks them all, so that training sees sizes between the steps."""
    return (_plain_levels if cell == 1 else _padded_levels)(np.array(size[::-1]), framing, first)


def _padded_levels(shape: Array, framing: Framing, first: float) -> Iterator[Level]:
    """Windows reach beyond the picture, so that an object which its edge cuts can be found."""
    first *= min(MOST_ENLARGED, np.sqrt(MOST_PIXELS / shape.prod())) / CELL
    for step in count():
        cells = np.rint(shape * first / STEP**step).astype(int)
        if cells.min() < max(0.7 * framing.height, 4):
            return
        usable = np.pad(np.ones(cells + 1 + 2 * OVERHANG, bool), np.tile(framing.margin, (2, 1)).T)
        yield Level(cells / shape, framing.margin + OVERHANG, usable, CELL)


def _plain_levels(shape: Array, framing: Framing, first: float) -> Iterator[Level]:
    """The scales and strides of OpenCV's detectMultiScale, which its cascades were tuned on."""
    (top, left), (height, width) = np.floor_divide(framing.window, 2), framing.window
    for step in count():
        factor = STEP**step / first
        rows, columns = np.rint(shape / factor).astype(int)
        if rows < height or columns < width:
            return
        usable, stride = np.zeros((rows + 1, columns + 1), bool), 1 if factor >= 2 else 2
        usable[top : top + rows - height + 1 : stride, left : left + columns - width + 1 : stride] = True
        yield Level(np.full(2, 1 / factor), np.zeros(2, int), usable, 1)
