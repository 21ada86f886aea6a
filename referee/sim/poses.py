"""Postures, in angles that mean the same on every robot and on people. Radians; 0 is straight and upright."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator


class Limbs(NamedTuple):
    """One side's arm and leg."""

    shoulder: float = 0.0  # the arm raised forwards
    arm_out: float = 0.15
    twist: float = 0.0  # the forearm turned towards the body
    elbow: float = 0.2
    hip: float = 0.0  # the thigh raised forwards
    leg_out: float = 0.0
    knee: float = 0.0
    ankle: float = 0.0  # the toes raised


class Pose(NamedTuple):
    left: Limbs = Limbs()
    right: Limbs = Limbs()
    lean: float = 0.0  # the whole body forwards
    roll: float = 0.0  # and to its right
    head_turn: float = 0.0  # to the left
    head_down: float = 0.0

    def angles(self) -> dict[str, float]:
        """The joints by name, as in "left knee"."""
        sides = {"left": self.left, "right": self.right}
        limbs = {f"{side} {name}": angle for side in sides for name, angle in sides[side]._asdict().items()}
        return limbs | {"head_turn": self.head_turn, "head_down": self.head_down}

    def with_limbs(self, **angles: float) -> "Pose":
        """The same angles set on both sides."""
        return self._replace(left=self.left._replace(**angles), right=self.right._replace(**angles))

    @property
    def is_down(self) -> bool:
        """Lying, on all fours, or sitting with the legs stretched out."""
        return max(abs(self.lean), abs(self.roll)) > 0.6 or self.left.hip - self.left.knee > 0.75

    def mirrored(self) -> "Pose":
        return self._replace(left=self.right, right=self.left, roll=-self.roll, head_turn=-self.head_turn)


def blend(start: Pose, end: Pose, share: float) -> Pose:
    def between(first: Sequence[float], last: Sequence[float]) -> list[float]:
        return [a + share * (b - a) for a, b in zip(first, last, strict=True)]

    left, right = Limbs(*between(start.left, end.left)), Limbs(*between(start.right, end.right))
    return Pose(left, right, *between(start[2:], end[2:]))


def crouching(bend: float, lean: float = 0.0) -> Pose:
    """Feet flat under the body, each knee bent by twice `bend`."""
    return Pose(lean=lean).with_limbs(hip=bend + lean, knee=2 * bend, ankle=bend)


STANDING = crouching(0.25)
LYING = Pose(lean=1.52, head_down=-0.4).with_limbs(arm_out=0.3, elbow=0, hip=0.1, knee=0.25, ankle=-0.7)
LYING_ON_BACK = Pose(lean=-1.55, head_down=0.3).with_limbs(arm_out=0.4, hip=0.22, knee=0.28)
LYING_ON_SIDE = Pose(Limbs(0.4, hip=0.4, knee=0.6), Limbs(1.0, 0.0, hip=0.2, knee=0.4), roll=1.47)
SITTING = Pose(lean=-0.3).with_limbs(shoulder=-0.7, arm_out=0.7, elbow=0.5, hip=1.5, leg_out=0.25, knee=0.3)
STRADDLING = SITTING._replace(lean=-0.1).with_limbs(hip=1.45, leg_out=0.75, knee=0.1)
DIVING = Pose(Limbs(2.9, 0.1, hip=0.2, knee=0.3), Limbs(2.9, 0.0, hip=0.1, knee=0.2), roll=1.47)
REACHING = LYING.with_limbs(shoulder=2.9, arm_out=0.2)
ON_ALL_FOURS = Pose(lean=1.35).with_limbs(shoulder=1.3, hip=1.7, knee=2.0, ankle=0.4)
SQUATTING = crouching(1.0, lean=0.35).with_limbs(shoulder=0.6, elbow=0.6)
KEEPING = crouching(0.9, lean=0.15).with_limbs(arm_out=0.6, leg_out=0.35, shoulder=0.3)


