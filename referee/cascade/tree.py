"""A tree of cascades (Ruiz-del-Solar and others, 2010)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from referee.cascade.features import feature_table
from referee.cascade.kernel import passing_windows
from referee.cascade.planes import Planes
from referee.cascade.weaks import NO_WEAKS, Weaks
from referee.geometry.records import Array


class Branch(NamedTuple):
    """A cascade over some of the classes. It has a component for each, or one that they share."""

    parent: int  # the branch whose survivors and scores it starts from; -1 for the root
    classes: tuple[int, ...]
    layers: int
    weaks: Weaks


@dataclass(frozen=True, eq=False)
class CascadeTree:
    """A window is named by the flat index of its centre in a plane of sums. They come in rising order."""

    window: tuple[int, int]  # rows and columns of cells
    planes: Planes
    classes: int
    branches: tuple[Branch, ...] = ()  # parents first
    leaps: bool = False  # as in OpenCV, the window after one that fails the first branch is not looked at

    def scan(self, sums: Array, windows: Array) -> tuple[Array, Array]:
        """The windows that pass as some class, and their (n, classes) margins over the last floors."""
        passed, scores = self.scores(sums, windows)
        return passed, scores - self._last_floors

    def scores(self, sums: Array, windows: Array) -> tuple[Array, Array]:
        """A class that is ruled out scores -inf. With no branch yet, all windows pass but the flat ones."""
        windows = windows.astype(np.uint32, copy=False)
        gray, centre = self.planes.gray_plane, self._to_centre(sums)
        return passing_windows(sums, gray, self.window, windows, centre, self.leaps, *self._packed)

    def values(self, sums: Array, windows: Array, features: Array) -> Array:
        """(features, windows)."""
        corners = windows.astype(np.int64) - self._to_centre(sums)
        return feature_table(sums, self.planes.gray_plane, self.window, features, corners)

    def along(self, path: Sequence[Branch]) -> "CascadeTree":
        """With only the branches on one way down."""
        return replace(self, branches=tuple(own._replace(parent=at - 1) for at, own in enumerate(path)))

    def _to_centre(self, sums: Array) -> int:
        return int(self.window[0] // 2 * sums.shape[2] + self.window[1] // 2)

    @cached_property
    def _last_floors(self) -> Array:
        floors = np.zeros(self.classes, np.float32)
        for branch in self.branches:
            floors[list(branch.classes)] = branch.weaks.floors[-1]
        return floors

    @cached_property
    def _packed(self) -> tuple[Array, ...]:
        """As `passing_windows` takes the branches. Their weaks are widened to a component for each class."""
        outlines = np.empty((len(self.branches), 5), np.int64)
        components = np.full((len(self.branches), self.classes), -1)
        parents, parts, start = {branch.parent for branch in self.branches}, [], 0
        for index, (parent, classes, _, weaks) in enumerate(self.branches):
            count, _, width = weaks.leaves.shape
            outlines[index] = parent, start, start + count, width, index not in parents
            start += count
            components[index, list(classes)] = np.arange(len(classes)) % width
            wide = np.arange(self.classes) % width
            parts.append(weaks._replace(leaves=weaks.leaves[..., wide], floors=weaks.floors[:, wide]))
        return outlines, components, *map(np.ascontiguousarray, Weaks.joined(*parts) if parts else NO_WEAKS)
