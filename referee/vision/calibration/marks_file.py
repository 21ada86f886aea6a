"""A file of marks: pixels that show known places, and what is known of the field."""

import json
from collections.abc import Collection
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
import pydantic

from referee.documents import read_document
from referee.geometry.camera import Metres, Pixels
from referee.geometry.field import FIELD_NAMES, Field, OptionalLength, plain_word
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.landmarks import Marked, Spot, landmarks
from referee.vision.calibration.likeness import Known
from referee.vision.calibration.plan import AREAS, MEASURES

MIN_MARKS = 5  # some camera fits any four, however wrong
MAX_MARKS = 1000


class Mark(pydantic.BaseModel):
    name: str = ""
    pixel: tuple[pydantic.FiniteFloat, pydantic.FiniteFloat]
    field: Annotated[tuple[Metres, ...], pydantic.Field(min_length=2, max_length=3)] | None = None


class Marks(pydantic.BaseModel):
    version: Literal[1] = 1
    field: str | None = None
    like: str | None = None
    measures: dict[str, OptionalLength] = {}
    size: tuple[Pixels, Pixels] | None = None
    marks: list[Mark] = pydantic.Field(default=[], max_length=MAX_MARKS)

    @classmethod
    def load(cls, path: Path) -> "Marks":
        return read_document(path, cls, "a marks file", json.loads)

    @pydantic.field_validator("measures")
    @classmethod
    def _spelled(cls, given: dict[str, float]) -> dict[str, float]:
        measures = {_one_of(MEASURES, name, "measure"): size for name, size in given.items()}
        for name in [name for name, size in measures.items() if not size]:
            area = next((area for area in AREAS if name in area), None)
            if area is None:
                raise ValueError(f"{name} cannot be 0")
            measures |= dict.fromkeys(area, 0)
        return measures

    @pydantic.model_validator(mode="after")
    def _complete(self) -> Self:
        sized = self.like or self.measures
        if self.field and sized:
            raise ValueError('"field" gives every measure, so it goes without "like" and "measures"')
        if len(self.marks) < MIN_MARKS and (self.marks or not (sized or self.field)):
            raise ValueError(f"it needs at least {MIN_MARKS} marks")
        if self.marks and not self.size:
            raise ValueError('it needs the "size" of the picture that the marks are on')
        return self

    @property
    def labels(self) -> list[str]:
        return [mark.name or f"number {number}" for number, mark in enumerate(self.marks, 1)]

    def known(self, folder: Path, field: Field | None) -> Known:
        """A `field` that the user names elsewhere wins. Field files are sought in `folder`."""
        if field:
            return Known(field, exact=True)
        name = self.field or self.like
        like = Field.load(name if name.lower() in FIELD_NAMES else folder / name) if name else None
        return Known(like, self.measures, exact=bool(self.field))

    def marked(self, known: Known) -> Marked:
        size = np.array(self.size)
        places = (np.array([mark.pixel for mark in self.marks]) - (size - 1) / 2) / (size[0] / 2)
        for label, place in zip(self.labels, places, strict=True):
            if (np.abs(place) > 1.01 * size / size[0]).any():
                raise CalibrationError(f"mark {label} lies outside the {size[0]}x{size[1]} picture")
        return Marked([_spot(*both, known) for both in zip(self.marks, self.labels, strict=True)], places)


def _spot(mark: Mark, label: str, known: Known) -> str | Spot:
    field = known.like if known.like and known.exact else known.draft.usual
    if mark.field is None:
        try:
            name = _one_of(landmarks(field), label, "landmark")
        except ValueError as error:
            raise CalibrationError(
                f"{error}; name one of this field's, or give the mark's position"
            ) from error
        if any(
            name.startswith(area[0].removesuffix("length")) and known.measures.get(area[0]) == 0
            for area in AREAS
        ):
            raise CalibrationError(f"mark {label} is on an area that the measures leave out")
        return name
    if not known.exact:
        raise CalibrationError(f"mark {label} has a position, but the marks name no field")
    x, y, z = (*mark.field, 0)[:3]
    if (np.abs((x, y)) > field.carpet).any() or z < 0:
        raise CalibrationError(f"mark {label} lies off the field {field.name}; positions are in metres")
    return x, y, z


def _one_of(names: Collection[str], word: str, kind: str) -> str:
    plain = {plain_word(name): name for name in names}
    if plain_word(word) in plain:
        return plain[plain_word(word)]
    near = get_close_matches(plain_word(word), plain, 1)
    raise ValueError(f"{word!r} is no {kind}" + (f" (is it {plain[near[0]]}?)" if near else ""))
