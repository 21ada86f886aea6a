"""Training in rounds, each on the negatives that fooled the rounds before it."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from referee.cascade.boosting import BinnedFeatures, Boosting, boost
from referee.cascade.channels import CHANNELS, mirrored
from referee.cascade.features import random_features
from referee.cascade.model import Cascade
from referee.errors import RefereeError
from referee.geometry.records import Array

FEWEST_SAMPLES = 20
MOST_FROM_ONE_SHEET = 12  # neighbouring windows are near copies; variety across sheets teaches more


class Sheet(NamedTuple):
    """Integral channels, with the (n, 2) centres of the windows known to be right and known to be wrong."""

    sums: Array
    positives: Array
    negatives: Array


def train_cascade(
    sheets: Sequence[Sheet],
    window: tuple[int, int],
    rounds: Sequence[int],
    feature_count: int,
    negatives_per_round: int,
    settings: Boosting,
    rng: np.random.Generator,
    progress: Callable[[str], None],
) -> Cascade:
    """`rounds` gives the number of trees in each round; the last round's cascade is the result."""
    positives = _cut([(sheet.sums, centre) for sheet in sheets for centre in sheet.positives], window)
    negatives = _random_negatives(sheets, window, negatives_per_round, rng)
    if min(len(positives), len(negatives)) < FEWEST_SAMPLES:
        raise RefereeError(f"too few samples: {len(positives)} positives and {len(negatives)} negatives")
    positives = np.concatenate([positives, mirrored(positives)])
    typical = np.concatenate([rng.permutation(positives)[:2000], negatives[:1000]])
    binning = BinnedFeatures(random_features(window, feature_count, rng), typical)
    bins = binning.of(positives)
    for number, trees in enumerate(rounds, 1):
        bins = np.hstack([bins, binning.of(negatives)])
        positive = np.arange(bins.shape[1]) < len(positives)
        progress(f"round {number}: {trees} trees, {positive.sum()} positives, {(~positive).sum()} negatives")
        cascade = boost(binning, bins, positive, window, trees, settings, rng)
        if number < len(rounds):
            negatives = _hard_negatives(sheets, cascade, negatives_per_round, rng)
    return cascade


def _random_negatives(
    sheets: Sequence[Sheet], window: tuple[int, int], count: int, rng: np.random.Generator
) -> Array:
    stocked = [sheet for sheet in sheets if len(sheet.negatives)]
    drawn = [stocked[index] for index in rng.integers(len(stocked), size=count)] if stocked else []
    return _cut(
        [(sheet.sums, sheet.negatives[rng.integers(len(sheet.negatives))]) for sheet in drawn], window
    )


def _hard_negatives(sheets: Sequence[Sheet], cascade: Cascade, count: int, rng: np.random.Generator) -> Array:
    """High scorers, with some luck mixed in so that a few unlabelled objects cannot fill the draw."""
    found, ranks = [], []
    for sheet in sheets:
        scores = cascade.scores(sheet.sums, sheet.negatives)
        passed = np.flatnonzero(np.isfinite(scores))
        rank = np.minimum(scores[passed], 1) + rng.gumbel(size=len(passed))
        best = np.argsort(-rank)[:MOST_FROM_ONE_SHEET]
        found += [(sheet.sums, centre) for centre in sheet.negatives[passed[best]]]
        ranks += list(rank[best])
    return _cut([found[index] for index in np.argsort(ranks)[::-1][:count]], cascade.window)


def _cut(places: Sequence[tuple[Array, Array]], window: tuple[int, int]) -> Array:
    rows, columns = window
    windows = np.empty((len(places), rows + 1, columns + 1, CHANNELS), np.uint16)
    for index, (sums, (row, column)) in enumerate(places):
        top, left = row - rows // 2, column - columns // 2
        windows[index] = sums[top : top + rows + 1, left : left + columns + 1]
    return windows
