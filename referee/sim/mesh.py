"""Triangle meshes and the simple solids that people, goals and furniture are made of."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from referee.geometry.records import Array

PRINT = 0  # the paint of faces that show a picture instead of one colour


@dataclass(frozen=True, slots=True, eq=False)
class Mesh:
    vertices: Array  # (n, 3)
    faces: Array  # (m, 3) indices into the vertices
    paints: Array  # (m,) PRINT or a row of the finish's palette
    spots: Array  # (m, 3, 2) where each corner lies in the finish's picture, from 0 to 1

    @classmethod
    def plain(cls, vertices: Array, faces: Array, paint: int) -> "Mesh":
        paints, spots = np.full(len(faces), paint, np.int64), np.zeros((len(faces), 3, 2))
        return cls(vertices.astype(float), faces.astype(np.int64), paints, spots)

    def placed(self, position: ArrayLike, heading: float = 0.0) -> "Mesh":
        """Turned about the vertical, then moved to a point in space or on the ground."""
        shift = np.zeros(3)
        shift[: np.size(position)] = position
        cos, sin = np.cos(heading), np.sin(heading)
        turn = np.array([(cos, sin, 0), (-sin, cos, 0), (0, 0, 1)])
        return replace(self, vertices=self.vertices @ turn + shift)


@dataclass(frozen=True, slots=True, eq=False)
class Finish:
    """The colours of a mesh, as RGB with white at 1."""

    palette: Array  # (paints, 3)
    picture: Array  # (rows, columns, 3)
    gloss: float = 0.0
    opacity: float = 1.0

    @classmethod
    def of(cls, *colours: ArrayLike, picture: Array | None = None, opacity: float = 1.0) -> "Finish":
        """The given colours as paints 1, 2 and so on."""
        palette = np.array([(0, 0, 0), *colours], float)
        return cls(palette, np.zeros((1, 1, 3)) if picture is None else picture, opacity=opacity)


def joined(meshes: Sequence[Mesh]) -> Mesh:
    starts = np.cumsum([0, *(len(mesh.vertices) for mesh in meshes[:-1])])
    return Mesh(
        np.vstack([mesh.vertices for mesh in meshes]),
        np.vstack([mesh.faces + start for mesh, start in zip(meshes, starts, strict=True)]),
        np.concatenate([mesh.paints for mesh in meshes]),
        np.concatenate([mesh.spots for mesh in meshes]),
    )


def sheet(grid: Array, paint: int) -> Mesh:
    """The surface through (..., rows, columns, 3) points, with the picture stretched over each grid."""
    rows, columns = grid.shape[-3:-1]
    index = np.arange(grid.size // 3).reshape(-1, rows, columns)
    corners = [index[:, :-1, :-1], index[:, :-1, 1:], index[:, 1:, 1:], index[:, 1:, :-1]]
    faces = np.stack(corners, axis=-1)[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3)
    spots = np.stack([faces % columns / (columns - 1), faces // columns % rows / (rows - 1)], axis=-1)
    return replace(Mesh.plain(grid.reshape(-1, 3), faces, paint), spots=spots)


def panel(corner: ArrayLike, across: ArrayLike, down: ArrayLike, step: float) -> Array:
    """A parallelogram as a grid of points at most `step` apart, so that a lens can bend it."""
    columns, rows = (
        np.linspace(np.zeros(3), np.asarray(side), 1 + max(1, int(np.ceil(np.linalg.norm(side) / step))))
        for side in (across, down)
    )
    return np.asarray(corner) + rows[:, None] + columns


def block(centre: ArrayLike, size: tuple[float, float, float], paint: int) -> Mesh:
    """A box without a bottom."""
    x, y, z = np.diag(size)
    top = np.asarray(centre) + (z - x - y) / 2
    sides = [(top, x, y), (top, x, -z), (top + x, y, -z), (top + x + y, -x, -z), (top + y, -y, -z)]
    return joined([sheet(panel(*side, step=0.4), paint) for side in sides])


def lathe(rings: ArrayLike, paint: int, sides: int = 14) -> Mesh:
    """An upright solid through rings of (height, half depth, half width, shift forwards)."""
    z, depth, width, shift = np.asarray(rings, float).T[..., None]
    angles = np.linspace(0, 2 * np.pi, sides + 1)
    x, y = shift + depth * np.cos(angles), width * np.sin(angles)
    return sheet(np.stack([x, y, np.broadcast_to(z, x.shape)], axis=-1), paint)


def ellipsoid(centre: ArrayLike, radii: tuple[float, float, float], paint: int, sides: int = 14) -> Mesh:
    angles = np.linspace(0, np.pi, sides // 2 + 2)
    rings = np.column_stack([np.cos(angles), np.sin(angles), np.sin(angles), 0 * angles])
    return lathe(rings * (radii[2], radii[0], radii[1], 0), paint, sides).placed(centre)


def rods(
    starts: ArrayLike, ends: ArrayLike, radius: float, paint: int, sides: int = 6, bends: int = 3
) -> Mesh:
    """Open cylinders between (..., 3) points, each in `bends` pieces."""
    start, end = (np.reshape(points, (-1, 1, 1, 3)) for points in (starts, ends))
    along = (end - start) / np.linalg.norm(end - start, axis=-1, keepdims=True)
    first = np.cross(along, (0.48, 0.6, 0.64))  # any direction that no rod takes
    first /= np.linalg.norm(first, axis=-1, keepdims=True)
    angles = np.linspace(0, 2 * np.pi, sides + 1)[:, None]
    ring = radius * (first * np.cos(angles) + np.cross(along, first) * np.sin(angles))
    return sheet(start + np.linspace(0, 1, bends + 1)[:, None, None] * (end - start) + ring, paint)


def decimated(mesh: Mesh, cell: float) -> Mesh:
    """A lighter mesh, in which all vertices within one cube of side `cell` have become one."""
    cubes = np.floor((mesh.vertices - mesh.vertices.min(axis=0)) / cell).astype(np.int64)
    _, merged, counts = np.unique(cubes @ (1, 2**20, 2**40), return_inverse=True, return_counts=True)
    centres = np.column_stack([np.bincount(merged, axis) / counts for axis in mesh.vertices.T])
    ordered = np.sort(merged[mesh.faces], axis=1)
    _, kept = np.unique(ordered @ (1, 2**20, 2**40), return_index=True)
    kept = kept[np.diff(ordered[kept], axis=1).all(axis=1)]
    used, faces = np.unique(merged[mesh.faces[kept]], return_inverse=True)
    return Mesh(centres[used], faces.reshape(-1, 3), mesh.paints[kept], mesh.spots[kept])
