"""Distance walked, free of tracking jitter."""

from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d, uniform_filter1d

from referee.geometry.records import Array
from referee.stats.robots import Robots
from referee.stats.timeline import runs

# Ticks of smoothing, and the most by which a straight leg may miss the track, in multiples of its noise.
COARSE, FINE = (2.5, 2.5), (1.0, 2.0)
LEAST_NOISE = 0.01  # metres
STRIDE, STRIDE_NOISES = 0.2, 6.0  # what a robot must cover to be walking: in metres, and times the noise
AROUND = 9  # ticks before and after such a stride
STANDING, SPREAD_NOISES = 200, 3.5  # ticks in which a robot's places must also spread by that much noise
# A robot goes at its top pace for a tenth of its walk or more. Faster is a track that catches up with it.
TOP_PACE, CREEPING = 0.9, 0.005  # a quantile; metres a tick
NOISE_TICKS, LONGEST_LEG = 3, 600


def strides(robots: Robots) -> Array:
    """For each row, in metres. Lying, being carried and being out of sight add nothing."""
    walked = np.zeros(len(robots.place))
    for start, stop in runs(~robots.fallen & ~robots.handled, robots.piece):
        if stop - start > 2 * NOISE_TICKS:
            walked[start:stop] = _along(robots.place[start:stop])
    return walked


def _along(places: Array) -> Array:
    """A coarse look tells when it walks, which jitter cannot feign. A fine one then measures the way."""
    lag = NOISE_TICKS
    noise = max(
        np.median(np.abs(places[2 * lag :] - 2 * places[lag:-lag] + places[: -2 * lag])) / 2, LEAST_NOISE
    )
    corners, ends = _legs(places, COARSE[0], COARSE[1] * noise)
    walks, anchor, stride = np.zeros(len(places), bool), ends[0], max(STRIDE, STRIDE_NOISES * noise)
    for (before, corner), end in zip(pairwise(corners), ends[1:], strict=True):
        if abs(end - anchor) >= stride:
            walks[max(before - AROUND, 0) : corner + AROUND], anchor = True, end
    around = uniform_filter1d(np.stack([places, np.abs(places) ** 2]), STANDING, mode="reflect")
    walks &= around[1].real - np.abs(around[0]) ** 2 > (SPREAD_NOISES * noise) ** 2
    path = np.interp(np.arange(len(places)), *_legs(places, FINE[0], FINE[1] * noise))
    steps = np.abs(np.diff(path, prepend=path[0])) * walks
    moving = steps[steps > CREEPING]
    return np.minimum(steps, np.quantile(moving, TOP_PACE)) if len(moving) else steps


def _legs(places: Array, smoothing: float, tolerance: float) -> tuple[Array, Array]:
    """The ticks and places at which straight, even legs meet: Douglas and Peucker's method, in time."""
    places, ticks = gaussian_filter1d(places, smoothing, mode="nearest"), np.arange(len(places))
    corners = np.union1d(ticks[::LONGEST_LEG], ticks[-1:])
    for _ in range(40):
        misses = np.abs(places - np.interp(ticks, corners, places[corners]))
        worst = np.repeat(np.maximum.reduceat(misses, corners), np.diff(corners, append=len(places)))
        if not len(more := np.flatnonzero((misses == worst) & (misses > tolerance))):
            break
        corners = np.union1d(corners, more)
    return corners, places[corners]
