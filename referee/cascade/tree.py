"""A tree of cascades, and the one scan that runs every kind of it (Ruiz-del-Solar and others, 2010)."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numba import njit

from referee.cascade.features import CHUNK, contrast_gains, feature_values
from referee.cascade.planes import Planes
from referee.geometry.records import Array


class Weaks(NamedTuple):
    """Weak classifiers in the order in which they are summed. A score has one or more components."""

    features: Array  # (weaks, nodes, FEATURE_LENGTH); node n has the children 2n + 1 and 2n + 2
    cuts: Array  # (weaks, nodes): a value from here up goes to the second child
    scales: Array  # (weaks,): if positive, the leaf is the bin (value - cut) * scale of the only node
    leaves: Array  # (weaks, leaves, components)
    floors: Array  # (weaks, components): a component whose sum is now lower is switched off for good
    fresh: Array  # (weaks,): the sums start again from 0 here, as in a cascade that is not nested

    @classmethod
    def joined(cls, *parts: "Weaks") -> "Weaks":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class Branch(NamedTuple):
    """A cascade over some of the classes. It has a component for each, or one that they share."""

    parent: int  # the branch whose survivors and scores it starts from; -1 for the root
    classes: tuple[int, ...]
    layers: int
    weaks: Weaks


class Windows(NamedTuple):
    corners: Array  # the flat index of each one's top left corner in a plane of the sums
    gains: Array
    scores: Array  # (windows, classes), -inf for a class that is ruled out


@dataclass(frozen=True, eq=False)
class CascadeTree:
    window: tuple[int, int]  # rows and columns of cells
    planes: Planes
    classes: int
    branches: tuple[Branch, ...] = ()  # parents first
    leaps: bool = False  # as in OpenCV, the window after one that fails the first layer is not looked at

    def scan(self, sums: Array, windows: Array) -> tuple[Array, Array]:
        """The windows that pass as some class, and their (n, classes) margins over the last floors."""
        if self.leaps and len(windows) > 1:
            first = self.branches[0].weaks
            windows = _leap(sums, self.window, windows, self.to_centre(sums), *first[:5])
        passed = [self.enter(sums, windows)]
        for branch in self.branches:
            passed.append(follow(branch, sums, passed[branch.parent + 1]))
        corners = np.unique(np.concatenate([passed[leaf + 1].corners for leaf in self._leaves]))
        margins = np.full((len(corners), self.classes), -np.inf, np.float32)
        for leaf in self._leaves:
            branch, (own, _, scores) = self.branches[leaf], passed[leaf + 1]
            columns = list(branch.classes)
            margins[np.searchsorted(corners, own)[:, None], columns] = (
                scores[:, columns] - branch.weaks.floors[-1]
            )
        return corners + self.to_centre(sums), margins

    def enter(self, sums: Array, windows: Array) -> Windows:
        corners = (windows - self.to_centre(sums)).astype(np.uint32)
        if self.planes.gray:
            gains = contrast_gains(sums, self.planes.first_gray, self.window, corners, 0)
            lively = np.flatnonzero(gains)
            corners, gains = corners[lively], gains[lively]
        else:
            gains = np.ones(len(corners), np.float32)
        return Windows(corners, gains, np.broadcast_to(np.float32(0), (len(corners), self.classes)))

    def to_centre(self, sums: Array) -> int:
        return int(self.window[0] // 2 * sums.shape[2] + self.window[1] // 2)

    @cached_property
    def _leaves(self) -> list[int]:
        return sorted(set(range(len(self.branches))) - {branch.parent for branch in self.branches})


def follow(branch: Branch, sums: Array, windows: Windows) -> Windows:
    """Those of the windows that pass one more branch."""
    if not len(windows.corners):
        return windows
    return Windows(*_follow(sums, *windows, np.array(branch.classes), *branch.weaks))


@njit(cache=True, nogil=True)
def _follow(
    sums: Array,
    corners: Array,
    gains: Array,
    before: Array,
    classes: Array,
    features: Array,
    cuts: Array,
    scales: Array,
    leaves: Array,
    floors: Array,
    fresh: Array,
) -> tuple[Array, Array, Array]:
    """One weak classifier at a time over a chunk's survivors: tight loops with no jump to mispredict."""
    flat, nodes, components = sums.reshape(-1), cuts.shape[1], leaves.shape[2]
    passed, after, total = np.empty(len(corners), np.int64), np.empty(before.shape, np.float32), 0
    alive, own, own_gains = np.empty(CHUNK, np.int64), np.empty(CHUNK, np.uint32), np.empty(CHUNK, np.float32)
    scores, reached = np.empty((components, CHUNK), np.float32), np.empty(CHUNK, np.uint32)
    values, blocks = np.empty((nodes, CHUNK), np.float32), np.empty((9, CHUNK), np.float32)
    for start in range(0, len(corners), CHUNK):
        count = min(CHUNK, len(corners) - start)
        scores[:, :count] = -np.inf
        for which in range(len(classes)):
            for slot in range(count):
                component = which % components
                scores[component, slot] = max(scores[component, slot], before[start + slot, classes[which]])
        for slot in range(count):
            alive[slot], own[slot], own_gains[slot] = start + slot, corners[start + slot], gains[start + slot]
        for weak in range(len(cuts)):
            for node in range(nodes):
                feature_values(
                    flat, sums.shape, features[weak, node], own[:count], own_gains, values[node], blocks, 0
                )
            _reach_leaves(values, cuts[weak], scales[weak], leaves.shape[1], reached[:count])
            for component in range(components):
                _add_leaves(leaves[weak, :, component], reached[:count], fresh[weak], scores[component])
            if floors[weak, 0] > -np.inf:
                count = _keep_survivors(floors[weak], count, scores, alive, own, own_gains)
                if count == 0:
                    break
        for slot in range(count):
            passed[total], after[total] = alive[slot], -np.inf
            for which in range(len(classes)):
                if before[alive[slot], classes[which]] > -np.inf:
                    after[total, classes[which]] = scores[which % components, slot]
            total += 1
    return corners[passed[:total]], gains[passed[:total]], after[:total].copy()


