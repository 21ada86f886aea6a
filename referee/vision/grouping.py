"""Many windows fire on one object. These make one box of them. A box is a row of its two corners."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse.csgraph import connected_components

from referee.geometry.records import Array

SAME, INSIDE, AGREEING = 0.35, 0.75, 0.5  # overlaps
DOUBTFUL = -4.0  # log-odds under which a window is forgotten
SIMILAR, NEIGHBOURS = 0.2, 3  # OpenCV's eps and minNeighbors


class Group(NamedTuple):
    edges: Array
    score: float  # the default threshold is 0
    traits: Array


def corners_of(boxes: ArrayLike) -> Array:
    """From boxes that are a corner and two sides."""
    return np.cumsum(np.reshape(boxes, (-1, 2, 2)), axis=1).reshape(-1, 4)


def areas(boxes: Array) -> Array:
    return np.maximum(boxes[..., 2:] - boxes[..., :2], 0).prod(axis=-1)


def shared_areas(a: Array, b: Array) -> Array:
    sides = np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])
    return np.maximum(sides, 0).prod(axis=-1)


def overlaps(a: Array, b: Array) -> Array:
    """Intersection over union."""
    shared = shared_areas(a, b)
    return shared / (areas(a) + areas(b) - shared + 1e-9)


def by_odds(boxes: Array, odds: Array, traits: Array) -> Iterator[Group]:
    """For a network's windows. Legs, upper body and whole body each give the whole box, and so combine here.

    An object is seen at several scales, so a group scores the mean of its two best windows.
    """
    left = np.argsort(-odds)[: np.count_nonzero(odds > DOUBTFUL)]
    while len(left):
        best = left[0]
        overlap = overlaps(boxes[left], boxes[best])
        overlap[0] = 1
        close = left[overlap > AGREEING]
        weights = np.exp((odds[close] - odds[best]) / 2)
        weights /= weights.sum()
        second = odds[close[1]] if len(close) > 1 else DOUBTFUL
        yield Group(weights @ boxes[close], float(odds[best] + second) / 2, weights @ traits[close])
        smaller = np.minimum(areas(boxes[left]), areas(boxes[best]))
        left = left[(overlap < SAME) & (shared_areas(boxes[left], boxes[best]) < INSIDE * smaller)]


def by_neighbours(boxes: Array, traits: Array) -> Iterator[Group]:
    """For bare cascades, whose windows all count alike. These are the rules of OpenCV's groupRectangles."""
    sides = (boxes[:, 2:] - boxes[:, :2]).astype(np.float32)
    slack = SIMILAR * np.minimum(sides[:, None], sides).mean(axis=-1)
    similar = np.all([np.abs(edge[:, None] - edge) <= slack for edge in boxes.T.astype(np.float32)], axis=0)
    total, members = connected_components(similar.reshape(len(boxes), len(boxes)), directed=False)
    counts = np.bincount(members, minlength=total)
    means = np.array([boxes[members == group].mean(axis=0) for group in range(total)]).reshape(-1, 4)
    grown = means + SIMILAR * np.tile(means[:, 2:] - means[:, :2], 2) * (-1, -1, 1, 1)
    for group, (mean, count) in enumerate(zip(means, counts, strict=True)):
        holds = (grown[:, :2] <= mean[:2]).all(axis=1) & (grown[:, 2:] >= mean[2:]).all(axis=1)
        if not (holds & (counts > max(count, NEIGHBOURS))).any():
            yield Group(mean, count - NEIGHBOURS - 0.5, traits[members == group].mean(axis=0))
