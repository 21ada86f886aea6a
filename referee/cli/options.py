"""The options that several commands share."""

from pathlib import Path
from typing import Annotated

from typer import Option

MATCH = "The match (worked out from the picture if left out)"

CameraFile = Annotated[
    Path | None, Option(metavar="FILE", help="From `referee calibrate`.", rich_help_panel=MATCH)
]
FieldName = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="spl-2019, spl-2020, hsl-s, hsl-m, hsl-l, kidsize, adultsize, or a JSON file.",
        rich_help_panel=MATCH,
    ),
]
DivisionName = Annotated[
    str | None, Option(metavar="NAME", help="small, middle or large.", rich_help_panel=MATCH)
]
RobotHeight = Annotated[str | None, Option(metavar="MIN,MAX", help="In metres.", rich_help_panel=MATCH)]
BallDiameter = Annotated[float | None, Option(metavar="METRES", help="As in 0.14.", rich_help_panel=MATCH)]
Left = Annotated[
    str | None, Option(metavar="COLOUR", help="Who defends the left goal.", rich_help_panel=MATCH)
]
Right = Annotated[
    str | None, Option(metavar="COLOUR", help="Who defends the right goal.", rich_help_panel=MATCH)
]
RULES = "The rules"
Rules = Annotated[
    str | None,
    Option(
        metavar="NAME|FILE",
        help="spl-2025, hsl-2026 or a file. Left out, it follows the field.",
        rich_help_panel=RULES,
    ),
]
Calls = Annotated[
    str | None,
    Option(
        metavar="KIND=HOW,...",
        help="call, propose or off, as in goal=propose,pushing=off.",
        rich_help_panel=RULES,
    ),
]
Practice = Annotated[
    bool,
    Option("--practice", help="Open play throughout: only goals and outs are called.", rich_help_panel=RULES),
]
GcLog = Annotated[
    Path | None, Option(metavar="FILE", help="The GameController's log of this match.", rich_help_panel=RULES)
]
GcOffset = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help="The log's time at the start. Left out, it is worked out.",
        rich_help_panel=RULES,
    ),
]
Out = Annotated[
    Path | None, Option(metavar="DIR", help="The match folder. Left out, a new one in your data folder.")
]
Headless = Annotated[bool, Option("--headless", help="Print the calls instead of opening the window.")]
Commentary = Annotated[bool, Option("--commentary", help="Comment on the play between the calls.")]
Mute = Annotated[bool, Option("--mute", help="Do not speak the calls.")]
