"""Boosting one layer, until it meets its hit rate and false alarm rate."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from scipy.special import expit

from referee.cascade.learning.samples import Binning
from referee.cascade.learning.settings import Boosting
from referee.cascade.learning.weak import DISCRETE, GENTLE, REAL, choose_splits, leaf_values, leaves_reached
from referee.cascade.weaks import Weaks
from referee.geometry.records import Array

RULES = {"gentle": GENTLE, "logit": GENTLE, "real": REAL, "discrete": DISCRETE}
SLACK = 1e-4  # under a floor, so that rounding cannot drop the positive that set it


class Lesson(NamedTuple):
    bins: Array  # (features, samples)
    labels: Array  # (samples, components): 1, -1, or 0 where a sample does not matter
    scores: Array  # (samples, components) so far
    background: Array  # (samples,): the negatives whose false alarms are counted


def grow_layer(
    lesson: Lesson, binning: Binning, settings: Boosting, independent: bool, rng: Generator
) -> tuple[Weaks, float]:
    """The layer and its false alarm rate. If `independent`, the components take turns to choose a feature."""
    labels = lesson.labels
    start = np.where(labels * settings.nested, lesson.scores, 0).astype(np.float32)
    balance = _balance(labels, start, settings)
    wanted = [np.flatnonzero(column > 0) for column in labels.T]
    unwanted = np.flatnonzero(lesson.background)
    scores, grown, steps = start.copy(), [], []
    for number in range(settings.most_weak):
        turn = np.arange(labels.shape[1]) == number % labels.shape[1] if independent else True
        moments = _moments(labels, scores, balance * turn, settings)
        weak, reached = _grow_weak(lesson.bins, moments, binning, settings, rng)
        scores += weak.leaves[0, reached]
        grown.append(weak)
        steps.append(reached.astype(np.uint16))
        floors = _floors(scores, wanted, settings.min_hit_rate)
        false_alarm = ((scores[unwanted] >= floors) & (labels[unwanted] < 0)).any(axis=1).mean()
        if false_alarm <= settings.max_false_alarm:
            break
    layer = Weaks.joined(*grown)
    if settings.early_exits:
        # A window may go as soon as it is behind every positive that will pass the layer.
        passing = [own[scores[own, k] >= floors[k]] for k, own in enumerate(wanted)]
        for index, reached in enumerate(steps):
            start += layer.leaves[index, reached]
            layer.floors[index] = _floors(start, passing, 1)
    layer.floors[-1], layer.fresh[0] = floors, not settings.nested
    return layer, float(false_alarm)


def _floors(scores: Array, positives: list[Array], hit_rate: float) -> Array:
    lowest = [np.quantile(scores[own, k], 1 - hit_rate, method="lower") for k, own in enumerate(positives)]
    return np.array(lowest, np.float32) - SLACK


def _balance(labels: Array, scores: Array, settings: Boosting) -> Array:
    """Weights with which each component's positives and negatives start out pulling equally hard."""
    pull = np.abs(_moments(labels, scores, np.ones(labels.shape, np.float32), settings)[..., 0])
    positive, negative = ((pull * (labels == side)).sum(axis=0) + 1e-9 for side in (1, -1))
    return np.where(labels > 0, 1 / positive, 1 / negative).astype(np.float32)


def _moments(labels: Array, scores: Array, balance: Array, settings: Boosting) -> Array:
    """(samples, components, 2) pulls and stiffnesses, scaled so that an average sample pulls with 1."""
    if settings.rule == "logit":
        # This loss grows only linearly with a mistake, so loose and missing labels do little harm.
        pull = expit(-labels * scores)
        stiffness = pull * (1 - pull)
    else:
        pull = stiffness = np.exp(np.minimum(-labels * scores, 30))
    moments = np.stack([pull * labels, stiffness * np.abs(labels)], axis=-1) * balance[..., None]
    return moments * np.float32(len(labels) / (np.abs(moments[..., 0]).sum() + 1e-30))


def _grow_weak(
    bins: Array, moments: Array, binning: Binning, settings: Boosting, rng: Generator
) -> tuple[Weaks, Array]:
    """One weak classifier, and the leaf that each sample reaches."""
    # Splits are sought mostly on the samples that are still wrong, weighted to keep their sums unbiased.
    chance = np.minimum(np.abs(moments[..., 0]).sum(axis=1) * settings.samples_per_weak / len(moments), 1)
    samples = np.flatnonzero(rng.random(len(chance)) < chance)
    drawn = (moments[samples].reshape(len(samples), 2 * moments.shape[1]) / chance[samples, None]).astype(
        np.float32
    )
    candidates = rng.choice(len(bins), min(settings.features_per_weak, len(bins)), replace=False)
    rule, depth, count = (
        RULES[settings.rule],
        settings.depth * (settings.weak == "tree"),
        int(binning.counts.max()),
    )
    features, cuts = choose_splits(bins, samples, drawn, candidates, count, depth, rule)
    reached = leaves_reached(bins, features, cuts) if depth else bins[features[0]].astype(int)
    size = 2**depth if depth else count
    pull, stiffness = (np.transpose([np.bincount(reached, own, size) for own in part]) for part in moments.T)
    leaves = settings.shrinkage * leaf_values(pull, stiffness, rule)
    if not depth:  # the scan clips to the longest table, so a shorter one repeats its last bin
        leaves = leaves[np.minimum(np.arange(size), int(binning.counts[features[0]]) - 1)]
    numbers = (
        binning.lows[features] + cuts / binning.scales[features],
        0 if depth else binning.scales[features[0]],
        leaves,
        np.full(moments.shape[1], -np.inf),
    )
    arrays = (np.array([part], np.float32) for part in numbers)
    return Weaks._make([binning.features[features][None], *arrays, np.zeros(1, bool)]), reached
