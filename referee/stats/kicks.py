"""Passes, shots and saves: the ball's runs from one robot to the next."""

import cmath
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from referee.game.places import penalty_area
from referee.geometry.field import Field
from referee.geometry.records import Array, Call
from referee.match.foreign import NONE
from referee.stats.ball import SLOW, Ball
from referee.stats.robots import Robots, beyond_lines
from referee.stats.timeline import AWAY, HOME, TICK, Timeline, runs, team_of

KICK = 0.5  # metres that the ball must go
WIDE, SHORT = 1.0, 0.5  # metres by which a shot may miss a post, and fall short of the line
CONE = math.radians(20)  # round a pass's course, in which a team mate stands
USUAL_FRICTION, STEADY_SECONDS = 0.4, 1.2  # m/s^2, until runs of that length have shown the turf's own
AIMING_METRES, PACE_SECONDS = 2.0, 0.6
GRAZING_TICKS = 8
BEHIND, FORWARD = 0.6, 0.3  # weights, against that of being nearer by a whole reach
LET_IN_TICKS = 30  # within which a goal means that the keeper's touch was no save


@dataclass(frozen=True)
class Kick:
    """`kicker`, `receiver` and `keeper` are rows in `Robots`, or NONE."""

    tick: int
    until: int
    kicker: int
    receiver: int
    place: complex
    is_shot: bool = False
    on_target: bool = False
    goal: Call | None = None
    keeper: int = NONE  # who saved it
    is_pass: bool = False
    completed: bool = False


class _Run(NamedTuple):
    tick: int
    until: int
    kicker: int
    times: Array
    ways: Array  # each sighting on the field, from `place`
    place: complex
    length: float


