"""A trained cascade, its file, and the scan that runs it."""

import zipfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numba import njit

from referee.cascade.channels import CHANNELS
from referee.cascade.features import FEATURE_LENGTH, feature_value
from referee.errors import RefereeError
from referee.geometry.records import Array

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class Cascade:
    """Boosted trees whose running sum is a log-odds. A window is dropped once that is below `floors`."""

    window: tuple[int, int]  # rows and columns of cells
    features: Array  # (trees, nodes, FEATURE_LENGTH); node n has the children 2n + 1 and 2n + 2
    thresholds: Array  # (trees, nodes)
    leaves: Array  # (trees, nodes + 1)
    floors: Array  # (trees,)

    def scores(self, sums: Array, centres: Array) -> Array:
        """The score of the window around each of the (n, 2) cell corners; -inf where it was dropped."""
        corners = centres - np.array(self.window) // 2
        return _scan(sums, corners, self.features, self.thresholds, self.leaves, self.floors)

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez_compressed(file, version=FORMAT_VERSION, **vars(self))

    @classmethod
    def load(cls, path: Path) -> "Cascade":
        try:
            with np.load(path, allow_pickle=False) as stored:
                if stored["version"] != FORMAT_VERSION:
                    raise RefereeError(f"{path}: model format {stored['version']} needs a newer referee")
                rows, columns = map(int, stored["window"])
                arrays = [stored[name] for name in ("features", "thresholds", "leaves", "floors")]
            cascade = cls((rows, columns), *arrays)
            cascade._check()
        except (OSError, ValueError, KeyError, EOFError, TypeError, zipfile.BadZipFile) as error:
            raise RefereeError(f"{path}: not a cascade model: {error}") from error
        return cascade

    def _check(self) -> None:
        """The scan checks no index, so a damaged model must never reach it."""
        trees, nodes = self.thresholds.shape
        shapes = (self.features.shape, self.leaves.shape, self.floors.shape)
        if shapes != ((trees, nodes, FEATURE_LENGTH), (trees, nodes + 1), (trees,)):
            raise ValueError("its arrays do not fit each other")
        if (self.features < 0).any() or (self.features > (CHANNELS - 1, *self.window * 4)).any():
            raise ValueError("a feature lies outside the window")


@njit(cache=True, nogil=True)
def _scan(
    sums: Array, corners: Array, features: Array, thresholds: Array, leaves: Array, floors: Array
) -> Array:
    """Tree by tree over the surviving windows, so that each tree is fetched once and stays in the cache."""
    nodes = thresholds.shape[1]
    alive, count = np.arange(len(corners)), len(corners)
    totals = np.zeros(count, np.float32)
    for tree in range(len(floors)):
        kept = 0
        for slot in range(count):
            index = alive[slot]
            row, column, node = corners[index, 0], corners[index, 1], 0
            while node < nodes:
                value = feature_value(sums, row, column, features[tree, node])
                node = 2 * node + 1 + (value > thresholds[tree, node])
            total = totals[slot] + leaves[tree, node - nodes]
            alive[kept], totals[kept] = index, total
            kept += total >= floors[tree]
        count = kept
        if count == 0:
            break
    scores = np.full(len(corners), -np.inf, np.float32)
    scores[alive[:count]] = totals[:count]
    return scores
