"""Many matches: their recordings in a folder, and their match folders."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from referee.errors import RefereeError
from referee.match import layout
from referee.match.folder import Match
from referee.video.chapters import takes_of

VIDEOS = (".mp4", ".mov", ".m4v", ".mkv", ".avi", ".mts", ".m2ts", ".ts", ".webm", ".mpg", ".mpeg")
LOGS = (".yaml", ".yml")


class Fixture(NamedTuple):
    name: str
    videos: list[Path]
    logs: list[Path]
    camera: Path | None


def fixtures(folder: Path) -> list[Fixture]:
    """Each subfolder with videos is one match, and so is each video or GoPro take beside them."""
    entries = _listing(folder)
    found = [
        Fixture(
            take[0].stem,
            take,
            [log for log in _ending(entries, LOGS) if log.stem == take[0].stem],
            _camera(entries),
        )
        for take in takes_of(_ending(entries, VIDEOS))
    ]
    for each in entries:
        if each.is_dir() and not (each / layout.SUMMARY).exists() and _ending(own := _listing(each), VIDEOS):
            logs = [log for log in _ending(own, LOGS) if "log" in log.stem.lower()]
            found.append(Fixture(each.name, _ending(own, VIDEOS), logs, _camera(own) or _camera(entries)))
    if not found:
        raise RefereeError(f"{folder}: neither it nor a folder in it holds a video")
    name, count = Counter(fixture.name.casefold() for fixture in found).most_common(1)[0]
    if count > 1:
        raise RefereeError(f"{folder}: {count} of its matches are called {name}; rename one")
    return found


def open_matches(paths: Iterable[Path]) -> list[Match]:
    """A folder of match folders stands for all of them."""
    folders = []
    for path in paths:
        is_single = not path.is_dir() or (path / layout.SUMMARY).exists()
        inside = [] if is_single else [each for each in _listing(path) if (each / layout.SUMMARY).exists()]
        folders += inside or [path]
    return [Match.open(folder) for folder in folders]


def _listing(folder: Path) -> list[Path]:
    """As people count: part 2 comes before part 10. Hidden files are what other systems leave behind."""
    with layout.reading(folder):
        entries = [path for path in folder.iterdir() if not path.name.startswith(".")]
    return sorted(
        entries, key=lambda path: re.sub(r"\d+", lambda digits: digits[0].zfill(20), path.name.casefold())
    )


def _ending(entries: list[Path], endings: tuple[str, ...]) -> list[Path]:
    return [path for path in entries if path.suffix.lower() in endings and not path.is_dir()]


def _camera(entries: list[Path]) -> Path | None:
    return next((path for path in entries if path.name.lower() == layout.CAMERA), None)
