"""What a feature is, and its value in many windows at once."""

import numpy as np
from numba import njit

from referee.geometry.records import Array

# A feature is a row of its kind, its plane and three rectangles, each as top, left, height, width, weight.
# Its value is the weighted sum of the rectangles; for a PATTERN, the code of the first one's 3 x 3 blocks.
CHANNEL, HAAR, TILTED, PATTERN = range(4)
FEATURE_LENGTH = 17
PATTERNS = 512
CHUNK = 1024  # windows that are worked on together; their values stay in the first-level cache
LEAST_DEVIATION = 10  # gray levels; a flatter window is dropped, as OpenCV does


def fit_window(features: Array, window: tuple[int, int]) -> Array:
    """Whether each of (n, FEATURE_LENGTH) features reads only sums inside the window."""
    top, left, height, width, _ = features[:, 2:].reshape(-1, 3, 5).astype(int).transpose(2, 0, 1)
    tilted = features[:, :1] == TILTED
    inside = (top + height + tilted * width <= window[0]) & (left + width <= window[1])
    return (inside & (np.min([top, left - tilted * height, height, width], axis=0) >= 0)).all(axis=1)


@njit(cache=True, nogil=True)
def feature_values(
    flat: Array,
    shape: tuple[int, int, int],
    feature: Array,
    corners: Array,
    gains: Array,
    values: Array,
    blocks: Array,
    step: int,
) -> None:
    """Fill `values` for the windows whose top left `corners` are flat indices in a plane of the sums.

    `step` is 1 or 2 if they follow each other at that distance, which is faster, and else 0.
    """
    kind, stride = feature[0], shape[2]
    origin = feature[1] * shape[1] * stride
    if kind == PATTERN:
        _patterns(flat, origin + feature[2] * stride + feature[3], stride, feature, corners, values, blocks)
        return
    # A tilted rectangle's sides run down to the left and down to the right.
    down, across = (stride - 1, stride + 1) if kind == TILTED else (stride, 1)
    for slot in range(len(corners)):
        values[slot] = 0
    for at in range(2, FEATURE_LENGTH, 5):
        if feature[at + 4]:
            start = origin + feature[at] * stride + feature[at + 1]
            _add(
                flat,
                start,
                feature[at + 2] * down,
                feature[at + 3] * across,
                feature[at + 4],
                corners,
                values,
                step,
            )
    if kind != CHANNEL:
        for slot in range(len(corners)):
            values[slot] *= gains[slot]


@njit(cache=True, nogil=True, inline="always")
def _add(
    flat: Array, start: int, down: int, across: int, weight: int, corners: Array, values: Array, step: int
) -> None:
    start += corners[0] if step else 0
    a, b, c, d = flat[start:], flat[start + across :], flat[start + down :], flat[start + down + across :]
    # With a constant step the compiler reads many windows at once.
    if step == 1:
        for slot in range(len(corners)):
            values[slot] += np.float32(weight) * _sum(a, b, c, d, np.uint64(slot))
    elif step == 2:
        for slot in range(len(corners)):
            values[slot] += np.float32(weight) * _sum(a, b, c, d, np.uint64(2 * slot))
    else:
        for slot in range(len(corners)):
            values[slot] += np.float32(weight) * _sum(a, b, c, d, np.uint64(corners[slot]))


@njit(cache=True, nogil=True, inline="always")
def _sum(a: Array, b: Array, c: Array, d: Array, at: np.uint64) -> np.float32:
    """An unsigned index spares numba's check for a negative one."""
    return np.float32(a.dtype.type(a[at] - b[at] - c[at] + d[at]))


@njit(cache=True, nogil=True)
def _patterns(
    flat: Array, start: int, stride: int, feature: Array, corners: Array, values: Array, blocks: Array
) -> None:
    """The modified local binary pattern: a bit for each block that is lighter than the nine blocks' mean."""
    down, across = feature[4] // 3 * stride, feature[5] // 3
    for block in range(9):
        blocks[block, : len(corners)] = 0
        _add(flat, start + block // 3 * down + block % 3 * across, down, across, 1, corners, blocks[block], 0)
    for slot in range(len(corners)):
        total, code = 0.0, 0
        for block in range(9):
            total += blocks[block, slot]
        for block in range(9):
            code = 2 * code + (9 * blocks[block, slot] > total)
        values[slot] = code


@njit(cache=True, nogil=True, error_model="numpy")
def contrast_gains(sums: Array, gray: int, window: tuple[int, int], corners: Array, step: int) -> Array:
    """What normalises each window's Haar features for its variance; 0 for a flat window."""
    _, rows, stride = sums.shape
    flat, area = sums.reshape(-1), (window[0] - 2) * (window[1] - 2)
    start, down, across = gray * rows * stride + stride + 1, (window[0] - 2) * stride, window[1] - 2
    totals, gains = np.zeros(len(corners), np.float32), np.zeros(len(corners), np.float32)
    _add(flat, start, down, across, 1, corners, totals, step)
    _add(flat, start + rows * stride, down, across, area, corners, gains, step)
    least = np.float32((LEAST_DEVIATION * area) ** 2)
    for slot in range(len(corners)):
        spread = gains[slot] - totals[slot] * totals[slot]
        gains[slot] = np.float32(spread > least) / np.sqrt(max(spread, least))
    return gains


@njit(cache=True, nogil=True)
def feature_table(sums: Array, features: Array, corners: Array, gains: Array) -> Array:
    """(features, windows) values."""
    table = np.empty((len(features), len(corners)), np.float32)
    flat, blocks = sums.reshape(-1), np.empty((9, len(corners)), np.float32)
    for which in range(len(features)):
        feature_values(flat, sums.shape, features[which], corners, gains, table[which], blocks, 0)
    return table
