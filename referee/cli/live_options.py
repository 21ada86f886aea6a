"""The options of `referee live`: the camera, the link and the voice."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Option

CAMERA = "The camera and the recording"
Size = Annotated[
    str | None, Option(metavar="WxH", help="Left out, 1920x1080 or the next best.", rich_help_panel=CAMERA)
]
Rate = Annotated[
    float | None, Option(metavar="FRAMES", help="Frames a second. Left out, 30.", rich_help_panel=CAMERA)
]
Record = Annotated[bool, Option(help="Save a camera's video with the match.", rich_help_panel=CAMERA)]
Resume = Annotated[
    Path | None,
    Option(
        metavar="MATCH", help="Go on with this match: its score, clock and penalties.", rich_help_panel=CAMERA
    ),
]
Fresh = Annotated[
    bool,
    Option("--fresh", help="Begin a new match, though the last one was cut off.", rich_help_panel=CAMERA),
]

LINK = "The link to the robots"
LinkKind = Annotated[
    Literal["off", "monitor", "control"],
    Option(
        help="monitor advises beside the official controller; control takes its place.", rich_help_panel=LINK
    ),
]
HandsFree = Annotated[
    bool,
    Option("--hands-free", help="Start and resume play without the operator's key.", rich_help_panel=LINK),
]
ProtocolName = Annotated[
    Literal["hsl-v20", "hsl-v19", "spl-v18", "hl-v12"],
    Option(help="The packets that control sends. A monitor reads them all.", rich_help_panel=LINK),
]
To = Annotated[
    str | None,
    Option(
        metavar="HOST:PORT",
        help="The robots' address or interface (left out, this computer); or a monitor's controller.",
        rich_help_panel=LINK,
    ),
]
Teams = Annotated[str | None, Option(metavar="LEFT,RIGHT", help="The teams' numbers.", rich_help_panel=LINK)]
Delays = Annotated[
    bool,
    Option("--delays", help="Tell robots late of the whistle, as at a tournament.", rich_help_panel=LINK),
]

VOICE = "The voice"
VoiceName = Annotated[
    str | None, Option(metavar="NAME", help="One of `referee voices`.", rich_help_panel=VOICE)
]
SpeechRate = Annotated[
    int | None, Option(metavar="WORDS", help="Words a minute. Left out, 160.", rich_help_panel=VOICE)
]
Volume = Annotated[
    float | None,
    Option(metavar="PERCENT", help="Of words and whistle. Left out, 100.", rich_help_panel=VOICE),
]
