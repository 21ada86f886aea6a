"""The commands that work on match folders, and on many matches."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli.options import BallDiameter, Calls, DivisionName, FieldName, Practice, RobotHeight, Rules
from referee.errors import RefereeError


def export(
    matches: Annotated[
        list[Path],
        Argument(metavar="MATCH...", help="A match folder. For a table, several, or a folder of them."),
    ],
    out: Annotated[Path, Option(metavar="PATH", help="The file to write.")],
    format: Annotated[
        str | None,
        Option(
            metavar="NAME",
            help="html, csv, events, table, xlsx, json, mot, coco, vtt, video or highlights. "
            "Left out, it follows the file's ending.",
        ),
    ] = None,
    name: Annotated[
        list[str] | None, Option(metavar="COLOUR=NAME", help="A team's name, once for each team.")
    ] = None,
    decimal_comma: Annotated[
        bool, Option("--decimal-comma", help="CSV with semicolons, for a spreadsheet that writes 1,5.")
    ] = False,
) -> None:
    """Write a match's report, statistics, tracks, subtitles or clips."""
    from rich.console import Console

    from referee.export import export as write
    from referee.export.subject import Subject
    from referee.match.collection import open_matches

    if bad := next((pair for pair in name or () if "=" not in pair), None):
        raise RefereeError(f"name: {bad!r} is not COLOUR=NAME, as in blue=B-Human")
    names = dict(pair.split("=", 1) for pair in name or ())
    with Console().status("Exporting"):
        path = write([Subject(match, names) for match in open_matches(matches)], out, format, decimal_comma)
    print(f"Saved as {path}")


def search(
    match: Annotated[Path, Argument(metavar="MATCH", help="A match folder.")],
    words: Annotated[list[str] | None, Argument(metavar="[WORD...]", help="As in: red shot.")] = None,
) -> None:
    """List the shots, saves, passes, falls and calls that hold every word."""
    from referee.export.library import Match

    found = Match.open(match).events(" ".join(words or ()))
    for event in found:
        print(f"{event.time:7.1f} s  {event.words}")
    if not found:
        print("Nothing was found.")


def batch(
    folder: Annotated[Path, Argument(metavar="FOLDER", help="It holds a video or a folder for each match.")],
    out: Annotated[Path, Option(metavar="DIR", help="It gets a match folder for each, and a table.")],
    jobs: Annotated[
        int | None, Option(min=1, metavar="N", help="Matches at a time. Left out, one for every two cores.")
    ] = None,
    field: FieldName = None,
    division: DivisionName = None,
    robot_height: RobotHeight = None,
    ball_diameter: BallDiameter = None,
    rules: Rules = None,
    calls: Calls = None,
    practice: Practice = False,
) -> None:
    """Referee a folder of matches, several at a time. Run it again to go on where it stopped."""
    from referee.pipeline.batch import TABLE, referee_all
    from referee.pipeline.settings import Settings

    settings, failures = Settings.among(locals()), 0
    for name, outcome, failed in referee_all(folder, out, settings, jobs):
        print(f"{name}: {outcome}", flush=True)
        failures += failed
    if (out / TABLE).exists():
        print(f"The table of all matches is {out / TABLE}")
    if failures:
        raise RefereeError(f"{folder}: {failures} of its matches could not be refereed to the end")
