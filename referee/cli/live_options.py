"""The options of `referee live`: the camera, the link and the voice."""

from typing import Annotated, Literal

from typer import Option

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