class Kicks:
    def __init__(self, ball: Ball, robots: Robots, timeline: Timeline, field: Field) -> None:
        self._ball, self._robots, self._timeline, self._field = ball, robots, timeline, field
        self._goals = {int(timeline.tick(call.time)): call for call in timeline.calls if call.kind == "goal"}
        self._runs = list(self._find_runs())
        slowing = [
            -2 * np.polyfit(run.times, np.abs(run.ways), 2)[0]
            for run in self._runs
            if len(run.times) > 10 and np.ptp(run.times) > STEADY_SECONDS and self._rolls_throughout(run)
        ]
        self._friction = max(float(np.median([USUAL_FRICTION, *slowing])), USUAL_FRICTION / 4)
        self._kicks = [kick for run in self._runs if (kick := self._judged(run))]

    def __iter__(self) -> Iterator[Kick]:
        return iter(self._kicks)

    def owners(self) -> Array:
        """At each tick, the row of the robot that last kicked the ball or stood at it; or NONE."""
        marks = np.where(self._ball.touched, NONE, self._ball.holder)
        for run in self._runs:
            marks[run.tick] = run.kicker
        return self._ball.carried_on(marks)

    def _find_runs(self) -> Iterator[_Run]:
        ball, times = self._ball, self._timeline.times
        is_free = (ball.holder == NONE) & (ball.carried_on(ball.holder) != NONE)
        # A tap-in leaves its robot only in the net.
        starts = {tick - 1: tick for tick in self._goals if tick and ball.holder[tick - 1] != NONE}
        for tick, until in sorted((starts | {start - 1: stop for start, stop in runs(is_free)}).items()):
            rest = self._rest_before(tick)
            if (
                until < len(times)
                and ball.touched[until]
                and rest is not None
                and self._rest_before(until) == rest
            ):
                continue  # it grazes somebody, and the kick goes on
            place = ball.place[tick if rest is None else rest]
            place = place if np.isfinite(place) else self._robots.place[ball.holder[tick]]
            seen = slice(*np.searchsorted(ball.times, (times[tick] + TICK, times[until - 1] + TICK / 2)))
            inside = beyond_lines(self._field, ball.sightings[seen]) < self._field.ball_diameter
            ways, end = ball.sightings[seen] - place, ball.place[min(until, len(times) - 1)]
            if ball.live[min(until, len(times) - 1)] and np.isfinite(end):
                length = abs(end - place)
            else:
                length = abs(ways[-1]) if len(ways) else 0.0
            elapsed = ball.times[seen][inside] - times[tick]
            run = _Run(
                int(tick), int(until), int(ball.holder[tick]), elapsed, ways[inside], complex(place), length
            )
            if rest is not None:
                yield run._replace(kicker=self._kicker(run, rest))
            elif until in self._goals or not self._is_rebound(tick):
                yield run

    def _rest_before(self, tick: int) -> int | None:
        """When it last lay before this run, if it has only grazed somebody since."""
        ball, first = self._ball, max(tick - GRAZING_TICKS, 0)
        lay = (ball.speed[first : tick + 1] < SLOW) & (
            np.abs(ball.place[first : tick + 1] - ball.place[tick]) < KICK
        )
        return first + int(np.flatnonzero(lay)[-1]) if lay.any() else None

    def _kicker(self, run: _Run, rest: int) -> int:
        """Of those at the ball, the one that stood behind it. Few kick towards their own goal."""
        robots = self._robots
        rows = robots.at(rest - 1, rest + 1)
        ways = run.place - robots.place[rows]
        is_near = (np.abs(ways) < self._ball.reach) & ~robots.fallen[rows]
        if not is_near.any():
            return run.kicker
        rows, ways = rows[is_near], ways[is_near]
        facing = ways / np.maximum(np.abs(ways), 1e-6)
        forward = self._timeline.forward(rest, robots.team[rows]) * facing.real
        costs = (
            np.abs(ways) / self._ball.reach - BEHIND * (facing / self._course(run)).real - FORWARD * forward
        )
        _, groups, counts = np.unique(robots.id[rows], return_inverse=True, return_counts=True)
        return int(rows[(np.bincount(groups, costs) / counts)[groups].argmin()])

    def _is_rebound(self, tick: int) -> bool:
        """A body takes speed from the ball. A foot adds to it, or turns the ball without a loss."""
        places = self._ball.place[max(tick - 4, 0) : tick + 5]
        if len(places) < 9:
            return False
        before, after = (places[3] - places[0]) / (3 * TICK), (places[8] - places[5]) / (3 * TICK)
        is_turned = abs(after - before) > 0.7 * abs(before) and abs(after) > 0.9 * abs(before)
        return bool(abs(after) < abs(before) + SLOW and not is_turned)

    def _rolls_throughout(self, run: _Run) -> bool:
        return run.length > 2 * KICK and not (self._ball.speed[run.tick + 3 : run.until - 3] < 0.15).any()

    def _judged(self, run: _Run) -> Kick | None:
        ball, robots = self._ball, self._robots
        team = robots.team[run.kicker]
        is_over = run.until < len(ball.holder)
        receiver = int(ball.holder[run.until]) if is_over else NONE
        facts = run.tick, run.until, run.kicker, receiver, run.place
        if team not in (HOME, AWAY):
            return None
        if (goal := self._goals.get(run.until)) and team_of(goal) == team:
            return Kick(*facts, is_shot=True, on_target=True, goal=goal)
        if run.length < KICK:
            return None
        course = self._course(run)
        aside = self._miss(run, course, int(self._timeline.forward(run.tick, team)))
        if aside < WIDE:
            saved = aside < 0 and receiver != NONE and self._is_save(receiver, team, run.until)
            return Kick(*facts, is_shot=True, on_target=aside < 0, keeper=receiver if saved else NONE)
        if not is_over or (receiver != NONE and robots.id[receiver] == robots.id[run.kicker]):
            return None
        if receiver != NONE and robots.team[receiver] == team:
            return Kick(*facts, is_pass=True, completed=True)
        rows = robots.at(run.tick)
        mates = robots.place[rows[(robots.team[rows] == team) & (robots.id[rows] != robots.id[run.kicker])]]
        return (
            Kick(*facts, is_pass=True)
            if (np.abs(np.angle((mates - run.place) / course)) < CONE).any()
            else None
        )

    def _course(self, run: _Run) -> complex:
        """Of its first metres: later a post may turn it."""
        early = run.ways[np.maximum.accumulate(np.abs(run.ways)) < AIMING_METRES]
        way = (early * np.abs(early)).sum() if len(early) and abs(early[-1]) > KICK / 2 else run.ways.sum()
        way = way or np.nan_to_num(self._ball.place[min(run.until, len(self._timeline) - 1)] - run.place)
        return cmath.rect(1, cmath.phase(way))

    def _miss(self, run: _Run, course: complex, forward: int) -> float:
        """Metres outside the nearer post, at the goal line. Infinite if it would not have got there."""
        if not forward * course.real > 0:
            return math.inf
        to_line = (self._field.half_length - forward * run.place.real) / (forward * course.real)
        if self._range(run) < to_line - SHORT:
            return math.inf
        return abs((run.place + to_line * course).imag) - self._field.goal.inner_width / 2

    def _range(self, run: _Run) -> float:
        """How far it would have rolled if left alone."""
        last = run.times > run.times[-1] - PACE_SECONDS if len(run.times) else []
        times, gone = run.times[last], np.abs(run.ways[last])
        if len(times) < 3:
            return run.length
        speed = max(np.polyfit(times, gone, 1)[0], 0)
        return max(run.length, gone.mean() + speed**2 / (2 * self._friction))

    def _is_save(self, receiver: int, attackers: int, tick: int) -> bool:
        robots, field = self._robots, self._field
        if robots.team[receiver] != 1 - attackers or any(
            later in self._goals for later in range(tick, tick + LET_IN_TICKS)
        ):
            return False
        goal = self._timeline.forward(tick, attackers) * field.half_length
        rows = robots.at(robots.tick[receiver])
        rows = rows[robots.team[rows] == robots.team[receiver]]
        (depth, width), offset = penalty_area(field), robots.place[receiver] - goal
        is_rearmost = robots.id[rows[np.abs(robots.place[rows] - goal).argmin()]] == robots.id[receiver]
        return bool(is_rearmost and abs(offset.real) < depth + SHORT and abs(offset.imag) < width / 2)
