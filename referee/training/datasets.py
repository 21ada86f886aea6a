"""Telling which layout a set of real pictures has."""

from pathlib import Path

from referee.errors import RefereeError
from referee.training.labels import LabelledPicture
from referee.training.layouts.coco import is_coco, read_coco
from referee.training.layouts.lists import LISTS, read_list
from referee.training.layouts.parts import entries, mentions
from referee.training.layouts.yolo import names_classes, read_yolo


def read_dataset(path: Path) -> list[LabelledPicture]:
    """`path` is a folder or a label file. Every picture is checked to exist."""
    try:
        pictures = _in_folder(path) if path.is_dir() else _in_file(path)
    except OSError as error:
        raise RefereeError(f"{error.filename or path}: {error.strerror}") from error
    if not pictures:
        raise RefereeError(f"{path}: there are no pictures in it")
    return sorted(pictures, key=lambda picture: picture.name)


def _in_file(path: Path) -> list[LabelledPicture]:
    if not path.exists():
        raise RefereeError(f"{path}: no such folder or label file")
    if names_classes(path):
        return read_yolo(path.parent, path)
    return read_coco(path) if path.suffix.lower() == ".json" else read_list(path)


def _in_folder(folder: Path) -> list[LabelledPicture]:
    names = entries(folder)
    coco = list(
        filter(
            is_coco, (*names.values(), *entries(names.get("annotations", folder / "annotations")).values())
        )
    )
    if "labels.json" in names or len(coco) == 1:
        return read_coco(names.get("labels.json", coco[0]))
    if coco:
        raise RefereeError(f"{folder}: it holds several COCO files; name one, such as {coco[0]}")
    lists = [names[name] for name in LISTS if name in names]
    if lists and not any(map(names_classes, names.values())):
        return [picture for path in lists for picture in read_list(path)]
    pictures = read_yolo(folder)
    # Pictures with no labels are background, so labels that were overlooked would do silent harm.
    if not any(picture.labels for picture in pictures):
        for path in filter(_may_hold_labels, sorted(folder.rglob("[!.]*"))):
            raise RefereeError(
                f"{folder}: no box was found, but {path} may hold labels; name a COCO or OpenCV file itself"
            )
    return pictures


def _may_hold_labels(path: Path) -> bool:
    suffix = path.suffix.lower()
    listing = suffix in (".txt", ".csv", ".dat", ".lst") and not path.stem.lower().startswith(
        ("readme", "licen")
    )
    return (
        is_coco(path)
        or (suffix == ".xml" and mentions(path, b"<bndbox"))
        or (listing and mentions(path, b"1"))
    )
