"""A report in one HTML file. Its template escapes every text."""

import os
from collections import Counter
from importlib.resources import files
from pathlib import Path
from urllib.parse import quote

from jinja2 import Environment, StrictUndefined

from referee.export import plots, records
from referee.export.story import story
from referee.export.subject import Request, Subject, clock
from referee.stats.comparison import compare
from referee.stats.index import searched_text
from referee.stats.measures import MEASURES

BEFORE = 2.0  # seconds of video before an event, at which its link begins


def write(request: Request) -> None:
    subject = request.subject
    pages = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    pages.filters |= {"clock": clock, "number": _number, "label": _label}
    template = pages.from_string((files("referee.resources") / "report.html").read_text("utf-8"))
    comparison = compare(subject.match)
    cells = {(row.statistic, row.team, row.player, row.half): row for row in subject.rows}
    players = sorted({(subject.place_of(row.team), row.player) for row in subject.rows if row.player})
    page = template.render(
        subject=subject,
        summary=subject.match.summary,
        field=subject.match.field,
        story=story(subject),
        measures=[
            each
            for each in MEASURES
            if any((each.name, team) in subject.totals for team in ("", *subject.teams))
        ],
        halves=list(dict.fromkeys(row.half for row in subject.rows)),
        cells=cells,
        players=[
            (subject.teams[team], player, plots.heat(subject, team, player)) for team, player in players
        ],
        heats=[plots.heat(subject, team) for team in (0, 1, None)],
        shots=plots.shots(subject),
        course=plots.course(subject),
        comparison=comparison,
        results=Counter(pairing.result for pairing in comparison),
        events=[(event, searched_text(event, subject.names)) for event in subject.events],
        video=_video_link(subject, request.destination),
        before=BEFORE,
        definitions=records.definitions().rows,
    )
    request.path.write_text(page, encoding="utf-8", errors="replace")


def _video_link(subject: Subject, report: Path) -> str | None:
    """Relative, so that the two can be moved together."""
    source, *more = map(Path, subject.match.summary.sources)
    if more or source.suffix.lower() not in (".mp4", ".mov", ".mkv", ".webm") or not source.is_file():
        return None
    if source.anchor != report.absolute().anchor:
        return source.as_uri()
    return quote(os.fsencode(Path(os.path.relpath(source, report.parent)).as_posix()))


def _number(value: float, unit: str) -> str:
    if unit == "count":
        return f"{value:.0f}"
    digits = 0 if value >= 100 or unit == "%" else 1 if value >= 10 or unit == "s" else 2
    return f"{value:.{digits}f}" + ("%" if unit == "%" else f"\N{NO-BREAK SPACE}{unit}")


def _label(name: str | None) -> str:
    return (name or "match").replace("_", " ").capitalize()
