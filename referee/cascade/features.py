"""Features: a rectangle's sum in one channel, less that of a second rectangle (which may be empty)."""

import numpy as np
from numba import njit

from referee.cascade.channels import CHANNELS
from referee.geometry.records import Array

# A feature is a row: channel, then top, left, bottom, right of each of its two rectangles.
FEATURE_LENGTH = 9
LARGEST_SIDE = 10  # cells; keeps a rectangle's sum within 16 bits


def random_features(window: tuple[int, int], count: int, rng: np.random.Generator) -> Array:
    """Mostly small rectangles near the middle; half are compared with a neighbour or a mirror image."""
    shape = np.array(window)
    sizes = np.minimum(rng.geometric(0.35, (count, 2)), np.minimum(shape // 2, LARGEST_SIDE))
    room = shape - sizes
    first = np.rint(rng.beta(1.5, 1.5, (count, 2)) * room).astype(int)
    neighbour = np.clip(
        first + rng.integers(-1, 2, (count, 2)) * (sizes + rng.integers(0, 3, (count, 2))), 0, room
    )
    mirrored = np.column_stack([first[:, 0], room[:, 1] - first[:, 1]])
    second = np.where(rng.random((count, 1)) < 0.15, mirrored, neighbour)
    paired = (rng.random((count, 1)) < 0.55) & (second != first).any(axis=1, keepdims=True)
    # The colour and gradient-strength channels carry the outline, so they are drawn more often.
    channels = np.where(rng.random(count) < 0.3, rng.integers(0, 4, count), rng.integers(0, CHANNELS, count))
    features = np.column_stack([channels, first, first + sizes, second * paired, (second + sizes) * paired])
    return np.unique(features, axis=0).astype(np.int16)


@njit(cache=True, nogil=True, inline="always")
def feature_value(sums: Array, row: int, column: int, feature: Array) -> int:
    """The feature of the window whose top left cell is (row, column)."""
    value = _rectangle(sums, row, column, feature[0], feature[1], feature[2], feature[3], feature[4])
    return value - _rectangle(sums, row, column, feature[0], feature[5], feature[6], feature[7], feature[8])


@njit(cache=True, nogil=True, inline="always")
def _rectangle(sums: Array, row: int, column: int, channel: int, y0: int, x0: int, y1: int, x1: int) -> int:
    # Unsigned indices spare numba's check for negative ones.
    top, bottom = np.uint32(row + y0), np.uint32(row + y1)
    left, right, plane = np.uint32(column + x0), np.uint32(column + x1), np.uint32(channel)
    added = np.int32(sums[bottom, right, plane]) + np.int32(sums[top, left, plane])
    return int((added - np.int32(sums[top, right, plane]) - np.int32(sums[bottom, left, plane])) & 0xFFFF)


@njit(cache=True, nogil=True)
def feature_table(windows: Array, features: Array) -> Array:
    """(windows, features) values, for windows cut out of integral channels."""
    table = np.empty((len(windows), len(features)), np.int16)
    for index in range(len(windows)):
        window = windows[index]
        for which in range(len(features)):
            table[index, which] = feature_value(window, 0, 0, features[which])
    return table
