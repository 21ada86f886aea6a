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
    out = out / f"{name}{FORMATS[name].ending}" if out.is_dir() else out
    for subject in subjects:
        summary, folder = subject.match.summary, subject.match.folder
        given = map(Path, filter(None, [*summary.sources, summary.gc_log]))
        kept = [*(folder / file for file in layout.FILES), *saved_parts(folder), *given]
        if out.resolve() in (path.resolve() for path in kept):
            raise RefereeError(f"{out}: this file belongs to the match in {folder}; name another")
    with writing(out):
        out.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".export-", dir=out.parent) as drafts:
            draft = Path(drafts) / f"draft{FORMATS[name].ending}"
            resolve_name(f"{__name__}.{FORMATS[name].writer}")(Request(subjects, draft, out, decimal_comma))
            draft.replace(out)
    return out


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
