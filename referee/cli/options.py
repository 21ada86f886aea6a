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
Out = Annotated[
    Path | None, Option(metavar="DIR", help="The match folder. Left out, a new one in your data folder.")
]
Headless = Annotated[bool, Option("--headless", help="Print the calls instead of opening the window.")]
Mute = Annotated[bool, Option("--mute", help="Do not speak the calls.")]
