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
                events.append(self._event(time, roll.position(time), last_touch))
        return events

    def _overshoot(self, time: float, roll: Roll) -> float:
        return max(self._beyond_lines(roll.position(time))) - (self.field.line_width + roll.ball.diameter) / 2

    def _beyond_lines(self, position: Point) -> Point:
        return abs(position[0]) - self.field.half_length, abs(position[1]) - self.field.half_width

    def _event(self, time: float, position: Point, last_touch: Side | None) -> Event:
        beyond_goal_line, beyond_touchline = self._beyond_lines(position)
        if beyond_touchline > beyond_goal_line:
            return Event(
                time, "kick_in", self.sides.team(opposite(last_touch)) if last_touch else None, position
            )
        end: Side = "left" if position[0] < 0 else "right"
        if abs(position[1]) < self.field.goal.inner_width / 2:
            return Event(time, "goal", self.sides.team(opposite(end)), position)
        if last_touch == end:
            return Event(time, "corner_kick", self.sides.team(opposite(end)), position)
        return Event(time, "goal_kick", self.sides.team(end), position)
