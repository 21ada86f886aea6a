"""What the readers share."""

import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pydantic

from referee.documents import read_document
from referee.errors import RefereeError
from referee.geometry.records import Box
from referee.training.labels import Label, LabelledPicture
from referee.video.stills import read_still

MAX_LABEL_BYTES = 200_000_000


def picture(path: Path, labels: list[Label], listed_in: Path) -> LabelledPicture:
    if not path.is_file():
        raise RefereeError(f"{listed_in}: the picture {path} is missing")
    return LabelledPicture(str(path), partial(read_still, path), labels)


def label(category: str, box: Box, where: str, ignored: bool = False, id: int | None = None) -> Label:
    if not all(abs(number) < 1e5 for number in box) or min(box.width, box.height) < 0:
        raise RefereeError(f"{where}: a box has a negative or impossible size: {list(box)}")
    return Label(" ".join(category.lower().split()), box, ignored or min(box.width, box.height) == 0, id=id)


def entries(folder: Path) -> dict[str, Path]:
    """By their names in lower case; none if it cannot be listed."""
    return {path.name.lower(): path for path in sorted(folder.glob("[!.]*"))}


def mentions(path: Path, word: bytes) -> bool:
    return path.is_file() and (path.stat().st_size > MAX_LABEL_BYTES or word in path.read_bytes())


def rows(path: Path, titled: bool = True) -> Iterator[tuple[str, str]]:
    """Each line that is not empty, a comment or a first one of bare words, and its place for a message."""
    lines = read_document(path, pydantic.RootModel[list[str]], "a text file", _lines, MAX_LABEL_BYTES).root
    for number, line in enumerate(map(str.strip, lines), 1):
        if line.strip(" \t,;") and not line.startswith("#"):
            if not titled or re.search(r"\.|\b\d", line):
                yield line, f"{path}, line {number}"
            titled = False


def _lines(raw: bytes) -> list[str]:
    return raw.decode("utf-8-sig").splitlines()


def numbers(text: str, where: str) -> list[float]:
    try:
        return [float(word) for word in re.findall(r"[^\s,;]+", text)]
    except ValueError as error:
        raise RefereeError(f"{where}: {error}") from error
