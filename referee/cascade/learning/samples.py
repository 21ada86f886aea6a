"""Windows cut out for boosting: the positives, and negatives that the cascade so far lets through."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from referee.cascade.features import PATTERN, PATTERNS
from referee.cascade.learning.marks import Mark, MarkedSheet
from referee.cascade.learning.settings import Plan
from referee.cascade.planes import Sheet
from referee.cascade.tree import Branch, CascadeTree
from referee.geometry.records import Array

FROM_ONE_SHEET = 8  # neighbouring windows are near copies; variety across sheets teaches more
TABLE_CHUNK = 32  # windows whose sums fit the second-level cache


class Samples:
    """The sums of many windows, one under the other, so that the scanner itself scores them."""

    def __init__(self, crops: Sequence[Sheet], tree: CascadeTree) -> None:
        self._tree, self.count = tree, len(crops)
        self._sums = np.concatenate([tree.planes.sums(crop) for crop in crops], axis=1)
        self._size = self._sums[0].size // len(crops)
        rows, columns = crops[0].u.shape
        centres = np.arange(len(crops)) * self._size + rows // 2 * (columns + 1) + columns // 2
        self._lively, _ = tree.along([]).scores(self._sums, centres)

    def scores(self, path: Sequence[Branch]) -> Array:
        """(samples, classes) after the branches on one way down the tree."""
        windows, passed = self._tree.along(path).scores(self._sums, self._lively)
        scores = np.full((self.count, self._tree.classes), -np.inf, np.float32)
        scores[windows // self._size] = passed
        return scores

    def table(self, features: Array, which: Array) -> Array:
        """(features, windows) values for some of the windows that are not flat."""
        return self._tree.values(self._sums, self._lively[which], features)

    def binned(self, binning: "Binning") -> Array:
        """(features, samples)."""
        bins: Array = np.zeros((self.count, len(binning.features)), binning.kind)
        for start in range(0, self.lively, TABLE_CHUNK):
            which = np.arange(start, min(start + TABLE_CHUNK, self.lively))
            places = (self.table(binning.features, which).T - binning.lows) * binning.scales
            bins[self._lively[which] // self._size] = np.clip(places, 0, binning.counts - 1)
        return np.ascontiguousarray(bins.T)

    @property
    def lively(self) -> int:
        return len(self._lively)


class Binning(NamedTuple):
    """Each feature's range cut into equal bins, so that a split is found from a small histogram."""

    features: Array
    lows: Array
    scales: Array
    counts: Array

    @classmethod
    def of(cls, features: Array, typical: Sequence[Samples], bins: int, rng: Generator) -> "Binning":
        table = np.hstack([own.table(features, rng.permutation(own.lively)[:500]) for own in typical])
        low, high = np.quantile(table, (0.005, 0.995), axis=1)
        coded = features[:, 0] == PATTERN
        lows, scales = np.where(coded, 0, low), np.where(coded, 1, bins / np.maximum(high - low, 1e-6))
        counts = np.where(coded, PATTERNS, bins)
        return cls(features, lows.astype(np.float32), scales.astype(np.float32), counts.astype(np.float32))

    @property
    def kind(self) -> type:
        return np.uint8 if self.counts.max() <= 256 else np.uint16


def positives(sheets: Sequence[MarkedSheet], plan: Plan, rng: Generator) -> list[tuple[Sheet, Mark]]:
    """Crops with their marks, whose edges are now counted from the crop's centre."""
    found = []
    for marked in sheets:
        for mark in marked.marks:
            centre = np.rint(mark.centre).astype(int)
            if mark.classes.any() and abs(mark.misfit) <= plan.size_tolerance and marked.allows(centre[None]):
                edges = mark.edges - np.tile(centre, 2)
                found.append((_crop(marked.sheet, centre, plan), mark._replace(edges=edges)))
                if plan.boosting.mirror:
                    flipped = mark._replace(edges=edges[[0, 3, 2, 1]] * (1, -1, 1, -1))
                    found.append((_crop(marked.sheet, centre, plan, mirrored=True), flipped))
    return [found[index] for index in rng.permutation(len(found))[: plan.boosting.positives]]


def negatives(
    sheets: Sequence[MarkedSheet], tree: CascadeTree, path: Sequence[Branch], plan: Plan, rng: Generator
) -> tuple[list[Sheet], float]:
    """Crops that wrongly pass the path, from as many sheets as it takes, and the share that did."""
    stocked, wanted = [marked for marked in sheets if marked.complete], plan.boosting.negatives
    most = max(FROM_ONE_SHEET, 4 * wanted // max(len(stocked), 1))
    crops: list[Sheet] = []
    cascade, tried, passed = tree.along(path), 0, 0
    for index in rng.permutation(len(stocked)):
        sheet, windows = stocked[index].sheet, stocked[index].free_windows(plan)
        tried += len(windows)
        if path or tree.planes.gray:
            windows, _ = cascade.scores(tree.planes.sums(sheet), windows)
        passed += len(windows)
        chosen = rng.choice(windows, min(len(windows), most, wanted - len(crops)), replace=False)
        crops += [_crop(sheet, centre, plan) for centre in sheet.centres(chosen)]
        if len(crops) == wanted:
            break
    return crops, passed / max(tried, 1)


def _crop(sheet: Sheet, centre: Array, plan: Plan, mirrored: bool = False) -> Sheet:
    border = 2 * (plan.cell - 1)  # gradients look one pixel beyond the window
    rows, columns = plan.framing.window
    return sheet.crop(centre, (rows + border, columns + border), mirrored)
