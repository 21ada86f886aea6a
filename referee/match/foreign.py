"""Reading a tracks file from any source, as people save them."""

import csv
import math
from array import array
from collections.abc import Iterator
from itertools import chain, islice, pairwise
from pathlib import Path

import numpy as np

from referee.errors import RefereeError
from referee.geometry.records import COLOURS, JERSEYS, Array

MAX_BYTES = 300_000_000  # some two hours of a full match
FARTHEST, LATEST = 100.0, 1e6  # metres and seconds
COLUMNS = ("time", "frame", "object", "id", "team", "player", "x", "y", "fallen")
NEEDED = ("time", "object", "id", "team", "x", "y")
OBJECTS = ("robot", "ball", "obstacle")
TIME, FRAME, OBJECT, ID, TEAM, PLAYER, X, Y, FALLEN = range(len(COLUMNS))
ROBOT, BALL = OBJECTS.index("robot"), OBJECTS.index("ball")
NONE = -1
NAMED_IDS = 10**6  # from here on, ids are of our making
LONGEST_STEP = 2.0  # seconds from one frame to the next, as a rule
_END: tuple[int, list[str]] = (0, [])
_FALLEN = {"": 0, "0": 0, "false": 0, "no": 0, "1": 1, "true": 1, "yes": 1, "0.0": 0, "1.0": 1}


def read_table(path: Path) -> Array:
    """The columns as numbers, in order of time. A word becomes its place in `OBJECTS` or `COLOURS`."""
    values = array("d")
    try:
        if path.stat().st_size > MAX_BYTES:
            raise RefereeError(f"{path}: not a tracks file: it is larger than {MAX_BYTES // 10**6} MB")
        names: dict[str, int] = {}
        for line, cells in _rows(path):
            try:
                values.extend(_numbers(cells, names))
            except ValueError as error:
                raise RefereeError(f"{path}: line {line}: {error}") from error
    except OSError as error:
        raise RefereeError(f"{path}: {error.strerror}") from error
    except (UnicodeError, csv.Error) as error:
        raise RefereeError(f"{path}: not a tracks file: it is no CSV text") from error
    table = np.frombuffer(values).reshape(-1, len(COLUMNS))
    table = table[np.argsort(table[:, TIME], kind="stable")]
    steps = np.diff(np.unique(table[:, TIME]))
    if len(steps) and (step := np.median(steps)) > LONGEST_STEP:
        raise RefereeError(f"{path}: time: its frames are {step:g} s apart; times must be in seconds")
    _tell_apart(table)
    return table


def _tell_apart(table: Array) -> None:
    """Where each team numbers its robots from 1, an id needs its team."""
    rows = np.flatnonzero((table[:, OBJECT] == ROBOT) & (table[:, TEAM] != NONE))
    times, ids, teams = (table[rows, column] for column in (TIME, ID, TEAM))
    order = np.lexsort((ids, times))
    same = (np.diff(times[order]) == 0) & (np.diff(ids[order]) == 0)
    if (same & (np.diff(teams[order]) != 0)).any():
        table[rows, ID] = 1 + np.unique(ids * len(COLOURS) + teams, return_inverse=True)[1]
        table[(table[:, OBJECT] == ROBOT) & (table[:, TEAM] == NONE), ID] += NAMED_IDS


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    with path.open("rb") as file:
        encoding = "utf-16" if file.read(2) in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig"
    with path.open(encoding=encoding, newline="") as file:
        lines = iter(lambda: file.readline(10_000), "")
        skipped, separator, header = _header(path, lines)
        places = [header.index(name) if name in header else None for name in COLUMNS]
        width = max(header.index(name) for name in NEEDED) + 1
        rows = enumerate(
            csv.reader(lines, delimiter=separator, skipinitialspace=separator != "\t"), skipped + 1
        )
        for (line, cells), following in pairwise(chain(rows, [_END])):
            if len(cells) < width and following is _END:
                return  # a crash may have left half a row
            if any(cell.strip() for cell in cells):
                if len(cells) < width:
                    raise RefereeError(f"{path}: line {line}: it has {len(cells)} of {len(header)} columns")
                yield (
                    line,
                    ["" if at is None or at >= len(cells) else cells[at].strip().lower() for at in places],
                )


def _header(path: Path, lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """A title may stand above it."""
    fewest = list(NEEDED)
    for number, line in enumerate(islice(lines, 20), 1):
        for separator in ",;\t":
            header = [cell.strip().lower() for cell in next(csv.reader([line], delimiter=separator), [])]
            fewest = min(fewest, [name for name in NEEDED if name not in header], key=len)
            if not fewest:
                return number, separator, header
    raise RefereeError(f"{path}: not a tracks file: it has no column {', '.join(fewest)}")


def _numbers(cells: list[str], names: dict[str, int]) -> tuple[float, ...]:
    time, frame, kind, name, team, player, x, y, fallen = cells
    if kind not in OBJECTS:
        raise ValueError(f"object: {kind!r} is not one of {', '.join(OBJECTS)}")
    if kind == "ball" and x in ("", "nan") and y in ("", "nan"):
        return ()  # its place is unknown
    team = team.replace("grey", "gray") if kind == "robot" else ""
    if team not in (*COLOURS, "", "unknown"):
        raise ValueError(f"team: {team!r} is not a jersey colour ({', '.join(COLOURS)})")
    if fallen not in _FALLEN:
        raise ValueError(f"fallen: {fallen!r} is not 0 or 1")
    if kind == "robot" and not name:
        raise ValueError("id: a robot needs one")
    name, player = name.removesuffix(".0"), player.removesuffix(".0")  # as data frames write whole numbers
    return (
        _number("time", time, 0, LATEST),
        _number("frame", frame, 0, 1e9) if frame else NONE,
        OBJECTS.index(kind),
        int(name) if name.isdecimal() and len(name) < 7 else names.setdefault(name, NAMED_IDS + len(names)),
        COLOURS.index(team) if team in COLOURS else NONE,
        _number("player", player, 1, JERSEYS) if kind == "robot" and player not in ("", "0", "-1") else NONE,
        _number("x", x, -FARTHEST, FARTHEST, " metres"),
        _number("y", y, -FARTHEST, FARTHEST, " metres"),
        _FALLEN[fallen],
    )


def _number(column: str, text: str, low: float, high: float, unit: str = "") -> float:
    try:
        value = float(text.replace(",", "."))
    except ValueError:
        value = math.nan
    if not low <= value <= high:
        raise ValueError(f"{column}: {text[:20]!r} is not a number from {low:g} to {high:g}{unit}")
    return value
