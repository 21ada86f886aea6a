"""Which of a recipe's classes a label belongs to.

A class is named by words that must all hold: a category or `robot`, a view or `upright`, and a part.
A name that starts with `=` is one category, word for word.
"""

from collections.abc import Sequence

import numpy as np

from referee.geometry.records import Array
from referee.training.labels import Label

ROBOTS = ("nao", "humanoid", "robot")
UPRIGHT = {"front", "side", "back", "upright"}
# Each part's top and bottom, in heights from the top of the head.
PARTS = {"whole": (0.0, 1.0), "legs": (0.4, 1.0), "upper": (0.0, 0.45)}


class Classes:
    def __init__(self, names: Sequence[str]) -> None:
        words = [{name.lower()} if name[:1] == "=" else set(name.lower().split()) for name in names]
        self._parts = np.array([next((part for part in PARTS if part in own), "whole") for own in words])
        self._views = [own & {*UPRIGHT, "lying"} for own in words]
        self._kinds = [own - {*PARTS, *UPRIGHT, "lying"} for own in words]
        self.parts = sorted(set(self._parts.tolist()))

    def concern(self, label: Label) -> bool:
        """If not, the object is background."""
        return bool(self._of_kind(label).any())

    def of(self, label: Label, part: str = "whole", wide: bool = False) -> Array:
        """Which it may be. With no view it may be any upright one, unless it is too `wide` to be sure."""
        if label.view:
            views = {label.view} | ({"upright"} if label.view in UPRIGHT else set())
        else:
            views = set() if wide else UPRIGHT
        seen_so = [own <= views for own in self._views]
        return self._of_kind(label) & seen_so & (self._parts == part) & (not label.ignored)

    def _of_kind(self, label: Label) -> Array:
        words = {
            f"={label.category}",
            *label.category.split(),
            *(["robot"] if label.category in ROBOTS else []),
        }
        return np.array([own <= words for own in self._kinds])


def traits_of(label: Label, wide: bool = False) -> dict[str, str]:
    traits = {"category": label.category}
    if label.category in ROBOTS and (label.view or not wide):
        traits["posture"] = "lying" if label.view == "lying" else "upright"
    if label.view in UPRIGHT:
        traits["view"] = label.view
    return traits
