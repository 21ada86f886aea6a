"""The exports. A new one is a file here with a function of a `Request`, and a line in `FORMATS`."""

from collections.abc import Sequence
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory
from typing import NamedTuple

from referee.documents import writing
from referee.errors import RefereeError
from referee.export.subject import Request, Subject
from referee.match import layout
from referee.match.collection import VIDEOS
from referee.video.recorder import saved_parts


class Format(NamedTuple):
    ending: str  # the first format with an ending is the one that it stands for
    writer: str  # imported on first use, as the videos' libraries take a second


FORMATS = {
    "html": Format(".html", "report:write"),
    "csv": Format(".csv", "sheets:write_statistics"),
    "events": Format(".csv", "sheets:write_events"),
    "table": Format(".csv", "sheets:write_matches"),
    "xlsx": Format(".xlsx", "workbook:write"),
    "json": Format(".json", "document:write"),
    "mot": Format(".txt", "mot:write"),
    "coco": Format(".json", "coco:write"),
    "vtt": Format(".vtt", "subtitles:write"),
    "video": Format(".mp4", "films:write_annotated"),
    "highlights": Format(".mp4", "films:write_highlights"),
}
_SYNONYMS = {"report": "html", "webvtt": "vtt", "motchallenge": "mot"}


def export(
    subjects: Sequence[Subject], out: Path, name: str | None = None, decimal_comma: bool = False
) -> Path:
    """An earlier file is replaced only by a whole new one, and never one that a match is made of."""
    name = _format_for(out, name, len(subjects))
    ending = FORMATS[name].ending
    with writing(out):
        out = out / f"{name}{ending}" if out.is_dir() or not out.suffix else out
        if out.suffix.lower() in {*VIDEOS, *(each.ending for each in FORMATS.values())} - {ending}:
            raise RefereeError(f"{out}: the format {name} ends in {ending}, not in {out.suffix}")
        _check_is_no_input(subjects, out)
        if out.exists():
            out.open("r+b").close()  # a rename would go past its write protection
        out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".export-", dir=out.parent) as drafts:
            draft = Path(drafts) / f"draft{ending}"
            resolve_name(f"{__name__}.{FORMATS[name].writer}")(Request(subjects, draft, out, decimal_comma))
            draft.replace(out)
    return out


def _check_is_no_input(subjects: Sequence[Subject], out: Path) -> None:
    folder = out.resolve().parent
    owners = {}
    if (folder / layout.SUMMARY).exists():
        owners = dict.fromkeys([*(folder / file for file in layout.FILES), *saved_parts(folder)], folder)
    for match in (subject.match for subject in subjects):
        given = filter(None, [*match.summary.sources, match.summary.gc_log])
        owners |= {Path(path).resolve(): match.folder for path in given}
    if owner := owners.get(out.resolve()):
        raise RefereeError(f"{out}: this file belongs to the match in {owner}; name another")


def _format_for(out: Path, name: str | None, matches: int) -> str:
    by_ending = (each for each, own in FORMATS.items() if own.ending == out.suffix.lower())
    name = name.lower() if name else "table" if matches > 1 else next(by_ending, None)
    if name is None:
        raise RefereeError(f"{out}: its ending names no format; give one of {', '.join(FORMATS)}")
    if (name := _SYNONYMS.get(name, name)) not in FORMATS:
        raise RefereeError(f"format: {name!r} is not one of {', '.join(FORMATS)}")
    if matches > 1 and name != "table":
        raise RefereeError(
            f"format: {name} is of one match, and {matches} were given; only table takes several"
        )
    return name