@njit(cache=True, nogil=True)
def _leap(
    sums: Array,
    window: tuple[int, int],
    windows: Array,
    centre: int,
    features: Array,
    cuts: Array,
    scales: Array,
    leaves: Array,
    floors: Array,
) -> Array:
    """Of a whole grid of windows, those that pass the first layer and are not leapt over."""
    step, flat = np.int64(windows[1] - windows[0]), sums.reshape(-1)
    length = np.searchsorted(windows, (windows[0] // sums.shape[2] + 1) * sums.shape[2])
    step *= length > 1
    last = np.argmax(floors[:, 0] > -np.inf)
    kept, count = np.empty(len(windows) + 1, np.int64), np.uint64(0)
    scores, reached = np.empty(length, np.float32), np.empty(length, np.uint32)
    values, blocks = np.empty((cuts.shape[1], length), np.float32), np.empty((9, 0), np.float32)
    for start in range(0, len(windows), length):
        row = windows[start : start + length]
        corners = row - centre
        gains, scores[:] = contrast_gains(sums, 0, window, corners, step), 0
        for weak in range(last + 1):
            for node in range(len(values)):
                feature_values(
                    flat, sums.shape, features[weak, node], corners, gains, values[node], blocks, step
                )
            _reach_leaves(values, cuts[weak], scales[weak], leaves.shape[1], reached)
            _add_leaves(leaves[weak, :, 0], reached, False, scores)
        floor, leapt = floors[last, 0], False
        for slot in range(length):
            looked_at, passes = (gains[slot] > 0) > leapt, scores[slot] >= floor
            kept[count], leapt = row[slot], looked_at > passes
            count += np.uint64(looked_at & passes)
    return kept[:count]


@njit(cache=True, nogil=True, inline="always")
def _reach_leaves(values: Array, cuts: Array, scale: float, leaves: int, reached: Array) -> None:
    if scale > 0:
        for slot in range(len(reached)):
            reached[slot] = min(max(np.int32((values[0, slot] - cuts[0]) * scale), 0), leaves - 1)
        return
    for slot in range(len(reached)):
        reached[slot] = values[0, slot] >= cuts[0]
    first = 1  # node of the next level
    while first < len(cuts):
        for slot in range(len(reached)):
            node = np.uint32(first + reached[slot])
            reached[slot] = 2 * reached[slot] + (values[node, slot] >= cuts[node])
        first = 2 * first + 1


@njit(cache=True, nogil=True, inline="always")
def _add_leaves(leaves: Array, reached: Array, fresh: bool, scores: Array) -> None:
    for slot in range(len(reached) * fresh):
        scores[slot] = np.float32(0) if scores[slot] > -np.inf else scores[slot]
    for slot in range(len(reached)):
        scores[slot] += leaves[reached[slot]]


@njit(cache=True, nogil=True, inline="always")
def _keep_survivors(
    floors: Array, count: int, scores: Array, alive: Array, corners: Array, gains: Array
) -> int:
    kept = np.uint64(0)
    for slot in range(count):
        lives = False
        for component in range(len(floors)):
            passes = scores[component, slot] >= floors[component]
            scores[component, kept] = scores[component, slot] if passes else np.float32(-np.inf)
            lives |= passes
        alive[kept], corners[kept], gains[kept] = alive[slot], corners[slot], gains[slot]
        kept += np.uint64(lives)
    return int(np.int64(kept))
