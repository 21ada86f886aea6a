"""Everything that decides what a training run makes."""

from importlib.resources import as_file, files
from pathlib import Path
from typing import Annotated, Literal, get_args

import pydantic
import yaml

from referee.cascade.boosting import Boosting
from referee.documents import read_document
from referee.vision.strips import BALL, ROBOT, Framing

Target = Literal["robot", "fallen", "ball"]
SHIPPED: tuple[Target, ...] = get_args(Target)


class _Strict(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid")


class PictureSet(_Strict):
    folder: Path  # pictures, and their COCO boxes in labels.json
    field: str | None = None  # names the field if one fixed sideline camera took them all
    complete: bool = True  # False if objects of the target's kind may lack a box
    labelled: bool = True  # False for pictures that show nothing to find, and have no labels.json
    before: str | None = None  # uses only the file names that sort before this one


class Renders(_Strict):
    halls: int = pydantic.Field(ge=1, le=2000)
    pictures_per_hall: int = pydantic.Field(ge=1, le=50)
    nao_mesh: Path | None = None


class Recipe(_Strict):
    version: Literal[1] = 1
    target: Target = "robot"
    seed: int = pydantic.Field(default=0, ge=0)
    rounds: list[Annotated[int, pydantic.Field(ge=1, le=8192)]] = pydantic.Field(
        default=[32, 128, 512], min_length=1, max_length=12
    )
    features: int = pydantic.Field(default=4000, ge=10, le=50_000)
    negatives_per_round: int = pydantic.Field(default=10_000, ge=20, le=200_000)
    boosting: Boosting = Boosting()
    renders: Renders | None = None
    sets: list[PictureSet] = []

    @classmethod
    def load(cls, name_or_path: str | Path) -> "Recipe":
        if name_or_path in SHIPPED:
            with as_file(files("referee.models") / f"{name_or_path}.yaml") as path:
                return cls.load(path)
        return read_document(Path(name_or_path), cls, "a recipe", yaml.safe_load)

    @property
    def framing(self) -> Framing:
        return BALL if self.target == "ball" else ROBOT

    @property
    def window(self) -> tuple[int, int]:
        return {"robot": (20, 16), "fallen": (16, 20), "ball": (12, 12)}[self.target]
