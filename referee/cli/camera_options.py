"""The options for a camera and its recording."""

from pathlib import Path
from typing import Annotated

from typer import Option

PANEL = "The camera and the recording"

Size = Annotated[
    str | None, Option(metavar="WxH", help="Left out, 1920x1080 or the next best.", rich_help_panel=PANEL)
]
Rate = Annotated[
    float | None, Option(metavar="N", help="Frames a second. Left out, 30.", rich_help_panel=PANEL)
]
Record = Annotated[bool, Option(help="Save the video with the match.", rich_help_panel=PANEL)]
Resume = Annotated[
    Path | None,
    Option(metavar="MATCH", help="Go on with its score, clock and penalties.", rich_help_panel=PANEL),
]
Fresh = Annotated[
    bool, Option("--fresh", help="Begin a new match, though the last was cut off.", rich_help_panel=PANEL)
]
