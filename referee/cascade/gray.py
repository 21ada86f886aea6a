"""The integral images of gray pixels. They equal OpenCV's, which take half as long again."""

import numpy as np
from numba import njit

from referee.cascade.lanes import inlined
from referee.geometry.records import Array


@njit(cache=True, nogil=True)
def integrate_gray(gray: Array, tilted: bool, sums: Array) -> None:
    """Fill the first planes of (planes, rows + 1, columns + 1) `sums`: plain, squared, and perhaps tilted."""
    rows, columns = gray.shape
    plain, squared = np.zeros(columns + 1, np.int32), np.zeros(columns + 1, np.int32)  # along one row
    # A tilted sum is a triangle: all that lies left of its right side, less all that lies left of its left.
    right, left = np.zeros(rows + columns + 2, np.int32), np.zeros(rows + columns + 2, np.int32)
    sums[: 2 + tilted, 0] = 0
    for row in range(rows):
        _along(gray[row], plain[1:], squared[1:])
        _add(sums[0, row], plain, sums[0, row + 1])
        _add(sums[1, row], squared, sums[1, row + 1])
        if tilted:
            rising, falling, triangles = right[row:], left[rows - row :], sums[2, row + 1]
            rising[columns], beyond = sums[0, row, columns], falling[1:]
            for column in range(columns):
                beyond[column] += plain[column]
            for column in range(columns + 1):
                rising[column] += plain[column]
                triangles[column] = rising[column] - falling[column]


@inlined
def _along(line: Array, plain: Array, squared: Array) -> None:
    total = squares = np.int64(0)
    for column in range(len(line)):
        value = np.int64(line[column])
        total, squares = total + value, squares + value * value
        plain[column], squared[column] = total, squares


@inlined
def _add(above: Array, own: Array, below: Array) -> None:
    for column in range(len(own)):
        below[column] = above[column] + own[column]
