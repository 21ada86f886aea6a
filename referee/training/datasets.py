"""Sets of real pictures: COCO, YOLO, OpenCV's lists, or bare pictures that show nothing to find."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pydantic
import yaml
from pydantic import FiniteFloat

from referee.cascade.opencv import guessed_category
from referee.documents import read_document
from referee.errors import RefereeError
from referee.geometry.records import Box
from referee.training.labels import Label, LabelledPicture
from referee.video.stills import read_still, stills_in

MAX_LABEL_BYTES = 200_000_000
YOLO_NAMES = ("classes.txt", "obj.names", "data.yaml", "dataset.yaml")
OPENCV_LISTS = (
    "info.dat",
    "info.txt",
    "info.lst",
    "positives.txt",
    "pos.txt",
    "bg.txt",
    "negatives.txt",
    "neg.txt",
)
_LISTED = re.compile(r"(.+?\.[a-z]+)((?:[\s,;]+\S+)*)", re.IGNORECASE)


def read_dataset(path: Path) -> list[LabelledPicture]:
    """`path` is a folder, a COCO file or an OpenCV list. Every picture is checked to exist."""
    if not path.exists():
        raise RefereeError(f"{path}: no such folder or label file")
    if path.is_dir():
        pictures = _in_folder(path)
    elif path.name.lower() in YOLO_NAMES:
        pictures = _yolo(path.parent, path)
    else:
        pictures = _coco(path) if path.suffix.lower() == ".json" else _opencv_list(path)
    if not pictures:
        raise RefereeError(f"{path}: there are no pictures in it")
    return sorted(pictures, key=lambda picture: picture.name)


def _in_folder(folder: Path) -> list[LabelledPicture]:
    names = {path.name.lower(): path for path in sorted(folder.iterdir()) if path.name[0] != "."}
    coco = [path for name, path in names.items() if name.endswith(".json")]
    if "labels.json" in names or len(coco) == 1:
        return _coco(names.get("labels.json", coco[0]))
    if lists := [names[name] for name in OPENCV_LISTS if name in names]:
        return [picture for path in lists for picture in _opencv_list(path)]
    if coco:
        raise RefereeError(f"{folder}: it holds several JSON files; name the one with the labels")
    beside = (
        path for parent in (folder, *folder.absolute().parents[:2]) for path in sorted(parent.iterdir())
    )
    return _yolo(folder, next((path for path in beside if path.name.lower() in YOLO_NAMES), None))


def _picture(path: Path, labels: list[Label], listed_in: Path) -> LabelledPicture:
    if not path.is_file():
        raise RefereeError(f"{listed_in}: the picture {path} is missing")
    return LabelledPicture(str(path), partial(read_still, path), labels)


def _label(category: str, box: Box, where: str, ignored: bool = False, id: int | None = None) -> Label:
    if not all(abs(number) < 1e5 for number in box) or min(box.width, box.height) < 0:
        raise RefereeError(f"{where}: a box has a negative or impossible size: {list(box)}")
    return Label(" ".join(category.lower().split()), box, ignored or min(box.width, box.height) == 0, id=id)


class _Image(pydantic.BaseModel):
    id: int | str
    file_name: str


class _Category(pydantic.BaseModel):
    id: int
    name: str


class _Annotation(pydantic.BaseModel):
    id: int | None = None
    image_id: int | str
    category_id: int
    bbox: tuple[FiniteFloat, FiniteFloat, FiniteFloat, FiniteFloat]
    iscrowd: bool = False


class _Coco(pydantic.BaseModel):
    images: list[_Image]
    categories: list[_Category]
    annotations: list[_Annotation]


def _coco(path: Path) -> list[LabelledPicture]:
    coco = read_document(path, _Coco, "a COCO label file", json.loads, MAX_LABEL_BYTES)
    names, ids = (
        {category.id: category.name for category in coco.categories},
        {image.id for image in coco.images},
    )
    if len(ids) < len(coco.images):
        raise RefereeError(f"{path}: two images have the same id")
    labels = defaultdict(list)
    for own in coco.annotations:
        if own.category_id not in names:
            raise RefereeError(f"{path}: a box has the unknown category {own.category_id}")
        if own.image_id not in ids:
            raise RefereeError(f"{path}: a box belongs to the unknown image {own.image_id}")
        labels[own.image_id].append(
            _label(names[own.category_id], Box(*own.bbox), str(path), own.iscrowd, own.id)
        )
    folder = path.parent / "images" if (path.parent / "images").is_dir() else path.parent
    return [_picture(_found(own.file_name, folder, path.parent), labels[own.id], path) for own in coco.images]


def _found(name: str, *folders: Path) -> Path:
    paths = [folder / name.replace("\\", "/") for folder in folders]
    return next((path for path in paths if path.is_file()), paths[-1])


class _Lines(pydantic.RootModel[list[str]]):
    pass


def _rows(path: Path) -> Iterator[tuple[str, str]]:
    """Each line that is neither empty nor a comment, and its place for a message."""
    lines = read_document(
        path, _Lines, "a text file", lambda raw: raw.decode("utf-8-sig").splitlines(), MAX_LABEL_BYTES
    )
    for number, line in enumerate(lines.root, 1):
        if line.strip(" \t,;") and not line.lstrip().startswith("#"):
            yield line.strip(), f"{path}, line {number}"


def _numbers(text: str, where: str) -> list[float]:
    try:
        return [float(word) for word in re.findall(r"[^\s,;]+", text)]
    except ValueError as error:
        raise RefereeError(f"{where}: {error}") from error


def _opencv_list(path: Path) -> list[LabelledPicture]:
    """A line is a picture, then for positives their count and each one's x, y, width and height."""
    pictures, category = [], guessed_category(f"{path.absolute().parent.name} {path.stem}", "object")
    for line, where in _rows(path):
        if not (listed := _LISTED.fullmatch(line)):
            raise RefereeError(f"{where}: it does not start with a picture's file name")
        count, *numbers = _numbers(listed[2], where) or [0]
        if len(numbers) != 4 * count:
            raise RefereeError(f"{where}: {count:g} boxes need {4 * count:g} numbers, not {len(numbers)}")
        labels = [_label(category, Box(*numbers[at : at + 4]), where) for at in range(0, len(numbers), 4)]
        pictures.append(_picture(_found(listed[1], path.parent), labels, path))
    return pictures


