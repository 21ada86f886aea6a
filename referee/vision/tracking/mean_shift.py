"""Kernel mean shift on a colour histogram (Comaniciu, Ramesh and Meer 2003).

The kernel is an ellipse with its own two axes, so it leans with the robot, and it is sampled on a fixed grid,
so its cost does not depend on the resolution.
"""

import math

import numpy as np
from numba import njit

from referee.cascade.channels import Levels
from referee.geometry.records import Array
from referee.video.frame import BLACK
from referee.vision.picture import Picture, turf_like

LIGHTNESS_BINS, HUE_BINS = 6, 5
TURF = LIGHTNESS_BINS * HUE_BINS * HUE_BINS  # one more bin, so that shadows and seams change nothing
BINS = TURF + 1
MOST_STEPS = 8
SETTLED = 0.02  # of an axis; half a pixel for a robot that is 50 pixels high


def _grid(inner: float, outer: float, step: float) -> Array:
    """Rows of across, up and Epanechnikov weight."""
    across, up = np.mgrid[-outer : outer : 1.5 * step, -outer:outer:step].reshape(2, -1)
    across, up = across - across.mean(), up - up.mean()
    radius = np.hypot(across, up)
    return np.column_stack([across, up, 1 - (radius / outer) ** 2])[(radius >= inner) & (radius < outer)]


_KERNEL, _SURROUNDINGS = _grid(0, 1, 0.1), _grid(1.15, 1.9, 0.2)


def histogram(picture: Picture, ellipse: Array) -> Array:
    """`ellipse` is three rows of pixels: its centre, the axis across and the axis up."""
    frame = picture.frame
    return _histogram(frame.y, frame.u, frame.v, picture.levels, ellipse, _KERNEL)[0]


def mean_shift(picture: Picture, ellipse: Array, model: Array) -> tuple[Array, Array]:
    """The pixels by which the ellipse must move to look most like `model`, and its histogram there."""
    frame = picture.frame
    return _mean_shift(frame.y, frame.u, frame.v, picture.levels, ellipse, model, _KERNEL, _SURROUNDINGS)


@njit(cache=True, nogil=True, error_model="numpy")
def _mean_shift(
    y: Array, u: Array, v: Array, levels: Levels, start: Array, model: Array, kernel: Array, ring: Array
) -> tuple[Array, Array]:
    ellipse = start.copy()
    around = _histogram(y, u, v, levels, ellipse, ring)[0]
    # Only the model is weighted: weighting both histograms would cancel out (Ning et al. 2012).
    telling = model * (model / (model + 2 * around + 1e-9)) ** 2
    shares, bins = _histogram(y, u, v, levels, ellipse, kernel)
    for _ in range(MOST_STEPS):
        across = up = total = 0.0
        for sample in range(len(kernel)):
            weight = math.sqrt(telling[bins[sample]] / shares[bins[sample]])
            across += weight * kernel[sample, 0]
            up += weight * kernel[sample, 1]
            total += weight
        if total == 0:
            break
        for axis in range(2):
            ellipse[0, axis] += (across * ellipse[1, axis] + up * ellipse[2, axis]) / total
        shares, bins = _histogram(y, u, v, levels, ellipse, kernel)
        if math.hypot(across, up) < SETTLED * total:
            break
    return ellipse[0] - start[0], shares


@njit(cache=True, nogil=True, error_model="numpy")
def _histogram(
    y: Array, u: Array, v: Array, levels: Levels, ellipse: Array, grid: Array
) -> tuple[Array, Array]:
    """The shares of the bins, and each sample's bin."""
    shares, bins = np.zeros(BINS), np.empty(len(grid), np.int64)
    gain = 1 / (levels.white - BLACK)
    for sample in range(len(grid)):
        across, up, weight = grid[sample]
        column = min(
            max(round(ellipse[0, 0] + across * ellipse[1, 0] + up * ellipse[2, 0]), 0), y.shape[1] - 1
        )
        row = min(max(round(ellipse[0, 1] + across * ellipse[1, 1] + up * ellipse[2, 1]), 0), y.shape[0] - 1)
        light, blue, red = y[row, column], u[row // 2, column // 2], v[row // 2, column // 2]
        if turf_like(light, blue, red, levels):
            bins[sample] = TURF
        else:  # gray lies in the middle of a hue bin
            hue = _bin(2.5 + 10 * gain * (blue - 128.0), HUE_BINS) * HUE_BINS
            hue += _bin(2.5 + 10 * gain * (red - 128.0), HUE_BINS)
            bins[sample] = hue * LIGHTNESS_BINS + _bin(5 * gain * (light - BLACK), LIGHTNESS_BINS)
        shares[bins[sample]] += weight
    return shares / shares.sum(), bins


@njit(cache=True, nogil=True)
def _bin(value: float, count: int) -> int:
    return min(max(int(value), 0), count - 1)
