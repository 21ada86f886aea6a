"""Which of the ball's rolls were passes, shots and saves."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from referee.game.places import penalty_area
from referee.geometry.field import Field
from referee.geometry.records import Array, Call
from referee.match.foreign import NONE
from referee.stats.ball import SLOW, Ball
from referee.stats.robots import Robots
from referee.stats.rolls import KICK, Roll, Rolls
from referee.stats.timeline import AWAY, HOME, Timeline, team_of

WIDE, SHORT = 1.0, 0.5  # metres by which a shot may miss a post, and fall short of the line
CONE = math.radians(20)  # round a pass's course, in which a team mate stands
USUAL_FRICTION, STEADY_SECONDS = 0.4, 1.2  # m/s^2, until rolls of that length have shown the turf's own
PACE_SECONDS = 0.6  # at the end of a roll, over which its last speed is taken
LET_IN_TICKS = 30  # within which a goal means that the keeper's touch was no save


@dataclass(frozen=True)
class Kick:
    """`kicker`, `receiver` and `keeper` are rows in `Robots`, or NONE."""

    tick: int
    until: int
    kicker: int
    receiver: int
    is_shot: bool = False
    on_target: bool = False
    goal: Call | None = None
    keeper: int = NONE  # who saved it
    is_pass: bool = False
    completed: bool = False


class Kicks:
    def __init__(self, ball: Ball, robots: Robots, timeline: Timeline, field: Field) -> None:
        self._ball, self._robots, self._timeline, self._field = ball, robots, timeline, field
        self._goals = {int(timeline.tick(call.time)): call for call in timeline.calls if call.kind == "goal"}
        self._rolls = list(Rolls(ball, robots, timeline, field).find(self._goals))
        slowing = [
            -2 * np.polyfit(roll.times, roll.gone, 2)[0] for roll in self._rolls if self._is_steady(roll)
        ]
        self._friction = max(float(np.median([USUAL_FRICTION, *slowing])), USUAL_FRICTION / 4)
        self._kicks = [kick for roll in self._rolls if (kick := self._judged(roll))]

    def __iter__(self) -> Iterator[Kick]:
        return iter(self._kicks)

    def owners(self) -> Array:
        """At each tick, the row of the robot that last kicked the ball or stood at it; or NONE."""
        marks = np.where(self._ball.touched, NONE, self._ball.holder)
        for roll in self._rolls:
            marks[roll.tick] = roll.kicker
        return self._ball.carried_on(marks)

    def _is_steady(self, roll: Roll) -> bool:
        is_long = len(roll.times) > 10 and np.ptp(roll.times) > STEADY_SECONDS and roll.length > 2 * KICK
        return bool(is_long) and not (self._ball.speed[roll.tick + 3 : roll.until - 3] < SLOW / 2).any()

    def _judged(self, roll: Roll) -> Kick | None:
        robots, team = self._robots, self._robots.team[roll.kicker]
        is_over = roll.until < len(self._timeline)
        receiver = int(self._ball.holder[roll.until]) if is_over else NONE
        kick = Kick(roll.tick, roll.until, roll.kicker, receiver)
        if (goal := self._goals.get(roll.until)) and team_of(goal) == team:
            return replace(kick, is_shot=True, on_target=True, goal=goal)
        if team not in (HOME, AWAY) or roll.length < KICK:
            return None
        if (aside := self._miss(roll, int(self._timeline.forward(roll.tick, team)))) < WIDE:
            saved = aside < 0 and receiver != NONE and self._is_save(receiver, team, roll.until)
            return replace(kick, is_shot=True, on_target=aside < 0, keeper=receiver if saved else NONE)
        if not is_over or (receiver != NONE and robots.id[receiver] == robots.id[roll.kicker]):
            return None
        if receiver != NONE and robots.team[receiver] == team:
            return replace(kick, is_pass=True, completed=True)
        rows = robots.at(roll.tick)
        mates = robots.place[rows[(robots.team[rows] == team) & (robots.id[rows] != robots.id[roll.kicker])]]
        is_aimed = (np.abs(np.angle((mates - roll.place) / roll.course)) < CONE).any()
        return replace(kick, is_pass=True) if is_aimed else None

    def _miss(self, roll: Roll, forward: int) -> float:
        """Metres outside the nearer post, at the goal line. Infinite if it would not have got there."""
        if forward * roll.course.real <= 0:
            return math.inf
        to_line = (self._field.half_length - forward * roll.place.real) / (forward * roll.course.real)
        if self._range(roll) < to_line - SHORT:
            return math.inf
        return abs((roll.place + to_line * roll.course).imag) - self._field.goal.inner_width / 2

    def _range(self, roll: Roll) -> float:
        """How far it would have gone if left alone."""
        last = roll.times > roll.times.max(initial=0) - PACE_SECONDS
        if last.sum() < 3:
            return roll.length
        speed = max(np.polyfit(roll.times[last], roll.gone[last], 1)[0], 0)
        return max(roll.length, roll.gone[last].mean() + speed**2 / (2 * self._friction))

    def _is_save(self, receiver: int, attackers: int, tick: int) -> bool:
        robots, field = self._robots, self._field
        is_let_in = any(later in self._goals for later in range(tick, tick + LET_IN_TICKS))
        if is_let_in or robots.team[receiver] != 1 - attackers:
            return False
        goal = self._timeline.forward(tick, attackers) * field.half_length
        rows = robots.at(robots.tick[receiver])
        rows = rows[robots.team[rows] == robots.team[receiver]]
        (depth, width), offset = penalty_area(field), robots.place[receiver] - goal
        is_rearmost = robots.id[rows[np.abs(robots.place[rows] - goal).argmin()]] == robots.id[receiver]
        return bool(is_rearmost and abs(offset.real) < depth + SHORT and abs(offset.imag) < width / 2)