class _YoloNames(pydantic.BaseModel):
    names: list[str] | dict[int, str]


def _yolo(folder: Path, names_file: Path | None) -> list[LabelledPicture]:
    """A picture's text file, if it shows anything, lies beside it or under `labels` instead of `images`."""
    names: list[str] | dict[int, str] = []
    if names_file and names_file.suffix.lower() == ".yaml":
        names = read_document(names_file, _YoloNames, "a YOLO data file", yaml.safe_load).names
    elif names_file:
        names = [line for line, _ in _rows(names_file)]
    named, pictures = names if isinstance(names, dict) else dict(enumerate(names)), []
    for path in stills_in(folder):
        mirrored = Path(*("labels" if part.lower() == "images" else part for part in path.absolute().parts))
        text = next(
            (own for own in (path.with_suffix(".txt"), mirrored.with_suffix(".txt")) if own.is_file()), None
        )
        rows = list(_rows(text)) if text else []
        size = read_still(path).size if rows else (0, 0)
        pictures.append(_picture(path, [_yolo_label(*row, named, size) for row in rows], folder))
    return pictures


def _yolo_label(line: str, where: str, names: dict[int, str], size: tuple[int, int]) -> Label:
    numbers = _numbers(line, where)
    if len(numbers) != 5 or not all(-0.5 <= share <= 1.5 for share in numbers[1:]):
        raise RefereeError(f"{where}: expected a class, then x, y, width and height as shares of the picture")
    if numbers[0] not in names:
        raise RefereeError(f"{where}: class {numbers[0]:g} is not named in a classes.txt or data.yaml")
    x, y, width, height = (share * side for share, side in zip(numbers[1:], size * 2, strict=True))
    return _label(names[int(numbers[0])], Box(x - width / 2, y - height / 2, width, height), where)
