"""Sheets with the truth marked on them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from referee.cascade.learning.settings import Plan
from referee.cascade.model import Framing
from referee.cascade.planes import Sheet
from referee.geometry.records import Array

WRONG_SIZE = 0.55  # the log of the size by which a window has missed an object


class Mark(NamedTuple):
    """An object, or a part of one. Lengths are in the sheet's cells."""

    centre: Array  # row and column
    misfit: float  # the log of its size over the size that a window expects
    classes: Array  # which it may be; none if it is neither a positive nor a negative
    edges: Array  # top, left, bottom, right of the whole object; NaN if they are not known well
    traits: dict[str, str]
    slack: Array  # how far off its row, column and misfit may be


class MarkedSheet(NamedTuple):
    sheet: Sheet
    usable: Array  # which window centres, in the shape of a plane of sums
    marks: Sequence[Mark]
    complete: bool  # every object is marked, so the other windows are negatives
    weight: float = 1.0

    def allows(self, centres: Array) -> Array:
        """Whether each of (n, 2) whole centres is usable."""
        rows, columns = np.clip(centres, 0, np.subtract(self.usable.shape, 1)).T
        return self.usable[rows, columns] & (centres == np.column_stack([rows, columns])).all(axis=1)

    def around(self, centres: Array, framing: Framing) -> "MarkedSheet":
        """A copy of only the part near some (n, 2) centres."""
        reach, cell = framing.margin + round(framing.height / 2), self.sheet.cell
        top, left = corner = np.maximum(centres.min(axis=0).astype(int) - reach, 0)
        bottom, right = np.maximum(centres.max(axis=0).astype(int) + reach, corner + 1)
        y, u, v = (
            plane[top * step : bottom * step, left * step : right * step].copy()
            for plane, step in ((self.sheet.y, cell), (self.sheet.u, 1), (self.sheet.v, 1))
        )
        (rows, columns), usable = framing.margin, np.zeros(np.add(u.shape, 1), bool)
        usable[rows:-rows, columns:-columns] = True
        usable &= self.usable[top : bottom + 1, left : right + 1]
        marks = [
            own._replace(centre=own.centre - corner, edges=own.edges - np.tile(corner, 2))
            for own in self.marks
        ]
        return self._replace(sheet=Sheet(y, u, v, self.sheet.levels), usable=usable, marks=marks)

    def free_windows(self, plan: Plan) -> Array:
        """Those that have missed every mark."""
        free = self.usable.copy()
        for mark in self.marks:
            reach = missing_distance(plan) + mark.slack
            if abs(mark.misfit) < reach[2]:
                top, left = np.maximum(np.ceil(mark.centre - reach[:2]), 0).astype(int)
                bottom, right = np.maximum(np.floor(mark.centre + reach[:2]) + 1, 0).astype(int)
                free[top:bottom, left:right] = False
        return np.flatnonzero(free)


def missing_distance(plan: Plan) -> Array:
    """In rows, columns and misfit."""
    return np.append(np.multiply(plan.near_miss, plan.framing.height), WRONG_SIZE)
