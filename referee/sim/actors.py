"""What moves in a hall: robots, people and the ball."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from numpy.random import Generator
from scipy.spatial.transform import Rotation

from referee.errors import RefereeError
from referee.geometry.records import Point
from referee.sim.booster import load_booster
from referee.sim.human import build_human
from referee.sim.looks import Look, Model, random_clothes
from referee.sim.mesh import PRINT, Finish, Mesh, ellipsoid
from referee.sim.nao import load_nao
from referee.sim.poses import STANDING, Limbs, Pose, crouching, walking
from referee.sim.skeleton import Skeleton

UNIT_BALL = ellipsoid((0, 0, 0), (1, 1, 1), PRINT, sides=28)


class Bodies:
    """The jointed models, each loaded when first drawn. The NAO's is not part of the project."""

    def __init__(self, nao_mesh: Path | None = None) -> None:
        self._nao = load_nao(nao_mesh) if nao_mesh else None

    @property
    def robots(self) -> Sequence[Model]:
        return ("nao", "k1", "t1") if self._nao else ("k1", "t1")

    def skeleton(self, model: Model) -> Skeleton:
        if model != "nao":
            return _bundled(model)
        if self._nao is None:
            raise RefereeError("drawing a NAO needs its mesh, NaoV6H25.rsi3 from B-Human's code release")
        return self._nao


@cache
def _bundled(model: Model) -> Skeleton:
    return build_human() if model == "person" else load_booster(model.upper())


@dataclass(frozen=True, slots=True)
class Figure:
    position: Point  # on the ground under the hips
    heading: float  # radians from +x towards +y
    look: Look
    pose: Pose = STANDING
    lift: float = 0.0  # metres above the ground, when it is carried

    @property
    def finish(self) -> Finish:
        return self.look.finish

    def mesh(self, bodies: Bodies, coarse: bool = False) -> Mesh:
        skeleton = bodies.skeleton(self.look.model)
        body = (skeleton.coarse if coarse else skeleton).posed(self.pose, self.look.scale)
        return body.placed((*self.position, self.lift), self.heading)


class RobotActor(Figure):
    __slots__ = ()


class PersonActor(Figure):
    __slots__ = ()


@dataclass(frozen=True, slots=True)
class BallActor:
    position: Point
    diameter: float
    look: Finish
    turn: tuple[float, float, float] = (0.0, 0.0, 0.0)  # a rotation vector
    smear: Point = (0.0, 0.0)  # metres rolled while the shutter is open
    lift: float = 0.0  # metres between the ground and the ball

    @property
    def finish(self) -> Finish:
        return self.look

    def mesh(self, bodies: Bodies) -> Mesh:
        radius = self.diameter / 2
        vertices = UNIT_BALL.vertices @ Rotation.from_rotvec(self.turn).as_matrix().T * radius
        return replace(UNIT_BALL, vertices=vertices).placed((*self.position, radius + self.lift))


Actor = RobotActor | PersonActor | BallActor


def random_person(position: Point, rng: Generator, seated: bool = False) -> PersonActor:
    """Standing, walking, bending or crouching; or `seated` as on a chair."""
    kind = rng.random()
    if seated:
        pose = Pose(lean=0.1).with_limbs(hip=1.6, knee=rng.uniform(0.9, 1.7), leg_out=0.1)
    elif kind < 0.45:
        pose = Pose().with_limbs(leg_out=rng.uniform(0, 0.12))
    elif kind < 0.75:
        pose = walking(rng.random(), rng.uniform(0.2, 0.42), 0.05)
    elif kind < 0.87:
        pose = crouching(rng.uniform(0.1, 0.5), rng.uniform(0.6, 1.3))
    else:
        pose = crouching(rng.uniform(0.9, 1.25), rng.uniform(0.3, 0.7)).with_limbs(leg_out=0.2)

    def with_arm(side: Limbs) -> Limbs:
        elbow = rng.uniform(1, 2) if rng.random() < 0.35 else rng.uniform(0.1, 0.4)
        return side._replace(shoulder=pose.lean + rng.normal(0, 0.2), elbow=elbow, twist=rng.uniform(0, 1.2))

    pose = pose._replace(left=with_arm(pose.left), right=with_arm(pose.right), head_turn=rng.normal(0, 0.4))
    return PersonActor(position, rng.uniform(-np.pi, np.pi), random_clothes(rng), pose)
