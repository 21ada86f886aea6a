"""A scripted passage of play, and the truth about it."""

from collections.abc import Sequence
from dataclasses import dataclass

from scipy.optimize import brentq

from referee.geometry.field import Field
from referee.geometry.records import CallKind, Colour, Point, Side, Sides, opposite
from referee.sim.actors import Actor
from referee.sim.player import Player
from referee.sim.rolling import Roll, RollingBall


@dataclass(frozen=True, slots=True)
class Event:
    """The whole ball has crossed the whole line."""

    time: float
    kind: CallKind
    team: Colour | None  # that scores or gets the ball
    position: Point  # of the ball's centre


@dataclass(frozen=True, slots=True)
class Play:
    """A script for `film`."""

    field: Field
    sides: Sides
    ball: RollingBall
    players: Sequence[Player] = ()

    def __call__(self, time: float) -> list[Actor]:
        return [self.ball.at(time), *(player.at(time) for player in self.players)]

    def events(self) -> list[Event]:
        """The calls of a faultless referee. Only robots count for the last touch."""
        events, last_touch = [], None
        for roll in self.ball.rolls:
            last_touch = self.sides.side_of(roll.by) or last_touch
            if self._overshoot(roll.start, roll) <= 0 < self._overshoot(roll.end, roll):
                time = brentq(self._overshoot, roll.start, roll.end, args=(roll,))
                position = roll.position(time)
                scores = abs(position[1]) < self.field.goal.inner_width / 2
                events.append(crossing(self.field, self.sides, time, position, last_touch, scores))
        return events

    def _overshoot(self, time: float, roll: Roll) -> float:
        beyond = max(_beyond_lines(self.field, roll.position(time)))
        return beyond - (self.field.line_width + roll.ball.diameter) / 2


def crossing(
    field: Field, sides: Sides, time: float, position: Point, last_touch: Side | None, scores: bool
) -> Event:
    """What follows when the ball leaves the field at `position`."""
    beyond_goal_line, beyond_touchline = _beyond_lines(field, position)
    if beyond_touchline > beyond_goal_line:
        return Event(time, "kick_in", sides.team(opposite(last_touch)) if last_touch else None, position)
    end: Side = "left" if position[0] < 0 else "right"
    if scores:
        return Event(time, "goal", sides.team(opposite(end)), position)
    if last_touch == end:
        return Event(time, "corner_kick", sides.team(opposite(end)), position)
    return Event(time, "goal_kick", sides.team(end), position)


def _beyond_lines(field: Field, position: Point) -> Point:
    return abs(position[0]) - field.half_length, abs(position[1]) - field.half_width
