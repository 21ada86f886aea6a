"""Boosting small trees on the logistic loss (Friedman, Hastie and Tibshirani's LogitBoost).

The loss grows only linearly with a mistake, so the loose and missing labels of real sets do little harm.
"""

import numpy as np
import pydantic
from numba import njit
from scipy.special import expit

from referee.cascade.features import feature_table
from referee.cascade.model import Cascade
from referee.geometry.records import Array

BINS = 64
LOWEST_SCORE = -4.0  # a tracker still has a use for doubtful windows, down to this log-odds


class Boosting(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")

    depth: int = pydantic.Field(default=4, ge=1, le=8)
    shrinkage: float = pydantic.Field(default=0.2, gt=0, le=1)
    features_per_tree: int = pydantic.Field(default=400, ge=1)
    samples_per_tree: int = pydantic.Field(default=12000, ge=100)
    # The share of the positives that no early exit may drop.
    hit_rate: float = pydantic.Field(default=0.99, gt=0, le=1)


class BinnedFeatures:
    """Every feature cut at its quantiles, so that a split is found from a small histogram."""

    def __init__(self, features: Array, typical_windows: Array) -> None:
        self.features = features
        table = feature_table(typical_windows, features)
        self.edges = np.ascontiguousarray(np.quantile(table, np.arange(1, BINS) / BINS, axis=0).T, np.int16)

    def of(self, windows: Array) -> Array:
        """(features, windows) bins."""
        parts = np.array_split(windows, len(windows) // 2000 + 1)
        return np.hstack([_binned(feature_table(part, self.features), self.edges) for part in parts])


def boost(
    binning: BinnedFeatures,
    bins: Array,
    positive: Array,
    window: tuple[int, int],
    trees: int,
    settings: Boosting,
    rng: np.random.Generator,
) -> Cascade:
    """Grow `trees` trees on (features, samples) `bins`, and set the early exits from the positives' sums."""
    scores = np.zeros(len(positive), np.float32)
    grown, traces = [], []
    for _ in range(trees):
        probability = expit(scores)
        gradient, curvature = positive - probability, probability * (1 - probability)
        samples, weights = _important_samples(gradient, settings.samples_per_tree, rng)
        candidates = rng.choice(len(bins), min(settings.features_per_tree, len(bins)), replace=False)
        moments = np.column_stack([gradient[samples], curvature[samples]]) * weights[:, None]
        splits, cuts = _grow_tree(bins, samples, moments.astype(np.float32), candidates, settings.depth)
        reached = _leaves_reached(bins, splits, cuts)
        pull, stiffness = (np.bincount(reached, part, len(splits) + 1) for part in (gradient, curvature))
        leaves = (settings.shrinkage * np.clip(pull / (stiffness + 5), -3, 3)).astype(np.float32)
        scores += leaves[reached]
        grown.append((binning.features[splits], binning.edges[splits, cuts], leaves))
        traces.append(scores[positive])
    features, thresholds, all_leaves = map(np.array, zip(*grown, strict=True))
    return Cascade(window, features, thresholds, all_leaves, _floors(np.array(traces), settings.hit_rate))


def _important_samples(gradient: Array, count: int, rng: np.random.Generator) -> tuple[Array, Array]:
    """Mostly the samples that are still wrong, with the weights that keep their sums unbiased."""
    chance = np.minimum(np.abs(gradient) * count / (np.abs(gradient).sum() + 1e-12), 1)
    samples = np.flatnonzero(rng.random(len(chance)) < chance)
    return samples, 1 / chance[samples]


def _floors(traces: Array, hit_rate: float) -> Array:
    """The lowest running sums of the positives that are to survive, but never above LOWEST_SCORE for long.

    Late sums flatter, as the trees have seen these very positives; new ones need the room.
    """
    lowest = traces.min(axis=0)
    survivors = traces[:, lowest >= np.quantile(lowest, 1 - hit_rate)].min(axis=1)
    sinking = np.maximum(-1.0 - np.arange(len(traces)) / 40, LOWEST_SCORE)
    return np.minimum(survivors, sinking).astype(np.float32)


@njit(cache=True, nogil=True)
def _binned(table: Array, edges: Array) -> Array:
    bins = np.empty((table.shape[1], table.shape[0]), np.uint8)
    for feature in range(table.shape[1]):
        cuts = edges[feature]
        for sample in range(table.shape[0]):
            value, below = table[sample, feature], 0
            for cut in range(len(cuts)):
                below += cuts[cut] < value
            bins[feature, sample] = below
    return bins


@njit(cache=True, nogil=True, fastmath=True)
def _grow_tree(
    bins: Array, samples: Array, moments: Array, candidates: Array, depth: int
) -> tuple[Array, Array]:
    """Level by level, each node takes the feature and cut with the greatest second-order gain."""
    splits, cuts = np.zeros(2**depth - 1, np.int64), np.zeros(2**depth - 1, np.int64)
    values = np.empty((len(candidates), len(samples)), np.uint8)
    for which, feature in enumerate(candidates):
        source, target = bins[feature], values[which]
        for slot in range(len(samples)):
            target[slot] = source[np.uint32(samples[slot])]
    places = np.zeros(len(samples), np.uint32)
    for level in range(depth):
        width = 2**level
        best, chosen = np.full(width, -1.0), np.zeros(width, np.int64)
        histogram = np.empty((width, BINS, 2), np.float32)
        for which in range(len(candidates)):
            histogram[:] = 0
            column = values[which]
            for slot in range(len(samples)):
                histogram[places[slot], column[slot], 0] += moments[slot, 0]
                histogram[places[slot], column[slot], 1] += moments[slot, 1]
            for place in range(width):
                gain, cut = _best_cut(histogram[place])
                if gain > best[place]:
                    best[place], chosen[place], cuts[width - 1 + place] = gain, which, cut
        splits[width - 1 : 2 * width - 1] = candidates[chosen]
        for slot in range(len(samples)):
            place = places[slot]
            places[slot] = 2 * place + (values[chosen[place], slot] > cuts[width - 1 + place])
    return splits, cuts


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _best_cut(histogram: Array) -> tuple[float, int]:
    pull, stiffness = histogram[:, 0].sum(), histogram[:, 1].sum()
    left_pull, left_stiffness, best, best_cut = 0.0, 0.0, 0.0, 0
    for cut in range(BINS - 1):
        left_pull += histogram[cut, 0]
        left_stiffness += histogram[cut, 1]
        gain = left_pull**2 / (left_stiffness + 5) + (pull - left_pull) ** 2 / (
            stiffness - left_stiffness + 5
        )
        if gain > best:
            best, best_cut = gain, cut
    return best, best_cut


@njit(cache=True, nogil=True)
def _leaves_reached(bins: Array, splits: Array, cuts: Array) -> Array:
    reached = np.empty(bins.shape[1], np.int64)
    for sample in range(len(reached)):
        node = 0
        while node < len(splits):
            node = 2 * node + 1 + (bins[splits[node], sample] > cuts[node])
        reached[sample] = node - len(splits)
    return reached
