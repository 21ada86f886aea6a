"""The files of a match folder, and the small ones' formats."""

import csv
import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import pydantic
import yaml

from referee.documents import first_problem, read_document, replacing
from referee.errors import RefereeError
from referee.game.actions import Action
from referee.game.book import RuleBook
from referee.game.log import GameLog
from referee.game.state import Mode
from referee.geometry.camera import Camera
from referee.geometry.records import Call, Sides

SUMMARY = "match.json"
CAMERA = "camera.json"
CAMERAS = "cameras.jsonl"  # where it stood after each bump
VIEW = "view.json"  # what it saw last, for a resume
ACTIONS = "actions.jsonl"
CALLS = "calls.jsonl"
TRACKS = "tracks.csv"
OBSTACLES = "obstacles.csv"
STATISTICS = "stats.csv"
REPORTS = "reports.csv"
RULES = "rules.yaml"
FIELD = "field.json"  # where there is no camera to hold it
FILES = (CAMERA, CAMERAS, VIEW, FIELD, RULES, ACTIONS, CALLS, TRACKS, OBSTACLES, REPORTS, STATISTICS, SUMMARY)

# A run that was killed stays "running".
Ending = Literal["running", "complete", "incomplete", "interrupted", "failed"]

_ACTION: pydantic.TypeAdapter[Action] = pydantic.TypeAdapter(
    Annotated[Action, pydantic.Field(discriminator="type")]
)


class Summary(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False)

    version: Literal[1, 2] = 2
    sources: list[str] = pydantic.Field(min_length=1)
    simulated: bool = False
    field: str
    rules: str
    mode: Mode
    gc_log: str | None = None
    gc_offset: float | None = None
    gc_aligned_by: str | None = None
    teams: Sides = Sides()
    names: dict[str, str] = {}
    status: Ending = "running"
    process: int | None = pydantic.Field(default=None, ge=0, lt=2**31)  # while it runs live
    problem: str | None = None
    frames: int = pydantic.Field(default=0, ge=0)
    duration: float = pydantic.Field(default=0.0, ge=0, le=1e6)


class CameraMove(pydantic.BaseModel):
    time: float = pydantic.Field(allow_inf_nan=False)
    camera: Camera


class Statistic(NamedTuple):
    statistic: str
    team: str
    player: int | None
    value: float
    unit: str


@contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise RefereeError(f"{path}: {error.strerror}") from error
    except pydantic.ValidationError as error:
        raise RefereeError(f"{path}: the file is damaged: {first_problem(error)}") from error
    except (ValueError, csv.Error) as error:
        raise RefereeError(f"{path}: the file is damaged: {error}") from error


def read_summary(folder: Path) -> Summary:
    if not (folder / SUMMARY).exists():
        cause = f"it holds no {SUMMARY}" if folder.exists() else "no such folder"
        raise RefereeError(f"{folder}: not a match folder: {cause}")
    return read_document(folder / SUMMARY, Summary, "a match file", json.loads)


def write_summary(folder: Path, summary: Summary) -> None:
    with replacing(folder / SUMMARY) as file:
        file.write(json.dumps(summary.model_dump(), indent=2) + "\n")


def read_log(folder: Path, summary: Summary) -> GameLog:
    with reading(folder / ACTIONS):
        lines = _json_lines(folder / ACTIONS)
        if summary.version == 1:  # it knew only open play, which the operator could halt
            kept = (_ACTION.validate_json(line) for line in lines if not re.search(r'"(stop_)?play"', line))
            return GameLog(RuleBook.load(summary.rules), "practice", kept)
        return GameLog(RuleBook.load(folder / RULES), summary.mode, map(_ACTION.validate_json, lines))


def write_rules(folder: Path, book: RuleBook) -> None:
    with replacing(folder / RULES) as file:
        yaml.safe_dump(book.model_dump(), file, sort_keys=False)


def action_line(action: Action) -> str:
    return json.dumps(asdict(action), default=float) + "\n"


def append_action(folder: Path, action: Action) -> None:
    """On disk when this returns."""
    _rewrite(folder / ACTIONS, action_line(action))


def camera_line(time: float, camera: Camera) -> str:
    return CameraMove(time=round(time, 3), camera=camera).model_dump_json() + "\n"


def read_cameras(folder: Path) -> list[CameraMove]:
    with reading(path := folder / CAMERAS):
        return [CameraMove.model_validate_json(line) for line in _json_lines(path)] if path.exists() else []


def mend_lines(folder: Path) -> None:
    """Before more are added: each file of JSON lines ends in a whole one."""
    for path in (folder / ACTIONS, folder / CAMERAS):
        with reading(path):
            if path.exists() and path.read_bytes()[-1:] not in b"\n":
                _rewrite(path)


def _rewrite(path: Path, more: str = "") -> None:
    with replacing(path) as file:
        file.writelines([*(f"{line}\n" for line in _json_lines(path)), more])
        file.flush()
        os.fsync(file.fileno())


def _json_lines(path: Path) -> list[str]:
    """Without the half line that a power cut may have left at the end."""
    *lines, last = path.read_text(encoding="utf-8-sig").split("\n")
    with suppress(ValueError):
        json.loads(last)
        lines.append(last)
    return [line for line in lines if line.strip()]


def write_calls(folder: Path, calls: Iterable[Call]) -> None:
    with replacing(folder / CALLS) as file:
        for call in calls:
            numbers = {
                name: round(float(getattr(call, name)), 3) for name in ("time", "decided", "confidence")
            }
            position = [round(float(value), 3) for value in call.position]
            file.write(json.dumps(asdict(call) | numbers | {"position": position}) + "\n")


def read_statistics(folder: Path) -> list[Statistic]:
    with reading(folder / STATISTICS), (folder / STATISTICS).open(encoding="utf-8-sig", newline="") as file:
        rows = [row for row in csv.reader(file) if any(row)][1:]
        return [
            Statistic(name, team, int(player) if player else None, float(value), unit)
            for name, team, player, value, unit in rows
        ]


def write_statistics(folder: Path, rows: Iterable[Statistic]) -> None:
    with replacing(folder / STATISTICS) as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(Statistic._fields)
        writer.writerows((name, team, player, f"{value:g}", unit) for name, team, player, value, unit in rows)
