"""Measuring a goal's posts and crossbar by their two edges, whatever is behind them."""

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.calibration.lines import View, interpolate

# Each bar's ends among the corners (the near and far feet, then tops), and the axis across it.
BARS = (([0, 2], 1), ([1, 3], 1), ([2, 3], 2))
STEP = 0.001  # goal widths, as are the next two
THICKNESS, SHIFT = (0.02, 0.085), 0.025
FAINTEST = 0.15  # gray levels a step


def sharpened(view: View, camera: Camera, corners: Array) -> tuple[Array, float | None]:
    """A goal's (4, 3) corners moved into the middles of its bars, and the bars' thickness if they show."""
    step, moved, widths = STEP * np.ptp(corners[:, 1]), corners.copy(), []
    reach = round((SHIFT + THICKNESS[1]) / STEP)
    shifts = np.arange(-round(SHIFT / STEP), round(SHIFT / STEP) + 1)[:, None]
    halves = np.arange(*np.rint(np.divide(THICKNESS, 2 * STEP)), dtype=int)
    for ends, axis in BARS:
        along = np.linspace(corners[ends[0]], corners[ends[1]], 60)[4:-4]
        across = np.outer(np.arange(-reach, reach + 1) * step, np.eye(3)[axis])
        profiles = interpolate(view.whiteness, np.nan_to_num(camera.to_pixels(along[:, None] + across)))
        slopes = np.gradient(profiles, axis=1)
        rising, falling = (slopes[:, reach + shifts + side * halves] for side in (-1, 1))
        # Bright between its edges counts most. A person or a net covers only a part of a bar's length.
        both = np.sqrt(np.abs(rising * falling)) * np.where((rising > 0) & (falling < 0), 1, 0.4)
        strength = both.mean(axis=0)
        shift, half = np.unravel_index(strength.argmax(), strength.shape)
        if strength.max() > FAINTEST:
            moved[ends, axis] += shifts[shift, 0] * step
            widths.append(2 * halves[half] * step)
    return moved, float(np.median(widths)) if len(widths) == len(BARS) else None
