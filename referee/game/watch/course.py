"""The moments at which the ball's course changed by more than rolling explains."""

from typing import NamedTuple

import numpy as np

from referee.geometry.records import Array, Point

STRONGEST_FRICTION = 1.0  # m/s^2
# The seconds over which a velocity is fitted, and the least change that counts: for kicks, and for nudges.
SCALES = ((0.3, 0.25), (0.7, 0.12))
SIGNIFICANT = 4.0  # standard errors
HIDING_SECONDS = 2.0  # for which a ball may roll on behind its kicker
FEWEST = 3  # sightings for a fit


class Kink(NamedTuple):
    time: float
    unseen: tuple[float, float]  # the sightings before and after it
    ends: tuple[Point, Point]  # where those were
    place: Point
    push: Point  # the change of velocity
    speed_before: float
    speed: float
    strength: float  # in multiples of the least that counts
    has_emerged: bool = (
        False  # the ball was first seen rolling, and `ends` span the way that it may have come
    )


class _Fits(NamedTuple):
    times: Array
    places: Array
    velocities: Array
    variances: Array  # of a velocity, for sightings of variance 1


def jitter(places: Array) -> float:
    """The standard deviation of a sighting, from second differences, of which rolling leaves almost none."""
    return float(np.median(np.abs(np.diff(places, 2, axis=0)), axis=0).max() / (0.6745 * np.sqrt(6)))


def kinks(times: Array, places: Array) -> list[Kink]:
    """In order of time."""
    if len(times) < 2 * FEWEST:
        return []
    noise = jitter(places)
    found: list[Kink] = []
    cuts = np.arange(FEWEST, len(times) - FEWEST + 1)
    for seconds, least in SCALES:
        first = np.minimum(np.searchsorted(times, times[cuts - 1] - seconds), cuts - FEWEST)
        last = np.maximum(np.searchsorted(times, times[cuts] + seconds), cuts + FEWEST)
        before, after = _fit(times, places, first, cuts), _fit(times, places, cuts, last)
        elapsed = after.times - before.times
        between = (after.places - before.places) / elapsed[:, None]
        change = np.maximum(
            *(_unexplained(before.velocities, v, elapsed) for v in (after.velocities, between))
        )
        strength = change / np.maximum(
            least, SIGNIFICANT * noise * np.sqrt(before.variances + after.variances)
        )
        for at in sorted(np.flatnonzero(strength > 1), key=lambda at: -strength[at]):
            start, stop = times[cuts[at] - 1], times[cuts[at]]
            if all(start - own.unseen[1] > seconds or own.unseen[0] - stop > seconds for own in found):
                ends = tuple(places[cuts[at] - 1]), tuple(places[cuts[at]])
                found.append(_kink(before, after, int(at), (start, stop), ends, float(strength[at])))
    return sorted(found)


def emergence(times: Array, places: Array) -> list[Kink]:
    """A ball that rolls when it is first seen was played just before, out of sight."""
    seconds, least = SCALES[0]
    if len(times) < FEWEST:
        return []
    count = max(int(np.searchsorted(times, times[0] + seconds)), FEWEST)
    velocity = _fit(times, places, np.array([0]), np.array([count])).velocities[0]
    if (speed := float(np.hypot(*velocity))) < 2 * least:
        return []
    farthest, first = tuple(places[0] - HIDING_SECONDS * velocity), tuple(places[0])
    unseen = times[0] - HIDING_SECONDS, times[0]
    return [Kink(times[0], unseen, (farthest, first), first, tuple(velocity), 0, speed, 2, True)]


def _fit(times: Array, places: Array, first: Array, last: Array) -> _Fits:
    """Straight lines through the sightings from each `first` up to its `last`."""
    t = (times - times[0])[:, None]
    sums = np.cumsum(np.vstack([np.zeros(6), np.hstack([t, t * t, places, t * places])]), axis=0)
    means = (sums[last] - sums[first]) / (last - first)[:, None]
    spread = np.maximum(means[:, 1] - means[:, 0] ** 2, 1e-9)
    velocities = (means[:, 4:] - means[:, :1] * means[:, 2:4]) / spread[:, None]
    return _Fits(times[0] + means[:, 0], means[:, 2:4], velocities, 1 / (spread * (last - first)))


def _unexplained(before: Array, after: Array, seconds: Array) -> Array:
    speed = np.hypot(*before.T) + 1e-9
    course = before / speed[:, None]
    rolled = np.clip((course * after).sum(axis=1), np.maximum(speed - STRONGEST_FRICTION * seconds, 0), speed)
    return np.hypot(*(after - course * rolled[:, None]).T)


def _kink(
    before: _Fits,
    after: _Fits,
    at: int,
    unseen: tuple[float, float],
    ends: tuple[Point, Point],
    strength: float,
) -> Kink:
    """Where the courses before and after come closest."""
    start, push = before.times[at], after.velocities[at] - before.velocities[at]
    apart = after.places[at] - after.velocities[at] * (after.times[at] - start) - before.places[at]
    time = float(np.clip(start - apart @ push / (push @ push + 1e-9), start, after.times[at]))
    # The slower course says more about the place.
    slow = min(before, after, key=lambda fits: float(np.hypot(*fits.velocities[at])))
    x, y = slow.places[at] + slow.velocities[at] * (time - slow.times[at])
    speeds = (float(np.hypot(*fits.velocities[at])) for fits in (before, after))
    return Kink(time, unseen, ends, (x, y), (push[0], push[1]), next(speeds), next(speeds), strength)
