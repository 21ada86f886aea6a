"""A flight in space from one camera's sightings: gravity and the place of the kick give the distance."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import least_squares

from referee.geometry.camera import Camera
from referee.geometry.records import GRAVITY, Array

MISFIT = 2.0  # the mean square of the errors, in their spreads, up to which a course explains the sightings
NO_ROLL = 16.0  # the sum of squares by which rolling must explain them worse
DRAG = (0.02, 0.03)  # mean and spread, 1/m: a football has 0.025, and the SPL's foam ball 0.05
LONGEST_UNSEEN = 0.3  # seconds between a kick and the first sighting
SPEEDS = (2.0, 14.0)  # m/s; a swinging arm is slower
UNTRACED = 8  # sightings that it takes, where the ball was not seen to be kicked
SIZE_SLACK = 2.0  # the factor by which a blur may seem larger or smaller than the ball
LOOSE = 0.2  # ball radii; a launch that is less sure excuses a first guess its misfit
MOST_STEPS = 12  # a flight needs a few, and what is none would hold up the frame
UP = np.array([0, 0, 1.0])


class Launch(NamedTuple):
    """From where the ball may have left the ground."""

    place: Array
    spread: float  # metres
    earliest: float
    is_known: bool  # the ball was seen there, and not merely a robot


class Parabola(NamedTuple):
    launch: Launch
    parameters: Array  # when and where it left the ground, the velocity then, and the drag
    covariance: Array


def states(parameters: Array, time: Array | float, radius: float) -> Array:
    """(..., 6): the place of its middle and its velocity. The drag is small, so it acts as a linear one."""
    start, x, y, *velocity, drag = np.moveaxis(parameters, -1, 0)[..., None]
    place, speed = np.concatenate([x, y, 0 * x + radius], -1), np.concatenate(velocity, -1)
    age = np.asarray(time)[..., None] - start
    loss = drag * np.linalg.norm(speed, axis=-1, keepdims=True) * age
    way, fall = age * (1 - loss / 2), GRAVITY * age * UP
    return np.concatenate(
        [place + speed * way - fall * age / 2 * (1 - loss / 3), speed * (1 - loss) - fall * (1 - loss / 2)],
        -1,
    )


def fit_parabola(
    camera: Camera, radius: float, sightings: Array, launches: Sequence[Launch]
) -> Parabola | None:
    """None unless only a flight explains the sightings.

    Those are rows of a time, a pixel's x and y, a breadth in pixels, and a spread in ball diameters.
    """
    times, rays = sightings[:, 0], camera.rays(sightings[:, 1:3])
    eye, allowed = np.array(camera.position), MISFIT * 2 * len(times)
    # These take an offset to its part beside each ray, in that sighting's spreads.
    across = (np.eye(3) - rays[:, :, None] * rays[:, None]) / (2 * radius * sightings[:, 4, None, None])
    rolling = _rolling_misfit(camera, radius, sightings, across)
    if rolling < NO_ROLL or (guess := _first_guess(eye, radius, times, across, launches)) is None:
        return None
    misfit, launch, start = guess
    if misfit > 20 * allowed:
        return None

    def misses(parameters: Array) -> Array:
        places = states(parameters[..., None, :], times, radius)[..., :3, None]
        beside = (across @ (places - eye[:, None])).reshape(*parameters.shape[:-1], -1)
        strayed = (parameters[..., 1:3] - launch.place) / launch.spread
        return np.concatenate([beside, strayed, (parameters[..., 6:] - DRAG[0]) / DRAG[1]], -1)

    def slopes(parameters: Array) -> Array:
        """All seven in one pass."""
        rows = misses(parameters + np.vstack([np.zeros(7), 1e-6 * np.eye(7)]))
        return (rows[1:] - rows[0]).T / 1e-6

    fit = least_squares(misses, start, slopes, method="lm", max_nfev=MOST_STEPS)
    middles = states(fit.x, times, radius)[:, :3]
    breadths = np.linalg.norm(camera.to_pixels(middles + 2 * radius * UP) - camera.to_pixels(middles), axis=1)
    if (
        2 * fit.cost > min(allowed, rolling - NO_ROLL)
        or not max(launch.earliest, times[0] - LONGEST_UNSEEN) - 0.1 < fit.x[0] < times[1]
        or not SPEEDS[0] < np.linalg.norm(fit.x[3:6]) < SPEEDS[1]
        or (not launch.is_known and len(times) < UNTRACED)
        or middles[:, 2].max() < 2.5 * radius
        or middles[:, 2].min() < 0
        or not abs(np.log(np.median(sightings[:, 3] / breadths))) < np.log(SIZE_SLACK)
    ):
        return None
    return Parabola(launch, fit.x, np.linalg.pinv(fit.jac.T @ fit.jac) * max(fit.cost / len(times), 1))


def _rolling_misfit(camera: Camera, radius: float, sightings: Array, across: Array) -> float:
    """The sum of squares that an even roll leaves."""
    places = camera.to_field(sightings[:, 1:3], radius)
    if np.isnan(places).any():
        return np.inf
    times = sightings[:, :1] - sightings[0, 0]
    velocity, start = np.polyfit(times[:, 0], places, 1)
    return float(((across[:, :, :2] @ (start + times * velocity - places)[:, :, None]) ** 2).sum())


def _first_guess(
    eye: Array, radius: float, times: Array, across: Array, launches: Sequence[Launch]
) -> tuple[float, Launch, Array] | None:
    """Given when and where it left the ground, the velocity is a linear fit."""
    guesses = []
    for launch in launches:
        starts = np.linspace(max(launch.earliest, times[0] - LONGEST_UNSEEN), times[0], 16)
        if starts[0] > starts[-1]:
            continue
        ages = (times - starts[:, None])[..., None]
        known = (np.append(launch.place, radius) - eye - GRAVITY * ages**2 / 2 * UP)[..., None]
        slopes = ages[..., None] * across
        velocities = -np.linalg.pinv((slopes @ slopes).sum(1)) @ (slopes @ across @ known).sum(1)
        misfits = ((across @ known + slopes @ velocities[:, None]) ** 2).sum(axis=(1, 2, 3))
        best = int(misfits.argmin())
        parameters = np.r_[starts[best], launch.place, velocities[best, :, 0], DRAG[0]]
        guesses.append((float(misfits[best]) * min(LOOSE * radius / launch.spread, 1), launch, parameters))
    return min(guesses, key=lambda guess: guess[0], default=None)
