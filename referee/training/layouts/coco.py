"""COCO: one JSON file for all the pictures."""

import json
from collections import defaultdict
from pathlib import Path

from pydantic import BaseModel, FiniteFloat

from referee.documents import read_document
from referee.errors import RefereeError
from referee.geometry.records import Box
from referee.training.labels import LabelledPicture
from referee.training.layouts import parts


class _Image(BaseModel):
    id: int | str
    file_name: str


class _Category(BaseModel):
    id: int
    name: str


class _Annotation(BaseModel):
    id: int | None = None
    image_id: int | str
    category_id: int
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    iscrowd: bool = False


class _Coco(BaseModel):
    images: list[_Image]
    categories: list[_Category]
    annotations: list[_Annotation]


def is_coco(path: Path) -> bool:
    """A file that is named like one counts, so that its damage is reported."""
    named = any(word in path.name.lower() for word in ("label", "annotation", "coco", "instances"))
    return path.suffix.lower() == ".json" and (named or parts.mentions(path, b'"annotations"'))


def read_coco(path: Path) -> list[LabelledPicture]:
    coco = read_document(path, _Coco, "a COCO label file", json.loads, parts.MAX_LABEL_BYTES)
    names, ids = {own.id: own.name for own in coco.categories}, {image.id for image in coco.images}
    if len(ids) < len(coco.images):
        raise RefereeError(f"{path}: two images have the same id")
    labels = defaultdict(list)
    for own in coco.annotations:
        if own.category_id not in names:
            raise RefereeError(f"{path}: a box has the unknown category {own.category_id}")
        if own.image_id not in ids:
            raise RefereeError(f"{path}: a box belongs to the unknown image {own.image_id}")
        labels[own.image_id].append(
            parts.label(names[own.category_id], Box(*own.bbox), str(path), own.iscrowd, own.id)
        )
    files = [image.file_name.replace("\\", "/") for image in coco.images]
    folder = _pictures_folder(path, files)
    return [
        parts.picture(folder / name, labels[own.id], path)
        for name, own in zip(files, coco.images, strict=True)
    ]


def _pictures_folder(path: Path, files: list[str]) -> Path:
    here, subset = path.parent, path.stem.rpartition("_")[2]
    folders = [
        here,
        here / "images",
        *(here / ".." / own for own in (f"images/{subset}", subset, "images", "")),
    ]
    return max(folders, key=lambda folder: sum((folder / name).is_file() for name in files[:20]))
