"""A field's dimensions and the lines that follow from them."""

import json
import re
from difflib import get_close_matches
from importlib.resources import files
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Literal, Self

import numpy as np
import pydantic
from pydantic.alias_generators import to_camel

from referee.documents import read_document
from referee.errors import RefereeError
from referee.geometry.records import Array

FIELD_NAMES = ("spl-2019", "spl-2020", "hsl-s", "hsl-m", "hsl-l", "kidsize", "adultsize")

Length = Annotated[float, pydantic.Field(gt=0, le=50)]
OptionalLength = Annotated[float, pydantic.Field(ge=0, le=50)]  # 0: the field has no such marking


def plain_word(word: object) -> str:
    return re.sub(r"[\s_-]", "", str(word)).lower().replace("center", "centre")


class _RuleBookFormat(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(
        frozen=True, alias_generator=to_camel, validate_by_name=True, serialize_by_alias=True
    )

    @pydantic.model_validator(mode="before")
    @classmethod
    def _match_keys(cls, document: object) -> object:
        """Any spelling of a key will do. A misspelt one is refused, or its default would apply unseen."""
        if not isinstance(document, dict):
            return document
        known = {
            plain_word(key): name
            for name, own in cls.model_fields.items()
            for key in (name, own.alias or name)
        }
        matched = {}
        for key, value in document.items():
            plain = plain_word(key).replace("goalbox", "goal")  # the 2021 rule book's name for the goal area
            if plain in known:
                matched[cls.model_fields[known[plain]].alias] = value
            elif near := get_close_matches(plain, known, 1, 0.8):
                raise ValueError(f"unknown key {key!r}; is it {cls.model_fields[known[near[0]]].alias!r}?")
        return matched


class Markings(_RuleBookFormat):
    length: Length
    width: Length
    penalty_cross_size: OptionalLength = 0.1
    goal_area_length: OptionalLength = 0
    goal_area_width: OptionalLength = 0
    penalty_area_length: OptionalLength = 0
    penalty_area_width: OptionalLength = 0
    penalty_cross_distance: OptionalLength
    center_circle_diameter: Length
    border_strip_width: OptionalLength


class Goal(_RuleBookFormat):
    post_diameter: Length
    height: Length
    inner_width: Length
    depth: Length


class Field(_RuleBookFormat):
    """A field in the SPL rule book's format. The properties are all measured to line centres."""

    name: str = "custom"
    markings: Markings = pydantic.Field(alias="field")
    goal: Goal
    line_width: Annotated[float, pydantic.Field(gt=0, le=0.5)] = 0.05
    corner_arc_radius: OptionalLength = 0
    measured_to: Annotated[Literal["centre", "outer"], pydantic.BeforeValidator(plain_word)] = "centre"
    # What usually plays on this field, for users who do not say.
    robot_height: tuple[Length, Length] = (0.57, 0.57)
    ball_diameter: Length = 0.1

    @classmethod
    def load(cls, name_or_path: str | Path) -> "Field":
        name = str(name_or_path).lower()
        if name in FIELD_NAMES:
            return cls.model_validate_json((files("referee.resources") / f"fields/{name}.json").read_bytes())
        if not Path(name_or_path).exists():
            raise RefereeError(f"{name_or_path}: no such field file; known fields: {', '.join(FIELD_NAMES)}")
        return read_document(Path(name_or_path), cls, "a field file", json.loads)

    @pydantic.model_validator(mode="after")
    def _everything_fits(self) -> Self:
        marks = self.markings
        across = (marks.goal_area_width, marks.penalty_area_width, marks.center_circle_diameter)
        along = (marks.goal_area_length, marks.penalty_area_length, marks.penalty_cross_distance)
        if max(*across, self.goal.inner_width) > marks.width or max(along) > marks.length / 2:
            raise ValueError("a marking or the goal is larger than the field")
        return self

    @property
    def _inset(self) -> float:
        return self.line_width / 2 if self.measured_to == "outer" else 0.0

    @property
    def half_length(self) -> float:
        return self.markings.length / 2 - self._inset

    @property
    def half_width(self) -> float:
        return self.markings.width / 2 - self._inset

    @property
    def circle_radius(self) -> float:
        return self.markings.center_circle_diameter / 2 - self._inset

    @property
    def penalty_mark_x(self) -> float:
        return self.markings.length / 2 - self.markings.penalty_cross_distance

    @property
    def carpet(self) -> tuple[float, float]:
        """Half the carpet's length and width."""
        border = self.markings.border_strip_width
        return self.markings.length / 2 + border, self.markings.width / 2 + border

    @property
    def post(self) -> tuple[float, float]:
        """The centre of the far right goal post, whose front is flush with the goal line's inner edge."""
        radius = self.goal.post_diameter / 2
        return self.half_length - self.line_width / 2 + radius, self.goal.inner_width / 2 + radius

    @property
    def crossbar(self) -> float:
        """The height of its middle."""
        return self.goal.height + self.goal.post_diameter / 2

    @property
    def areas(self) -> dict[str, tuple[float, float]]:
        """The far front corner of the right goal area and penalty area, if the field has them."""
        marks = self.markings
        return {
            name: (self.half_length - depth + 2 * self._inset, width / 2 - self._inset)
            for name, depth, width in (
                ("goal_area", marks.goal_area_length, marks.goal_area_width),
                ("penalty_area", marks.penalty_area_length, marks.penalty_area_width),
            )
            if depth and width
        }

    @property
    def grid(self) -> Array:
        """(n, 2) places spread evenly over the field, its outline included."""
        shares = np.stack(np.meshgrid(np.linspace(-1, 1, 19), np.linspace(-1, 1, 13)), axis=-1)
        return shares.reshape(-1, 2) * (self.half_length, self.half_width)

    @property
    def lines(self) -> list[Array]:
        """Every painted line as an (n, 2) polyline."""
        x, y, marks = self.half_length, self.half_width, self.markings
        half: list[Array] = [np.array([(x, -y), (x, y)])]
        for front, side in self.areas.values():
            half.append(np.array([(x, -side), (front, -side), (front, side), (x, side)]))
        if marks.penalty_cross_distance:
            arms = np.array([[(-1, 0), (1, 0)], [(0, -1), (0, 1)]]) * marks.penalty_cross_size / 2
            half.extend(arms + np.array([self.penalty_mark_x, 0]))
        if self.corner_arc_radius:
            arc = _arc(self.corner_arc_radius - self._inset, np.pi, 1.5 * np.pi) + np.array([x, y])
            half += [arc, arc * (1, -1)]
        return [
            np.array([(-x, y), (x, y)]),
            np.array([(-x, -y), (x, -y)]),
            np.array([(0, -y), (0, y)]),
            _arc(self.circle_radius, 0, 2 * np.pi),
            *half,
            *(line * (-1, 1) for line in half),
        ]


def subdivided(polyline: Array, spacing: float) -> Array:
    """The same polyline with its corners kept and no step longer than `spacing`, so a lens can bend it."""
    pieces = [
        np.linspace(start, end, max(1, int(np.ceil(np.linalg.norm(end - start) / spacing))), endpoint=False)
        for start, end in pairwise(polyline)
    ]
    return np.vstack([*pieces, polyline[-1:]])


def _arc(radius: float, start: float, end: float) -> Array:
    angles = np.linspace(start, end, round((end - start) / np.radians(5)) + 1)
    return radius * np.column_stack([np.cos(angles), np.sin(angles)])
