"""The random pool of features that boosting chooses from."""

from collections.abc import Collection
from typing import Literal

import numpy as np
from numpy.random import Generator

from referee.cascade.channels import CHANNELS, GRADIENT
from referee.cascade.features import CHANNEL, FEATURE_LENGTH, HAAR, PATTERN, TILTED, fit_window
from referee.cascade.planes import Planes
from referee.geometry.records import Array

Family = Literal["haar", "extended_haar", "lbp", "hog", "colour"]

LARGEST_SIDE = 10  # cells of a channel's rectangle; keeps its sum within 16 bits
# Shapes as (top, left, height, width, weight) rectangles on a grid of equal blocks.
_NONE = (0, 0, 0, 0, 0)
_ACROSS = [
    [(0, 0, 1, 2, -1), (0, 1, 1, 1, 2), _NONE],
    [(0, 0, 1, 3, -1), (0, 1, 1, 1, 3), _NONE],
    [(0, 0, 1, 4, -1), (0, 1, 1, 2, 2), _NONE],
]
_EDGES_AND_LINES = np.concatenate([_ACROSS, np.array(_ACROSS)[..., [1, 0, 3, 2, 4]]])
_CHECKER = np.array([[(0, 0, 2, 2, -1), (0, 0, 1, 1, 2), (1, 1, 1, 1, 2)]])
_CENTRE_SURROUND = np.array([[(0, 0, 3, 3, -1), (1, 1, 1, 1, 9), _NONE]])
_NINE_BLOCKS = np.array([[(0, 0, 3, 3, 1), _NONE, _NONE]])


def planes_for(families: Collection[Family]) -> Planes:
    gray = not {"hog", "colour"}.issuperset(families)
    return Planes("hog" in families or "colour" in families, gray, "extended_haar" in families)


def random_features(
    families: Collection[Family], window: tuple[int, int], count: int, rng: Generator
) -> Array:
    """About `count` features, shared evenly among the families."""
    gray, share = planes_for(families).first_gray, count // len(families) + 1
    upright = np.concatenate([_EDGES_AND_LINES, _CHECKER])
    parts = []
    for family in sorted(families):
        if family == "haar":
            parts.append(_shaped(HAAR, gray, upright, window, share, rng))
        elif family == "extended_haar":  # Lienhart's set
            shapes = np.concatenate([upright, _CENTRE_SURROUND])
            parts.append(_shaped(HAAR, gray, shapes, window, 2 * share // 3, rng))
            parts.append(_shaped(TILTED, gray + 2, _EDGES_AND_LINES, window, share // 3, rng))
        elif family == "lbp":
            parts.append(_shaped(PATTERN, gray, _NINE_BLOCKS, window, share, rng))
        else:
            channels = range(GRADIENT, CHANNELS) if family == "hog" else range(GRADIENT)
            parts.append(_in_channels(channels, window, share, rng))
    return np.unique(np.vstack(parts), axis=0).astype(np.int16)


def _shaped(
    kind: int, plane: int, shapes: Array, window: tuple[int, int], count: int, rng: Generator
) -> Array:
    """Drawn evenly from all sizes and places that fit."""
    tries = 40 * count
    rectangles = shapes[rng.integers(len(shapes), size=tries)]
    rectangles[..., :4] *= np.tile(rng.integers(1, window, (tries, 1, 2)), 2)
    if kind == TILTED:
        down, across = rectangles[..., 0].copy(), rectangles[..., 1].copy()
        rectangles[..., 0], rectangles[..., 1] = across + down, across - down
    rectangles[..., :2] += rng.integers(0, window, (tries, 1, 2))
    features = np.column_stack([np.full((tries, 2), (kind, plane)), rectangles.reshape(tries, -1)])
    return features[fit_window(features, window)][:count]


def _in_channels(channels: range, window: tuple[int, int], count: int, rng: Generator) -> Array:
    """Mostly small rectangles near the middle; half are compared with a neighbour or a mirror image."""
    shape = np.array(window)
    sizes = np.minimum(rng.geometric(0.35, (count, 2)), np.minimum(shape // 2, LARGEST_SIDE))
    room = shape - sizes
    first = np.rint(rng.beta(1.5, 1.5, (count, 2)) * room).astype(int)
    steps = rng.integers(-1, 2, (count, 2)) * (sizes + rng.integers(0, 3, (count, 2)))
    mirrored = np.column_stack([first[:, 0], room[:, 1] - first[:, 1]])
    second = np.where(rng.random((count, 1)) < 0.15, mirrored, np.clip(first + steps, 0, room))
    paired = (rng.random((count, 1)) < 0.55) & (second != first).any(axis=1, keepdims=True)
    features = np.zeros((count, FEATURE_LENGTH), int)
    features[:, 0], features[:, 1], features[:, 6] = CHANNEL, rng.choice(channels, count), 1
    features[:, 2:6] = np.hstack([first, sizes])
    features[:, 7:12] = paired * np.column_stack([second, sizes, np.full(count, -1)])
    return features
