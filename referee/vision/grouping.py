"""Many windows fire on one object. These make one box of them. A box is a row of its two corners."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numba import njit
from numpy.typing import ArrayLike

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


def by_odds(boxes: Array, odds: Array, traits: Array, votes: int) -> Iterator[Group]:
    """For a network's windows. Legs, upper body and whole body each give the whole box, and so combine here.

    A real object is seen at several scales and by several parts, so a box scores the mean of the best few
    that agree with it. Missing ones count as doubtful.
    """
    kept = np.argsort(-odds)[: np.count_nonzero(odds > DOUBTFUL)]
    boxes, support, traits = boxes[kept], odds[kept] - DOUBTFUL, traits[kept]
    agree = (overlaps(boxes[:, None], boxes) > AGREEING) | np.eye(len(kept), dtype=bool)
    free = areas(boxes) > 0
    while free.any():
        voters = agree & free
        scores = (voters & (voters.cumsum(axis=1) <= votes)) @ support / votes * free
        weights = voters[scores.argmax()] * support**2
        box, own_traits = (weights @ table / weights.sum() for table in (boxes, traits))
        yield Group(box, float(scores.max()) + DOUBTFUL, own_traits)
        apart = shared_areas(boxes, box) < INSIDE * np.minimum(areas(boxes), areas(box))
        free &= apart & (overlaps(boxes, box) < SAME) & (weights == 0)


def by_neighbours(boxes: Array, traits: Array) -> Iterator[Group]:
    """For bare cascades, whose windows all count alike. These are the rules of OpenCV's groupRectangles."""
    if not len(boxes):
        return
    corners, sides = np.rint(boxes[:, :2]), np.rint(boxes[:, 2:] - boxes[:, :2])
    boxes, reach = np.hstack([corners, corners + sides]), SIMILAR * sides.mean(axis=1)
    _, members = np.unique(_families(boxes, reach + 1e-6, np.argsort(boxes[:, 0])), return_inverse=True)
    counts = np.bincount(members)
    table = np.transpose([np.bincount(members, column) / counts for column in np.hstack([boxes, traits]).T])
    means = table[:, :4]
    grown = means + SIMILAR * np.tile(means[:, 2:] - means[:, :2], 2) * (-1, -1, 1, 1)
    holds = (grown[:, :2] <= means[:, None, :2]).all(axis=2) & (grown[:, 2:] >= means[:, None, 2:]).all(
        axis=2
    )
    for group in np.flatnonzero(~(holds & (counts > np.maximum(counts, NEIGHBOURS)[:, None])).any(axis=1)):
        yield Group(means[group], counts[group] - NEIGHBOURS - 0.5, table[group, 4:])


@njit(cache=True, nogil=True)
def _families(boxes: Array, reach: Array, downwards: Array) -> Array:
    """For each box, the first of those that a chain of similar ones links it to."""
    elders = np.arange(len(boxes))

    def eldest(box: int) -> int:
        while elders[box] != box:
            elders[box] = elders[elders[box]]
            box = elders[box]
        return box

    for place, one in enumerate(downwards):
        for other in downwards[place + 1 :]:
            if boxes[other, 0] - boxes[one, 0] > reach[one]:
                break
            apart = 0.0
            for edge in range(4):
                apart = max(apart, abs(boxes[one, edge] - boxes[other, edge]))
            if apart <= min(reach[one], reach[other]):
                first, second = eldest(one), eldest(other)
                elders[max(first, second)] = min(first, second)
    for box in range(len(boxes)):
        elders[box] = eldest(box)
    return elders
