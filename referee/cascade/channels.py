"""Colour and gradient channels, summed over cells."""

from typing import NamedTuple

import numpy as np
from numba import njit

from referee.geometry.records import Array

CELL = 2  # pixels along the side of a cell
LIGHTNESS, GROUND_HUE, OTHER_HUE, GRADIENT = range(4)
ORIENTATIONS = 6
CHANNELS = 4 + ORIENTATIONS

_ANGLES = np.arange(ORIENTATIONS) * np.pi / ORIENTATIONS
_COS, _SIN = np.cos(_ANGLES).astype(np.float32), np.sin(_ANGLES).astype(np.float32)


class Levels(NamedTuple):
    """The colours of the ground and of black, and the brightness of white. Inputs are relative to them."""

    y: float
    u: float
    v: float
    white: float
    black: float = 16.0
    black_u: float = 128.0
    black_v: float = 128.0


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def integrate_channels(y: Array, u: Array, v: Array, levels: Levels, sums: Array) -> None:
    """Fill the first planes of (planes, rows + 1, columns + 1) `sums`; `u` and `v` hold one value a cell."""
    rows, columns = u.shape
    sums[:CHANNELS, 0] = 0
    sums[:CHANNELS, :, 0] = 0
    gain = np.float32(1 / (levels.white - levels.y))
    cells = np.empty((CHANNELS, columns), np.float32)
    scratch = np.zeros((3, columns * CELL), np.float32)
    rounded = np.empty(columns, np.int32)
    for row in range(rows):
        _colour_cells(y[row * CELL], y[row * CELL + 1], u[row], v[row], levels, gain, cells)
        cells[GRADIENT:] = 0
        for line in range(row * CELL, (row + 1) * CELL):
            _add_gradients(y[max(line - 1, 0)], y[line], y[min(line + 1, len(y) - 1)], gain, scratch, cells)
        for channel in range(CHANNELS):
            for column in range(columns):
                rounded[column] = np.int32(min(max(cells[channel, column], np.float32(0)), np.float32(255)))
            running = 0
            for column in range(columns):
                running += rounded[column]
                sums[channel, row + 1, column + 1] = sums[channel, row, column + 1] + running


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _colour_cells(
    upper: Array, lower: Array, u: Array, v: Array, levels: Levels, gain: np.float32, cells: Array
) -> None:
    ground_u, ground_v = levels.u - 128, levels.v - 128
    saturation = max(np.hypot(ground_u, ground_v), 4.0)
    along_u, along_v = np.float32(ground_u / saturation), np.float32(ground_v / saturation)
    hue_gain, ground = np.float32(96 / saturation), np.float32(levels.y)
    for column in range(len(u)):
        total = np.float32(
            upper[2 * column] + upper[2 * column + 1] + lower[2 * column] + lower[2 * column + 1]
        )
        cells[LIGHTNESS, column] = np.float32(80) + np.float32(128) * gain * (total / np.float32(4) - ground)
        blue, red = np.float32(u[column]) - np.float32(128), np.float32(v[column]) - np.float32(128)
        cells[GROUND_HUE, column] = np.float32(112) + hue_gain * (blue * along_u + red * along_v)
        cells[OTHER_HUE, column] = np.float32(500) * gain * abs(blue * along_v - red * along_u)


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def _add_gradients(
    above: Array, line: Array, below: Array, gain: np.float32, scratch: Array, cells: Array
) -> None:
    dx, dy, strength = scratch[0], scratch[1], scratch[2]
    for x in range(len(line) - 2):
        across = gain * (np.float32(line[x + 2]) - np.float32(line[x]))
        down = gain * (np.float32(below[x + 1]) - np.float32(above[x + 1]))
        length = np.sqrt(across * across + down * down)
        # Strong edges saturate, so that a faint outline on white still counts beside one on turf.
        squeeze = np.float32(70) / (length + np.float32(0.35))
        dx[x + 1], dy[x + 1], strength[x + 1] = across * squeeze, down * squeeze, length * squeeze
    for column in range(cells.shape[1]):
        cells[GRADIENT, column] += strength[2 * column] + strength[2 * column + 1]
    for orientation in range(ORIENTATIONS):
        cos, sin, out = _COS[orientation], _SIN[orientation], cells[GRADIENT + 1 + orientation]
        for column in range(len(out)):
            total = np.float32(0)
            for x in (2 * column, 2 * column + 1):
                # Full weight along the orientation, none from 37 degrees away: soft bins with no arctangent.
                total += max(abs(dx[x] * cos + dy[x] * sin) - np.float32(0.8) * strength[x], np.float32(0))
            out[column] += np.float32(5) * total
