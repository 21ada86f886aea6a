"""OpenCV's lists: a line is a picture, then any boxes' count and each one's x, y, width and height."""

import re
from pathlib import Path

from referee.cascade.opencv import guessed_category
from referee.errors import RefereeError
from referee.geometry.records import Box
from referee.training.labels import LabelledPicture
from referee.training.layouts import parts

LISTS = ("info.dat", "info.txt", "info.lst", "positives.txt", "pos.txt", "bg.txt", "negatives.txt", "neg.txt")
UNNAMED = "object"
_LINE = re.compile(r'"?(.+?\.[a-z]+)"?((?:[\s,;]+[^\s,;]+)*)[\s,;]*', re.IGNORECASE)


def read_list(path: Path) -> list[LabelledPicture]:
    pictures, category = [], guessed_category(f"{path.resolve().parent.name} {path.stem}", UNNAMED)
    for line, where in parts.rows(path):
        if not (listed := _LINE.fullmatch(line)):
            raise RefereeError(f"{where}: it does not start with a picture's file name")
        count, *numbers = parts.numbers(listed[2], where) or [0]
        if len(numbers) != 4 * count:
            raise RefereeError(f"{where}: {count:g} boxes need {4 * count:g} numbers, not {len(numbers)}")
        labels = [
            parts.label(category, Box(*numbers[at : at + 4]), where) for at in range(0, len(numbers), 4)
        ]
        pictures.append(parts.picture(path.parent / listed[1].replace("\\", "/"), labels, path))
    return pictures
