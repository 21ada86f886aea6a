"""What a feature is, and its value in many windows at once."""

from typing import NamedTuple

import numpy as np
from numba import njit

from referee.cascade.lanes import LANES, Lanes, box_sums, inlined, inner, load, root, spread, store, where
from referee.geometry.records import Array

# A feature is a row of its kind, its plane and three rectangles, each as top, left, height, width, weight.
# Its value is the weighted sum of the rectangles; for a PATTERN, the code of the first one's 3 x 3 blocks.
CHANNEL, HAAR, TILTED, PATTERN = range(4)
FEATURE_LENGTH = 17
PATTERNS = 512
LEAST_DEVIATION = 10  # gray levels; a flatter window is dropped, as OpenCV does


# A rectangle's first corner and its two sides, in flat indices, and its weight.
Rectangle = tuple[int, int, int, np.float32]


class Blocks(NamedTuple):
    """A block is up to LANES windows side by side."""

    corners: Array  # the flat index of the first one's top left corner in a plane of the sums
    step: int  # from window to window: 1 or 2
    gains: Array  # (blocks, LANES)


def fit_window(features: Array, window: tuple[int, int]) -> Array:
    """Whether each of (n, FEATURE_LENGTH) features reads only sums inside the window."""
    top, left, height, width, _ = features[:, 2:].reshape(-1, 3, 5).astype(int).transpose(2, 0, 1)
    tilted = features[:, :1] == TILTED
    inside = (top + height + tilted * width <= window[0]) & (left + width <= window[1])
    return (inside & (np.min([top, left - tilted * height, height, width], axis=0) >= 0)).all(axis=1)


@inlined
def feature_values(sums: Array, feature: Array, blocks: Blocks, chosen: Array, values: Array) -> None:
    """Fill a row of `values` for each of the `chosen` blocks."""
    (corners, step, gains), kind = blocks, feature[0]
    first = _rectangle(sums, feature, 2)
    second, third = _rectangle(sums, feature, 7), _rectangle(sums, feature, 12)
    if kind == PATTERN:
        down, across = feature[4] // 3 * sums.shape[2], feature[5] // 3
        for slot, block in enumerate(chosen):
            store(values, slot, _pattern(sums, corners[block] + first[0], down, across, step))
        return
    for slot in range(len(chosen)):
        corner = corners[chosen[slot]]
        value = _weighted(sums, corner, step, first)
        if second[3]:
            value = value + _weighted(sums, corner, step, second)
        if third[3]:
            value = value + _weighted(sums, corner, step, third)
        store(values, slot, value if kind == CHANNEL else value * load(gains, chosen[slot]))


@inlined
def _rectangle(sums: Array, feature: Array, at: int) -> Rectangle:
    _, rows, stride = sums.shape
    # A tilted rectangle's sides run down to the left and down to the right.
    down, across = (stride - 1, stride + 1) if feature[0] == TILTED else (stride, 1)
    start = (feature[1] * rows + feature[at]) * stride + feature[at + 1]
    return start, feature[at + 2] * down, feature[at + 3] * across, np.float32(feature[at + 4])


@inlined
def _weighted(sums: Array, corner: int, step: int, rectangle: Rectangle) -> Lanes:
    start, down, across, weight = rectangle
    return weight * box_sums(sums, corner + start, down, across, step)


@inlined
def _pattern(sums: Array, start: int, down: int, across: int, step: int) -> Lanes:
    """The modified local binary pattern: a bit for each ninth that is lighter than the nine's mean."""
    total, code = box_sums(sums, start, 3 * down, 3 * across, step), spread(0.0)
    for row in range(3):
        for column in range(3):
            own = box_sums(sums, start + row * down + column * across, down, across, step)
            code = 2.0 * code + where(9.0 * own > total, 1.0, 0.0)
    return code


@inner
def fill_gains(sums: Array, gray: int, window: tuple[int, int], blocks: Blocks) -> None:
    """What normalises each window's Haar features for its variance; 0 for a flat window.

    `gray` is the plane of the gray sums, or negative if there is none.
    """
    (corners, step, gains), (_, rows, stride) = blocks, sums.shape
    start, down, across = (gray * rows + 1) * stride + 1, (window[0] - 2) * stride, window[1] - 2
    area = float((window[0] - 2) * (window[1] - 2))
    for block in range(len(corners)):
        gain = spread(1.0)
        if gray >= 0:
            totals = box_sums(sums, corners[block] + start, down, across, step)
            squares = box_sums(sums, corners[block] + start + rows * stride, down, across, step)
            scatter = area * squares - totals * totals
            gain = where(scatter > (LEAST_DEVIATION * area) ** 2, 1.0 / root(scatter), 0.0)
        store(gains, block, gain)


@njit(cache=True, nogil=True)
def feature_table(sums: Array, gray: int, window: tuple[int, int], features: Array, corners: Array) -> Array:
    """(features, windows) values. The windows may lie anywhere, so each has a block of its own."""
    table = np.empty((len(features), len(corners)), np.float32)
    values = np.empty((len(corners), LANES), np.float32)
    blocks, chosen = Blocks(corners, 1, np.empty_like(values)), np.arange(len(corners), dtype=np.uint32)
    fill_gains(sums, gray, window, blocks)
    for which in range(len(features)):
        feature_values(sums, features[which], blocks, chosen, values)
        for slot in range(len(corners)):
            table[which, slot] = values[slot, 0]
    return table
