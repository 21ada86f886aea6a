"""What a user may say about a match. Whatever is left out is worked out from the picture."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Literal, Self

import pydantic

from referee.documents import first_problem
from referee.errors import RefereeError
from referee.game.divisions import DIVISIONS
from referee.geometry.records import Colour, Sides


def _spelled(word: object) -> object:
    return word.strip().lower().replace("grey", "gray") if isinstance(word, str) else word


def _range(value: object) -> object:
    """MIN,MAX, or one height for all."""
    parts = value.split(",") if isinstance(value, str) else [value] if isinstance(value, float) else value
    return parts * 2 if isinstance(parts, list) and len(parts) == 1 else parts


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

    @classmethod
    def of(cls, **options: object) -> "Settings":
        try:
            return cls.model_validate(options)
        except pydantic.ValidationError as error:
            raise RefereeError(first_problem(error).replace("_", " ")) from error

    @classmethod
    def among(cls, arguments: Mapping[str, object]) -> "Settings":
        """Picks the settings out of a command's arguments."""
        return cls.of(**{name: arguments[name] for name in cls.model_fields})

    @pydantic.model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.left and self.left == self.right:
            raise ValueError(f"left and right cannot both be {self.left}")
        if self.robot_height and self.robot_height[0] > self.robot_height[1]:
            raise ValueError("robot height: give MIN,MAX, the smaller first")
        return self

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
