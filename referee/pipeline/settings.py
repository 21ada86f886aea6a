"""What a user may say about a match. Whatever is left out is worked out from the picture."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

import pydantic

from referee.documents import first_problem
from referee.errors import RefereeError
from referee.game.book import Policy, RuleBook
from referee.game.divisions import DIVISIONS, Division, usual_division
from referee.game.state import Mode
from referee.geometry.field import Field
from referee.geometry.records import CallKind, Colour, Sides


def _spelled(word: object) -> object:
    return word.strip().lower().replace("grey", "gray") if isinstance(word, str) else word


def _range(value: object) -> object:
    """MIN,MAX, or one height for all."""
    parts = value.split(",") if isinstance(value, str) else [value] if isinstance(value, float) else value
    return parts * 2 if isinstance(parts, list) and len(parts) == 1 else parts


def _pairs(value: object) -> object:
    """KIND=POLICY,KIND=POLICY"""
    if not isinstance(value, str):
        return value or {}
    pairs = (pair.partition("=") for pair in value.lower().replace("-", "_").split(","))
    return {kind.strip(): policy for kind, _, policy in pairs}


Height = Annotated[float, pydantic.Field(ge=0.2, le=2.5)]
Spelled = pydantic.BeforeValidator(_spelled)


class Settings(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    camera: Path | None = None
    field: str | Path | None = None
    division: Annotated[Literal["small", "middle", "large"] | None, Spelled] = None
    robot_height: Annotated[tuple[Height, Height] | None, pydantic.BeforeValidator(_range)] = None
    ball_diameter: Annotated[float, pydantic.Field(ge=0.03, le=0.4)] | None = None
    left: Annotated[Colour | None, Spelled] = None
    right: Annotated[Colour | None, Spelled] = None
    rules: str | Path | None = None
    calls: Annotated[dict[CallKind, Policy], pydantic.BeforeValidator(_pairs)] = {}
    gc_log: Path | None = None
    gc_offset: Annotated[float, pydantic.Field(ge=-1e6, le=1e6)] | None = None
    practice: bool = False
    hands_free: bool = False
    resume: Path | None = None
    fresh: bool = False
    record: bool = True

    @classmethod
    def of(cls, **options: object) -> "Settings":
        try:
            settings = cls.model_validate(options)
        except pydantic.ValidationError as error:
            name, colon, cause = first_problem(error).partition(":")
            raise RefereeError(name.replace("_", " ") + colon + cause) from error
        settings.rule_book(None)  # a bad file is told before the camera is sought
        return settings

    @classmethod
    def among(cls, arguments: Mapping[str, object]) -> "Settings":
        """Picks the settings out of a command's arguments."""
        return cls.of(**{name: arguments[name] for name in cls.model_fields if name in arguments})

    @pydantic.model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.left and self.left == self.right:
            raise ValueError(f"left and right cannot both be {self.left}")
        if self.robot_height and self.robot_height[0] > self.robot_height[1]:
            raise ValueError("robot height: give MIN,MAX, the smaller first")
        if self.gc_offset is not None and self.gc_log is None:
            raise ValueError("--gc-offset needs --gc-log")
        if self.resume and (self.fresh or self.gc_log):
            raise ValueError("--resume takes no --fresh or --gc-log")
        if self.practice and (self.gc_log or self.hands_free):
            raise ValueError("--practice is open play throughout, so it takes no --gc-log or --hands-free")
        return self

    def mode(self, leads: bool = False) -> Mode:
        if self.hands_free and not leads:
            raise RefereeError("--hands-free needs --link control")
        return "practice" if self.practice else "lead" if leads else "follow"

    def division_on(self, field: Field) -> Division:
        return DIVISIONS[self.division] if self.division else usual_division(field)

    def rule_book(self, field: Field | None) -> RuleBook:
        book = RuleBook.load(
            self.rules or ("spl-2025" if field and field.name.startswith("spl") else "hsl-2026")
        )
        return book.changed(
            calls=self.calls, players=book.players or (field and self.division_on(field).players)
        )

    @property
    def sides(self) -> Sides:
        return Sides(self.left, self.right)

    @property
    def sizes(self) -> tuple[tuple[float, float] | None, float | None]:
        """The robots' heights and the ball's diameter, as given or as the division implies."""
        if self.division is None:
            return self.robot_height, self.ball_diameter
        division = DIVISIONS[self.division]
        return self.robot_height or division.robot_height, self.ball_diameter or division.ball_diameter