def walking(phase: float, stride: float = 0.25, bend: float = 0.35) -> Pose:
    """`phase` runs from 0 to 1 over two steps; `stride` is how far a leg swings."""
    sides = []
    for angle in 2 * np.pi * (phase + np.array([0, 0.5])):
        swing, knee = stride * np.sin(angle), bend + 0.25 * max(0.0, np.cos(angle))
        sides.append(Limbs(-swing, elbow=0.4, hip=knee + swing, knee=2 * knee, ankle=knee - swing))
    return Pose(sides[0], sides[1], lean=0.04, roll=0.04 * np.cos(2 * np.pi * phase), head_down=0.15)


def kicking(swing: float) -> Pose:
    """The right leg from drawn back (-1) to stretched forwards (1)."""
    leg = Limbs(-0.4 * swing, 0.3, hip=0.35 + 0.55 * swing, knee=0.85 - 0.55 * swing, ankle=0.1)
    stance = STANDING.left._replace(shoulder=0.4 * swing, arm_out=0.3)
    return Pose(stance, leg, roll=-0.08, head_down=0.35)


def random_pose(rng: Generator, fallen: bool = False) -> Pose:
    pose = _random_fall(rng) if fallen else _random_upright(rng)
    # On the ground limbs spread sideways; one that pointed down would prop the whole body up in the air.
    spread = Limbs(0.07, 0.4, 0.2, 0.1, 0.05, 0.1, 0.1, 0.15) if fallen else Limbs(*[0.1] * 4, *[0.025] * 4)
    if abs(pose.roll) > 1:
        spread = Limbs(0.5, 0.03, 0.05, 0.4, 0.3, 0.02, 0.3, 0.15)
    left, right = (Limbs(*rng.normal(side, spread)) for side in (pose.left, pose.right))
    left, right = (side._replace(arm_out=abs(side.arm_out)) for side in (left, right))
    lean, roll = rng.normal((pose.lean, pose.roll), 0.03)
    pose = Pose(left, right, lean, roll, np.clip(rng.normal(0, 0.55), -1.4, 1.4), rng.uniform(-0.15, 0.45))
    return pose.mirrored() if rng.random() < 0.5 else pose


def _random_upright(rng: Generator) -> Pose:
    kind = rng.random()
    if kind < 0.05:
        return blend(STANDING, KEEPING, rng.uniform(0.5, 1.1))
    if kind < 0.09:
        return crouching(rng.uniform(0.6, 1.05), rng.uniform(0, 0.2)).with_limbs(shoulder=0.4, elbow=0.9)
    if kind < 0.16:
        return kicking(rng.uniform(-1, 1))
    if kind < 0.42:
        pose = crouching(rng.uniform(0, 0.5), rng.uniform(0, 0.08))
    else:
        pose = walking(rng.random(), rng.uniform(0.05, 0.3), rng.uniform(0.25, 0.5))
    arms = rng.random()
    if arms < 0.25:  # behind the back, where they catch on no one
        return pose.with_limbs(shoulder=-0.5, arm_out=0.1, twist=1.7, elbow=rng.uniform(0.6, 1.4))
    if arms < 0.45:
        return pose.with_limbs(elbow=rng.uniform(0.6, 1.5), twist=rng.uniform(0, 0.6))
    return pose


def _random_fall(rng: Generator) -> Pose:
    stages = [
        (LYING, LYING),
        (LYING_ON_BACK, LYING_ON_BACK),
        (LYING_ON_SIDE, LYING_ON_SIDE),
        (LYING_ON_BACK, SITTING),
        (SITTING, STRADDLING),
        (LYING, ON_ALL_FOURS),
        (DIVING, DIVING),
        (REACHING, REACHING),
    ]
    start, end = stages[rng.choice(len(stages), p=[0.19, 0.22, 0.12, 0.1, 0.12, 0.11, 0.08, 0.06])]
    return blend(start, end, rng.random())
