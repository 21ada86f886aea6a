"""Choosing one weak classifier from histograms of the samples' moments.

Each sample and component has a pull (the loss's negative gradient) and a stiffness (its curvature). In
AdaBoost these are the weight times the label, and the weight, so one pair of sums serves every rule.
"""

import numpy as np
from numba import njit

from referee.geometry.records import Array

GENTLE, REAL, DISCRETE = range(3)
PRIOR = 2.0  # the stiffness of this many average samples keeps a leaf that few reach near 0


@njit(cache=True, nogil=True, fastmath=True)
def choose_splits(
    bins: Array, samples: Array, moments: Array, candidates: Array, count: int, depth: int, rule: int
) -> tuple[Array, Array]:
    """Each node's feature, and the first bin of its second child. Depth 0 asks for a partition.

    `moments` is (samples, 2 * components), and no feature has more than `count` bins.
    """
    nodes = max(2**depth - 1, 1)
    features, cuts = np.zeros(nodes, np.int64), np.zeros(nodes, np.int64)
    values = np.empty((len(candidates), len(samples)), bins.dtype)
    for which, feature in enumerate(candidates):
        source, target = bins[feature], values[which]
        for slot in range(len(samples)):
            target[slot] = source[np.uint32(samples[slot])]
    places = np.zeros(len(samples), np.uint32)
    for level in range(max(depth, 1)):
        width = 2**level
        best, chosen = np.full(width, -1e30), np.zeros(width, np.int64)
        histogram = np.empty((width, count, moments.shape[1]), np.float32)
        for which in range(len(candidates)):
            _fill(histogram, places, values[which], moments)
            for place in range(width):
                merit, cut = (
                    _best_cut(histogram[place], rule) if depth else (_of_bins(histogram[place], rule), 0)
                )
                if merit > best[place]:
                    best[place], chosen[place], cuts[width - 1 + place] = merit, which, cut
        features[width - 1 : 2 * width - 1] = candidates[chosen]
        for slot in range(len(samples)):
            place = places[slot]
            places[slot] = 2 * place + (values[chosen[place], slot] >= cuts[width - 1 + place])
    return features, cuts


@njit(cache=True, nogil=True)
def leaves_reached(bins: Array, features: Array, cuts: Array) -> Array:
    reached = np.empty(bins.shape[1], np.int64)
    for sample in range(len(reached)):
        node = 0
        while node < len(features):
            node = 2 * node + 1 + (bins[features[node], sample] >= cuts[node])
        reached[sample] = node - len(features)
    return reached


def leaf_values(pull: Array, stiffness: Array, rule: int) -> Array:
    """From the (leaves, components) sums."""
    if rule == DISCRETE:
        edge = np.abs(pull).sum(axis=0) / (stiffness.sum(axis=0) + PRIOR)
        return np.sign(pull) * np.arctanh(edge)
    mean = pull / (stiffness + PRIOR)
    return np.arctanh(mean) if rule == REAL else np.clip(mean, -3, 3)


@njit(cache=True, nogil=True, fastmath=True)
def _fill(histogram: Array, places: Array, values: Array, moments: Array) -> None:
    histogram[:] = 0
    for pull in range(0, moments.shape[1], 2):
        for slot in range(len(places)):
            histogram[places[slot], values[slot], pull] += moments[slot, pull]
            histogram[places[slot], values[slot], pull + 1] += moments[slot, pull + 1]


@njit(cache=True, nogil=True, fastmath=True)
def _best_cut(histogram: Array, rule: int) -> tuple[float, int]:
    merits = np.zeros(len(histogram) - 1)
    for at in range(0, histogram.shape[1], 2):
        pull, stiffness = histogram[:, at].sum(), histogram[:, at + 1].sum()
        low_pull = low_stiffness = 0.0
        for cut in range(len(merits)):
            low_pull += histogram[cut, at]
            low_stiffness += histogram[cut, at + 1]
            merits[cut] += _merit(low_pull, low_stiffness, rule)
            merits[cut] += _merit(pull - low_pull, stiffness - low_stiffness, rule)
    return merits.max(), int(merits.argmax()) + 1


@njit(cache=True, nogil=True, fastmath=True)
def _of_bins(histogram: Array, rule: int) -> float:
    merit = 0.0
    for row in range(len(histogram)):
        for at in range(0, histogram.shape[1], 2):
            merit += _merit(histogram[row, at], histogram[row, at + 1], rule)
    return merit


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy", inline="always")
def _merit(pull: float, stiffness: float, rule: int) -> float:
    """How much of the loss a leaf removes."""
    stiffness += PRIOR
    if rule == REAL:
        return stiffness - np.sqrt(max(stiffness**2 - pull**2, 0.0))
    return abs(pull) if rule == DISCRETE else pull**2 / stiffness
