"""The command line: arguments and printing only. Commands import what they need, so that help is quick."""

import sys
from collections.abc import Callable
from pathlib import Path

import typer

from referee.cli import commands, doctor, exporting, live, models
from referee.errors import RefereeError

app = typer.Typer(
    help="Referees RoboCup robot soccer from one sideline camera.\n\n"
    "With no command, or with just a VIDEO or a MATCH folder, it opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
COMMANDS: dict[str, Callable[..., None]] = {
    "demo": commands.demo,
    "analyze": commands.analyze,
    "judge": commands.judge,
    "live": live.live,
    "voices": live.voices,
    "doctor": doctor.doctor,
    "batch": exporting.batch,
    "export": exporting.export,
    "search": exporting.search,
    "calibrate": commands.calibrate,
    "detect": models.detect,
    "train": models.train,
    "evaluate": models.evaluate,
    "open": commands.open_window,
}
for name, command in COMMANDS.items():
    app.command(name)(command)


def main(arguments: list[str] | None = None) -> None:
    arguments = sys.argv[1:] if arguments is None else arguments
    if not arguments or _is_path(arguments[0]):
        arguments = ["open", *arguments]
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(arguments, prog_name="referee")
    except RefereeError as error:
        print(f"referee: {error}", file=sys.stderr)
        sys.exit(1)


def _is_path(word: str) -> bool:
    """A bare word that names no file is more likely a mistyped command."""
    path = Path(word)
    if word in COMMANDS or word.startswith("-"):
        return False
    return bool(path.suffix) or len(path.parts) > 1 or path.exists()
