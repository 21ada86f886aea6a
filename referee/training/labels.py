"""Sets of real pictures with COCO boxes."""

import json
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import pydantic

from referee.documents import read_document
from referee.errors import RefereeError
from referee.geometry.records import Array, Box
from referee.training.recipe import PictureSet
from referee.video.files import VideoFile

MAX_LABEL_BYTES = 200_000_000


class Label(NamedTuple):
    box: Box
    is_ball: bool  # every other class is taken for a robot
    ignored: bool


class LabelledPicture(NamedTuple):
    path: Path
    labels: list[Label]

    def read(self) -> Array:
        return next(iter(VideoFile(self.path))).bgr()


class _Image(pydantic.BaseModel):
    id: int
    file_name: str


class _Category(pydantic.BaseModel):
    id: int
    name: str


class _Annotation(pydantic.BaseModel):
    image_id: int
    category_id: int
    bbox: tuple[pydantic.FiniteFloat, pydantic.FiniteFloat, pydantic.FiniteFloat, pydantic.FiniteFloat]
    iscrowd: bool = False


class _Coco(pydantic.BaseModel):
    images: list[_Image]
    categories: list[_Category]
    annotations: list[_Annotation]


def labelled_pictures(source: PictureSet) -> list[LabelledPicture]:
    if not source.folder.is_dir():
        raise RefereeError(f"{source.folder}: no such folder of pictures")
    if source.labelled:
        pictures = _read_coco(source.folder / "labels.json")
    else:
        paths = (path for path in source.folder.iterdir() if path.suffix.lower() in (".jpg", ".jpeg", ".png"))
        pictures = [LabelledPicture(path, []) for path in paths]
    return sorted(picture for picture in pictures if not source.before or picture.path.name < source.before)


def _read_coco(path: Path) -> list[LabelledPicture]:
    coco = read_document(path, _Coco, "a COCO label file", json.loads, MAX_LABEL_BYTES)
    names = {category.id: category.name.lower() for category in coco.categories}
    labels = defaultdict(list)
    for annotation in coco.annotations:
        if annotation.category_id not in names:
            raise RefereeError(f"{path}: a box has the unknown category {annotation.category_id}")
        box = Box(*annotation.bbox)
        ignored = annotation.iscrowd or min(box.width, box.height) <= 0
        labels[annotation.image_id].append(Label(box, names[annotation.category_id] == "ball", ignored))
    return [LabelledPicture(path.parent / image.file_name, labels[image.id]) for image in coco.images]
