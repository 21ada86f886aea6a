"""A detector: a tree of cascades, perhaps a network after it, and what their answers mean."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal, NamedTuple

import numpy as np
import pydantic
from numba import njit

from referee.cascade.network import Network, patch
from referee.cascade.planes import Sheet
from referee.cascade.tree import CascadeTree
from referee.geometry.records import Array

Cells = Annotated[int, pydantic.Field(ge=4, le=128)]
UNLIKELY = -5.0  # the log-probability of a trait that a class does not have


class Framing(pydantic.BaseModel):
    """How objects are shown to a model."""

    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    scan: Literal["pyramid", "ground"] = "pyramid"
    window: tuple[Cells, Cells] = (20, 20)  # rows and columns
    height: float = pydantic.Field(default=15, ge=2, le=128)  # cells that an object fills
    round: bool = False  # a ball looks alike from every side; a robot seen from above is shortened
    grounded: bool = False  # a pyramid scan drops hits above the ground's far edge

    @property
    def margin(self) -> Array:
        """Rows and columns from a window's centre to just beyond its edge, as gradients look that far."""
        return np.floor_divide(self.window, 2) + 1


class ClassMeaning(pydantic.BaseModel):
    name: str
    edges: tuple[float, float, float, float]  # top, left, bottom, right of the whole object, from the centre
    traits: dict[str, str]


class Header(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False)

    framing: Framing
    cell: Literal[1, 2]  # pixels
    classes: list[ClassMeaning] = pydantic.Field(min_length=1)
    traits: dict[str, list[str]]  # what it tells of an object, such as its "category", and the answers
    recipe: str = ""  # as JSON


class Candidates(NamedTuple):
    """The windows of a sheet that pass the cascades."""

    sheet: Sheet
    centres: Array
    margins: Array  # (n, classes)


class Readings(NamedTuple):
    """Several may show one object."""

    sheets: Array  # the index of each one's sheet
    edges: Array  # (n, 4): top, left, bottom, right of the whole object, in its sheet's cells
    scores: Array  # the network's log-odds, or the cascades' margin
    traits: Array  # (n, answers) log-probabilities, trait after trait


@dataclass(frozen=True, eq=False)
class Model:
    header: Header
    tree: CascadeTree
    network: Network | None = None

    def read(self, found: Sequence[Candidates], most: int, twice: bool = False) -> Readings:
        """What the `most` best candidates of some sheets are. `twice` also judges their mirror images."""
        indices = np.repeat(np.arange(len(found)), [len(own.centres) for own in found])
        centres = np.concatenate([np.empty((0, 2), int), *(own.centres for own in found)])
        margins = np.concatenate([np.empty((0, self.tree.classes)), *(own.margins for own in found)])
        scores = margins.max(axis=1)
        best = np.argsort(-scores)[:most]
        if self.network is None:
            scores, (edges, traits) = (
                scores[best],
                (own[margins[best].argmax(axis=1)] for own in self._class_tables),
            )
        else:
            patches = [patch(found[indices[each]].sheet, centres[each], self.tree.window) for each in best]
            judge = self.network.judge_both_ways if twice else self.network.judge
            scores, edges, traits = judge(patches, list(map(len, self.header.traits.values())))
            edges = edges * self.header.framing.height
        return Readings(indices[best], centres[best][:, [0, 1, 0, 1]] + edges, scores, traits)

    def candidates(self, sheet: Sheet, windows: Array, peaks: bool = False) -> Candidates:
        """A network needs only the best of each clump, which `peaks` also asks for."""
        sums = self.tree.planes.sums(sheet)
        windows, margins = self.tree.scan(sums, windows)
        if (peaks or self.network) and len(windows) > 1:
            kept = _peaks(windows, margins, sums.shape[1:], max(1, round(self.header.framing.height / 8)))
            windows, margins = windows[kept], margins[kept]
        return Candidates(sheet, sheet.centres(windows), margins)

    def told(self, traits: Array, trait: str) -> dict[str, float]:
        """One trait's answers and their log-probabilities, from a row of `Readings.traits`."""
        answers = [(name, answer) for name, own in self.header.traits.items() for answer in own]
        return {
            answer: odds
            for (name, answer), odds in zip(answers, traits.tolist(), strict=True)
            if name == trait
        }

    def category(self, traits: Array) -> str:
        told = self.told(traits, "category")
        return max(told, key=told.__getitem__)

    @cached_property
    def _class_tables(self) -> tuple[Array, Array]:
        classes, traits = self.header.classes, self.header.traits
        has = [
            [own.traits.get(name) == answer for name in traits for answer in traits[name]] for own in classes
        ]
        return np.array([own.edges for own in classes]), np.where(has, 0, UNLIKELY)


@njit(cache=True, nogil=True)
def _peaks(windows: Array, margins: Array, shape: tuple[int, int], reach: int) -> Array:
    """Whether each window has no better one within `reach` rows and columns."""
    heights, kept = np.full(shape, -np.inf, np.float32), np.ones(len(windows), np.bool_)
    for slot, window in enumerate(windows):
        heights[divmod(window, shape[1])] = max(margins[slot])
    for slot, window in enumerate(windows):
        row, column = divmod(window, shape[1])
        for down in range(max(row - reach, 0), min(row + reach + 1, shape[0])):
            for across in range(max(column - reach, 0), min(column + reach + 1, shape[1])):
                kept[slot] &= heights[down, across] <= heights[row, column]
    return kept
