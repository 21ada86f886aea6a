"""Counting hits against true boxes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from referee.geometry.records import Array
from referee.vision.grouping import areas, corners_of, overlaps, shared_areas

LEAST_OVERLAP = 0.4
FALSE, IGNORED = -1, -2
IN_CROWD = 0.6  # the share of a box inside an ignored one that makes it neither right nor wrong


@dataclass(frozen=True)
class Count:
    hits: int = 0
    false: int = 0
    missed: int = 0

    @classmethod
    def of(cls, verdicts: Array, objects: int) -> "Count":
        hits = int(np.count_nonzero(verdicts >= 0))
        return cls(hits, int(np.count_nonzero(verdicts == FALSE)), objects - hits)

    def __add__(self, other: "Count") -> "Count":
        return Count(self.hits + other.hits, self.false + other.false, self.missed + other.missed)

    @property
    def precision(self) -> float:
        return self.hits / max(self.hits + self.false, 1)

    @property
    def hit_rate(self) -> float:
        return self.hits / max(self.hits + self.missed, 1)

    @property
    def f1(self) -> float:
        return 2 * self.hits / max(2 * self.hits + self.false + self.missed, 1)

    def __str__(self) -> str:
        return f"F1 {self.f1:.3f} ({self.hits} hits, {self.false} false, {self.missed} missed)"


def match_boxes(found: ArrayLike, true: ArrayLike, ignored: Sequence[bool]) -> Array:
    """For each found box, best first, the index of the true one that it hits, or FALSE or IGNORED.

    Each takes the free box that it overlaps most, as in COCO, so the verdicts hold at any threshold.
    """
    a, b = corners_of(found), corners_of(true)
    overlap, skipped = overlaps(a[:, None], b), np.array(ignored, bool)
    excused = (overlap >= LEAST_OVERLAP) | (shared_areas(a[:, None], b) > IN_CROWD * areas(a)[:, None])
    verdicts, overlap = np.where((excused & skipped).any(axis=1), IGNORED, FALSE), overlap * ~skipped
    for index, row in enumerate(overlap):
        if row.max(initial=0) >= LEAST_OVERLAP:
            verdicts[index] = row.argmax()
            overlap[:, verdicts[index]] = 0
    return verdicts
