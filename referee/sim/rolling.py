"""A ball that rolls in straight lines and slows on the turf."""

from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial.transform import Rotation

from referee.geometry.records import Colour, Point
from referee.sim.actors import BallActor

FRICTION = 0.6  # metres a second lost each second
SHUTTER = 1 / 100  # seconds


@dataclass(frozen=True, slots=True)
class Roll:
    start: float
    end: float
    ball: BallActor  # as it is at the start
    direction: Point = (1.0, 0.0)
    speed: float = 0.0
    by: Colour | None = None  # None: not a robot's doing

    def distance(self, time: float) -> float:
        seconds = min(max(time, self.start), self.end) - self.start
        return self.speed * seconds - FRICTION * seconds**2 / 2

    def position(self, time: float) -> Point:
        (x, y), distance = self.ball.position, self.distance(time)
        return x + distance * self.direction[0], y + distance * self.direction[1]


class RollingBall:
    """Script it in order of time. A later roll cuts an earlier one short."""

    def __init__(self, ball: BallActor) -> None:
        self.rolls = [Roll(0.0, 0.0, ball)]

    @property
    def rests_from(self) -> float:
        return self.rolls[-1].end

    def roll_to(
        self, target: Point, at: float, by: Colour | None = None, arrival_speed: float = 0.0
    ) -> "RollingBall":
        """Set off at time `at`. With an `arrival_speed` it is stopped dead there, as by a net or a foot."""
        ball = self._interrupt(at)
        way = np.subtract(target, ball.position)
        length = float(np.linalg.norm(way))
        speed = (arrival_speed**2 + 2 * FRICTION * length) ** 0.5
        x, y = (way / (length or 1)).tolist()
        self.rolls.append(Roll(at, at + (speed - arrival_speed) / FRICTION, ball, (x, y), speed, by))
        return self

    def place(self, position: Point, at: float) -> "RollingBall":
        """Put it down somewhere else at once."""
        self.rolls.append(Roll(at, at, replace(self._interrupt(at), position=position)))
        return self

    def at(self, time: float) -> BallActor:
        roll = next((roll for roll in reversed(self.rolls) if roll.start <= time), self.rolls[0])
        (x, y), angle = roll.direction, 2 * roll.distance(time) / roll.ball.diameter
        turn = Rotation.from_rotvec((-y * angle, x * angle, 0)) * Rotation.from_rotvec(roll.ball.turn)
        smear = roll.distance(time + SHUTTER / 2) - roll.distance(time - SHUTTER / 2)
        return replace(
            roll.ball,
            position=roll.position(time),
            turn=tuple(turn.as_rotvec()),
            smear=(smear * x, smear * y),
        )

    def _interrupt(self, time: float) -> BallActor:
        last = self.rolls[-1]
        if time < last.start:
            raise ValueError(f"the ball is already scripted up to {last.start:.2f} s, after {time:.2f} s")
        self.rolls[-1] = replace(last, end=min(last.end, time))
        return self.at(time)
