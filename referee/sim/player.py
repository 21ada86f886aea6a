"""A robot or a person that walks, kicks and falls to order."""

import math
from bisect import bisect
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from referee.geometry.records import Point
from referee.sim.actors import PersonActor, RobotActor
from referee.sim.human import HEIGHT
from referee.sim.looks import Model
from referee.sim.poses import LYING, ON_ALL_FOURS, SQUATTING, Pose, blend, kicking, walking
from referee.sim.rolling import RollingBall


class Build(NamedTuple):
    height: float
    speed: float  # of its usual walk
    cadence: float  # pairs of steps a second
    bend: float  # of its knees as it walks


BUILDS: dict[Model, Build] = {
    "nao": Build(0.57, 0.28, 2.0, 0.4),
    "k1": Build(0.93, 0.7, 1.7, 0.25),
    "t1": Build(1.17, 0.8, 1.5, 0.25),
    "person": Build(HEIGHT, 1.1, 0.9, 0.05),
}
TURN_RATE = 3.0  # radians a second
SETTLING = 0.2  # seconds from standing to full stride, and back
BACKSWING, STRIKE, RECOVERY = 0.25, 0.1, 0.35  # seconds of a kick


class Key(NamedTuple):
    """The state at one time; between keys everything changes evenly."""

    time: float
    position: Point
    heading: float
    pose: Pose
    gait: float = 0.0  # 1 in full stride


class Player:
    """Orders are carried out one after another from time 0, and each returns the player."""

    def __init__(self, actor: RobotActor | PersonActor) -> None:
        self.actor, self._build = actor, BUILDS[actor.look.model]
        self.falls: list[tuple[float, float]] = []  # from hitting the ground to being on its feet
        self._keys = [Key(0.0, actor.position, actor.heading, actor.pose)]

    @property
    def time(self) -> float:
        """When the last order is finished."""
        return self._keys[-1].time

    def wait_until(self, time: float) -> Self:
        self._keys.append(self._keys[-1]._replace(time=max(time, self.time)))
        return self

    def take_pose(self, pose: Pose, seconds: float = 0.5) -> Self:
        self._keys.append(self._keys[-1]._replace(time=self.time + seconds, pose=pose))
        return self

    def walk_to(self, *points: Point, facing: Point | None = None, speed: float | None = None) -> Self:
        """Through each point in turn, ending up turned towards `facing`. With no points, turn on the spot."""
        self._keys.append(self._keys[-1]._replace(time=self.time + SETTLING, pose=self.actor.pose, gait=1))
        for point in points:
            self._stride(point, speed or self._build.speed)
        if facing is not None:
            last, turn = self._keys[-1], self._turn_towards(facing)
            self._keys.append(
                last._replace(time=last.time + abs(turn) / TURN_RATE, heading=last.heading + turn)
            )
        self._keys.append(self._keys[-1]._replace(time=self.time + SETTLING, gait=0))
        return self

    def kick(self, ball: RollingBall, to: Point, not_before: float = 0.0, arrival_speed: float = 0.0) -> Self:
        """Walk behind the place where the ball comes to rest, wait for it, and kick it as far as `to`."""
        resting = ball.at(ball.rests_from)
        place, way = np.array(resting.position), np.subtract(to, resting.position)
        ahead = way / np.linalg.norm(way)
        left, height = np.array([-ahead[1], ahead[0]]), self._build.height
        reach = 0.2 * height + resting.diameter / 2
        route = [place - reach * ahead + 0.09 * height * left]
        offset = np.subtract(self._keys[-1].position, place)
        if offset @ ahead > 0:  # go round the ball, not through it
            route.insert(0, place + math.copysign(1.4 * reach, offset @ left) * left - reach / 2 * ahead)
        self.walk_to(*map(tuple, route), facing=to)
        self.wait_until(max(not_before, ball.rests_from) - BACKSWING - STRIKE)
        self.take_pose(kicking(-1), BACKSWING).take_pose(kicking(0.4), STRIKE)
        ball.roll_to(to, self.time, self.actor.look.jersey, arrival_speed)
        return self.take_pose(kicking(1), STRIKE).take_pose(self.actor.pose, RECOVERY)

    def fall(self, lying_for: float = 3.0) -> Self:
        """Topple forwards, lie still, and get up again."""
        upright = self._keys[-1]
        way = self._build.height * np.array([math.cos(upright.heading), math.sin(upright.heading)])
        for seconds, share in ((0.4, 0.25), (0.35, 1.0)):
            position = tuple(upright.position + 0.4 * share * way)
            self._keys.append(
                Key(self.time + seconds, position, upright.heading, blend(upright.pose, LYING, share))
            )
        down = self.time
        self.wait_until(down + lying_for).take_pose(ON_ALL_FOURS, 0.9).take_pose(SQUATTING, 0.7)
        self.falls.append((down, self.time))
        return self.take_pose(self.actor.pose, 0.7)

    def is_fallen(self, time: float) -> bool:
        return any(down <= time < up for down, up in self.falls)

    def at(self, time: float) -> RobotActor | PersonActor:
        index = bisect(self._keys, time, key=lambda key: key.time)
        before, after = self._keys[max(index - 1, 0)], self._keys[min(index, len(self._keys) - 1)]
        share = (time - before.time) / (after.time - before.time) if after.time > before.time else 0.0
        start, end = (np.array([*key.position, key.heading, key.gait]) for key in (before, after))
        x, y, heading, gait = (start + share * (end - start)).tolist()
        out_of_step = sum(self.actor.position)  # so that no two players march together
        stride = walking(time * self._build.cadence + out_of_step, bend=self._build.bend)
        pose = blend(blend(before.pose, after.pose, share), stride, gait)
        return replace(self.actor, position=(x, y), heading=heading, pose=pose)

    def _stride(self, target: Point, speed: float) -> None:
        """Turn towards the target while setting off for it."""
        last, turn = self._keys[-1], self._turn_towards(target)
        turning, way = abs(turn) / TURN_RATE, np.subtract(target, last.position)
        seconds = max(turning, float(np.linalg.norm(way)) / speed)
        for elapsed in (turning, seconds) if way.any() else ():
            position = tuple(last.position + way * elapsed / seconds)
            self._keys.append(Key(last.time + elapsed, position, last.heading + turn, last.pose, 1))

    def _turn_towards(self, point: Point) -> float:
        last = self._keys[-1]
        x, y = np.subtract(point, last.position)
        return math.remainder(math.atan2(y, x) - last.heading, math.tau)
