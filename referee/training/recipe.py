"""Everything that decides what a training run makes."""

from importlib.resources import as_file, files
from pathlib import Path
from typing import Literal

import yaml
from pydantic import Field

from referee.cascade.learning.settings import Plan, Strict
from referee.cascade.storage import SHIPPED
from referee.documents import read_document
from referee.training.labels import View


class PictureSet(Strict):
    path: Path  # a folder, or a label file
    field: str | None = None  # names the field if one fixed sideline camera took them all
    complete: bool = True  # False if objects of the model's classes may lack a box
    before: str | None = None  # uses only the file names that sort before this one
    weight: float = Field(default=1, gt=0, le=100)  # of its windows in the network's training
    background: float = Field(
        default=1, ge=0, le=100
    )  # scales how many pyramid levels are kept for negatives
    relit: float = Field(default=0, ge=0, le=1)  # the share of pictures that get another light
    guests: float = Field(default=0, ge=0, le=1)  # the share that gets rendered robots, people and balls
    views: dict[View, list[int]] = Field(default={})  # ids of COCO annotations


class Renders(Strict):
    halls: int = Field(ge=1, le=2000)
    pictures_per_hall: int = Field(ge=1, le=50)
    close: bool = False  # seen from among the robots, not from the sideline
    nao_mesh: Path | None = None


class Recipe(Plan):
    version: Literal[1] = 1
    renders: Renders | None = None
    sets: list[PictureSet] = Field(default=[])

    @classmethod
    def load(cls, name_or_path: str | Path) -> "Recipe":
        if name_or_path in SHIPPED:
            with as_file(files("referee.models") / f"{name_or_path}.yaml") as path:
                return cls.load(path)
        return read_document(Path(name_or_path), cls, "a recipe", yaml.safe_load)

    def without_folders(self) -> "Recipe":
        """As it is stored in a model, which gets passed on."""
        sets = [source.model_copy(update={"path": Path(source.path.name)}) for source in self.sets]
        return self.model_copy(update={"sets": sets})
