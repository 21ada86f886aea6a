"""Counting hits against true boxes."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

LEAST_OVERLAP = 0.4


@dataclass(frozen=True)
class Count:
    hits: int = 0
    false: int = 0
    missed: int = 0

    def __add__(self, other):
        return Count(self.hits + other.hits, self.false + other.false, self.missed + other.missed)

    @property
    def f1(self):
        return 2 * self.hits / max(2 * self.hits + self.false + self.missed, 1)

    def __str__(self):
        return f"F1 {self.f1:.3f} ({self.hits} hits, {self.false} false, {self.missed} missed)"


def match_boxes(found, true, ignored):
    """The (found, true) index pairs that count, and the count. A hit on an ignored box is neither."""
    a, b = np.reshape(found, (-1, 1, 4)), np.reshape(true, (1, -1, 4))
    sides = np.minimum(a[..., :2] + a[..., 2:], b[..., :2] + b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    shared = np.maximum(sides, 0).prod(axis=-1)
    overlap = shared / (a[..., 2:].prod(axis=-1) + b[..., 2:].prod(axis=-1) - shared)
    overlap[overlap < LEAST_OVERLAP] = 0
    paired = [pair for pair in zip(*linear_sum_assignment(-overlap), strict=True) if overlap[pair]]
    pairs = [pair for pair in paired if not ignored[pair[1]]]
    return pairs, Count(len(pairs), len(found) - len(paired), len(true) - sum(ignored) - len(pairs))
