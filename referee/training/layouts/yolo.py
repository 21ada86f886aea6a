"""YOLO: a text file for each picture that shows anything, beside it or under `labels` instead of `images`."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

import yaml
from pydantic import BaseModel

from referee.documents import read_document
from referee.errors import RefereeError
from referee.geometry.records import Box
from referee.training.labels import Label, LabelledPicture
from referee.training.layouts import parts
from referee.video.stills import read_still, stills_in


class _DataFile(BaseModel):
    names: list[str] | dict[int, str]


def names_classes(path: Path) -> bool:
    if path.suffix.lower() in (".yaml", ".yml"):
        return parts.mentions(path, b"names:")
    return path.name.lower() in ("classes.txt", "obj.names")


def read_yolo(folder: Path, names_file: Path | None = None) -> list[LabelledPicture]:
    listing, paths = cache(parts.entries), stills_in(folder)
    texts = [_text_of(path.parent.resolve(), f"{path.stem}.txt".lower(), listing) for path in paths]
    homes = (folder, *{text.parent: None for text in texts if text}, *folder.resolve().parents[:2])
    names = _names(
        names_file
        or next((own for home in homes for own in listing(home).values() if names_classes(own)), None)
    )
    pictures = []
    for path, text in zip(paths, texts, strict=True):
        rows = list(parts.rows(text)) if text else []
        size = read_still(path).size if rows else (0, 0)
        pictures.append(parts.picture(path, [_label(*row, names, size) for row in rows], folder))
    return pictures


def _text_of(folder: Path, name: str, listing: Callable[[Path], dict[str, Path]]) -> Path | None:
    images = next((own for own in (folder, *folder.parents) if own.name.lower() == "images"), None)
    labels = listing(images.parent).get("labels") if images else None
    mirrored = listing(labels / folder.relative_to(images)) if images and labels else {}
    return listing(folder).get(name) or mirrored.get(name)


def _names(path: Path | None) -> dict[int, str]:
    if path is None or path.suffix.lower() not in (".yaml", ".yml"):
        return dict(enumerate(line for line, _ in parts.rows(path, titled=False))) if path else {}
    names = read_document(path, _DataFile, "a YOLO data file", yaml.safe_load).names
    return names if isinstance(names, dict) else dict(enumerate(names))


def _label(line: str, where: str, names: dict[int, str], size: tuple[int, int]) -> Label:
    numbers = parts.numbers(line, where)
    if len(numbers) != 5 or not all(-0.5 <= share <= 1.5 for share in numbers[1:]):
        raise RefereeError(f"{where}: expected a class, then x, y, width and height as shares of the picture")
    if numbers[0] not in names:
        raise RefereeError(f"{where}: class {numbers[0]:g} is not named in a classes.txt or data.yaml")
    x, y, width, height = (share * side for share, side in zip(numbers[1:], size * 2, strict=True))
    return parts.label(names[int(numbers[0])], Box(x - width / 2, y - height / 2, width, height), where)
