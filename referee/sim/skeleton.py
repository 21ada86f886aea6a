"""A jointed body: rigid links that a pose turns against one another."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from referee.geometry.records import Array
from referee.sim.mesh import PRINT, Mesh, decimated, joined
from referee.sim.poses import Pose

COARSE_CELLS = 55  # from head to foot


class Part(IntEnum):
    """The paints of a body. Its jersey or shirt is a print."""

    SHELL = PRINT + 1
    TRIM = auto()
    JOINT = auto()
    EAR = auto()
    EYE = auto()
    HEAD = auto()
    UPPER_ARM = auto()
    FOREARM = auto()
    PELVIS = auto()
    THIGH = auto()
    SHIN = auto()
    FOOT = auto()
    SOLE = auto()


@dataclass(frozen=True, slots=True)
class Drive:
    """How a joint follows one of a pose's angles."""

    angle: str = ""
    gain: float = 1.0
    rest: float = 0.0


@dataclass(frozen=True, slots=True, eq=False)
class Link:
    parent: int  # an earlier link; -1 for the torso
    offset: ArrayLike  # of the joint, in the parent's frame: x forwards, y to the left, z up
    axis: ArrayLike
    drive: Drive
    meshes: Sequence[Mesh]


class Skeleton:
    def __init__(self, links: Sequence[Link]) -> None:
        self._links = links
        self._axes = np.array([np.divide(link.axis, np.linalg.norm(link.axis)) for link in links])
        self._mesh = _with_jersey_spots(joined([mesh for link in links for mesh in link.meshes]))
        counts = [sum(len(mesh.vertices) for mesh in link.meshes) for link in links]
        self._vertices = np.split(self._mesh.vertices, np.cumsum(counts)[:-1])
        self._hips = [index for index, link in enumerate(links) if link.drive.angle.endswith("hip")]

    @cached_property
    def coarse(self) -> "Skeleton":
        """For a body that is small in the picture."""
        cell = np.ptp(self.posed(Pose()).vertices[:, 2]) / COARSE_CELLS
        return Skeleton(
            [replace(link, meshes=[decimated(mesh, cell) for mesh in link.meshes]) for link in self._links]
        )

    def posed(self, pose: Pose, scale: float = 1.0) -> Mesh:
        """The body facing +x and resting on the ground, with its hips above the origin."""
        angles = pose.angles()
        turns = [link.drive.rest + link.drive.gain * angles.get(link.drive.angle, 0) for link in self._links]
        frames = Rotation.from_rotvec(self._axes * np.array(turns)[:, None]).as_matrix()
        frames[0] = scale * Rotation.from_euler("yx", (pose.lean, pose.roll)).as_matrix()
        origins = np.zeros((len(frames), 3))
        for index, link in enumerate(self._links[1:], 1):
            origins[index] = origins[link.parent] + frames[link.parent] @ link.offset
            frames[index] = frames[link.parent] @ frames[index]
        origins -= origins[self._hips].mean(axis=0)
        pieces = zip(self._vertices, frames, origins, strict=True)
        vertices = np.vstack([points @ frame.T + origin for points, frame, origin in pieces])
        vertices[:, 2] -= vertices[:, 2].min()
        return replace(self._mesh, vertices=vertices)


def _with_jersey_spots(mesh: Mesh) -> Mesh:
    """Lay the picture's left half on the chest and its right half on the back."""
    jersey = mesh.paints == PRINT
    corners: Array = mesh.vertices[mesh.faces[jersey]]
    low, high = corners.min(axis=(0, 1)), corners.max(axis=(0, 1))
    forwards, leftwards, up = np.moveaxis((corners - low) / (high - low), -1, 0)
    chest = forwards.mean(axis=1, keepdims=True) > 0.5
    spots = mesh.spots.copy()
    spots[jersey] = np.stack([np.where(chest, leftwards / 2, 1 - leftwards / 2), 1 - up], axis=-1)
    return replace(mesh, spots=spots)
