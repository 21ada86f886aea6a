"""The ball's rolls, from the robot that played it to the next that has it, or to a stoppage."""

import cmath
from collections.abc import Collection, Iterator
from typing import NamedTuple

import numpy as np

from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.match.foreign import NONE
from referee.stats.ball import SLOW, Ball
from referee.stats.robots import Robots, beyond_lines
from referee.stats.timeline import TICK, Timeline, runs

KICK = 0.5  # metres that the ball must go; whoever it meets before that has only deflected it
GRAZING_TICKS = 8
AIMING_METRES = 2.0  # over which the course is taken: later a post may turn it
BEHIND, FORWARD = 0.6, 0.3  # weights, against that of being nearer by a whole reach


class Roll(NamedTuple):
    tick: int
    until: int
    kicker: int  # a row in `Robots`
    place: complex
    course: complex  # of length 1
    length: float
    times: Array  # of each sighting on the field, from the start
    gone: Array  # the metres up to each


class Rolls:
    def __init__(self, ball: Ball, robots: Robots, timeline: Timeline, field: Field) -> None:
        self._ball, self._robots, self._timeline, self._field = ball, robots, timeline, field

    def find(self, goals: Collection[int]) -> Iterator[Roll]:
        """Those that a robot meant, and any that ends at one of the ticks of `goals`."""
        ball = self._ball
        is_free = (ball.holder == NONE) & (ball.carried_on(ball.holder) != NONE)
        tap_ins = {tick - 1: tick for tick in goals if tick and ball.holder[tick - 1] != NONE}
        spans = tap_ins | {start - 1: stop for start, stop in runs(is_free).tolist()}
        for tick, until in sorted(spans.items()):
            rest = self._rest_before(tick)
            if rest is None:
                if until in goals or not self._is_rebound(tick):
                    yield self._roll(tick, until, ball.place[tick])
            elif not (until < len(is_free) and ball.touched[until] and self._rest_before(until) == rest):
                roll = self._roll(tick, until, ball.place[rest])
                yield roll._replace(kicker=self._kicker(roll, rest))

    def _roll(self, tick: int, until: int, place: complex) -> Roll:
        ball, times, last = self._ball, self._timeline.times, min(until, len(self._timeline) - 1)
        place = complex(place if cmath.isfinite(place) else self._robots.place[ball.holder[tick]])
        seen = slice(*np.searchsorted(ball.times, (times[tick] + TICK, times[until - 1] + TICK / 2)))
        ways = ball.sightings[seen] - place
        whole = ways[-1] if len(ways) else 0j
        if ball.live[last] and np.isfinite(ball.place[last]):
            whole = ball.place[last] - place
        inside = beyond_lines(self._field, ball.sightings[seen]) < self._field.ball_diameter
        ways, elapsed = ways[inside], ball.times[seen][inside] - times[tick]
        early = ways[np.maximum.accumulate(np.abs(ways)) < AIMING_METRES]
        aim = (early * np.abs(early)).sum() if len(early) and abs(early[-1]) > KICK / 2 else ways.sum()
        course = cmath.rect(1, cmath.phase(aim or whole))
        return Roll(tick, until, int(ball.holder[tick]), place, course, abs(whole), elapsed, np.abs(ways))

    def _rest_before(self, tick: int) -> int | None:
        """When it last lay, if it has only grazed somebody since."""
        ball, first = self._ball, max(tick - GRAZING_TICKS, 0)
        is_near = np.abs(ball.place[first : tick + 1] - ball.place[tick]) < KICK
        lay = np.flatnonzero(is_near & (ball.speed[first : tick + 1] < SLOW))
        return first + int(lay[-1]) if len(lay) else None

    def _kicker(self, roll: Roll, rest: int) -> int:
        """Of those at the ball, the one that stood behind it. Few kick towards their own goal."""
        robots, reach = self._robots, self._ball.reach
        rows = robots.at(rest - 1, rest + 1)
        rows = rows[(np.abs(roll.place - robots.place[rows]) < reach) & ~robots.fallen[rows]]
        if not len(rows):
            return roll.kicker
        ways = roll.place - robots.place[rows]
        facing = np.exp(1j * np.angle(ways))
        forward = self._timeline.forward(rest, robots.team[rows]) * facing.real
        costs = np.abs(ways) / reach - BEHIND * (facing / roll.course).real - FORWARD * forward
        _, groups, counts = np.unique(robots.id[rows], return_inverse=True, return_counts=True)
        return int(rows[(np.bincount(groups, costs) / counts)[groups].argmin()])

    def _is_rebound(self, tick: int) -> bool:
        """A body takes speed from the ball. A foot adds to it, or turns the ball without a loss."""
        places = self._ball.place[max(tick - 4, 0) : tick + 5]
        if len(places) < 9:
            return False
        before, after = (complex(places[at + 3] - places[at]) / (3 * TICK) for at in (0, 5))
        is_turned = abs(after - before) > 0.7 * abs(before) and abs(after) > 0.9 * abs(before)
        return abs(after) < abs(before) + SLOW and not is_turned
