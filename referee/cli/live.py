"""The commands for a live match."""

from typing import Annotated

from typer import Argument

from referee.cli import live_options as own
from referee.cli import options as shared
from referee.errors import RefereeError


def live(
    source: Annotated[
        str, Argument(metavar="SOURCE", help="A camera (0, /dev/video2, camera:NAME), a URL or a file.")
    ],
    headless: shared.Headless = False,
    out: shared.Out = None,
    size: own.Size = None,
    rate: own.Rate = None,
    record: own.Record = True,
    resume: own.Resume = None,
    fresh: own.Fresh = False,
    link: own.LinkKind = "off",
    protocol: own.ProtocolName = "hsl-v20",
    to: own.To = None,
    teams: own.Teams = None,
    hands_free: own.HandsFree = False,
    delays: own.Delays = False,
    mute: shared.Mute = False,
    commentary: shared.Commentary = False,
    voice: own.VoiceName = None,
    speech_rate: own.SpeechRate = None,
    volume: own.Volume = None,
    camera: shared.CameraFile = None,
    field: shared.FieldName = None,
    division: shared.DivisionName = None,
    robot_height: shared.RobotHeight = None,
    ball_diameter: shared.BallDiameter = None,
    left: shared.Left = None,
    right: shared.Right = None,
    rules: shared.Rules = None,
    calls: shared.Calls = None,
    practice: shared.Practice = False,
) -> None:
    """Referee a camera, a stream, or a file played in real time."""
    from referee.cli.running import has_window, run_in_terminal, run_in_window, say
    from referee.link.protocols import PROTOCOLS
    from referee.link.target import Monitored, Target
    from referee.pipeline.job import Job, default_folder
    from referee.pipeline.settings import Settings
    from referee.speech.delivery import Delivery
    from referee.video.live import open_source

    settings = Settings.among(locals())
    settings.mode(link == "control")
    if delays and link != "control":
        raise RefereeError("--delays needs --link control")
    if practice and link == "monitor":
        raise RefereeError("--practice is open play throughout, so it follows no controller")
    delivery = None if mute else Delivery.chosen(voice, speech_rate, volume)
    control = Target.parse(to, teams, PROTOCOLS[protocol], delays) if link == "control" else None
    monitor = Monitored.parse(to, teams) if link == "monitor" else None
    if control:
        numbers = "{} (left) and {} (right)".format(*control.teams)
        say(f"Controlling teams {numbers} with {protocol} packets to {control.host}:{control.port}.")
    elif link == "off" and (to or teams):
        say("Nothing is sent: --to and --teams need --link control or --link monitor.")
    pictures = open_source(source, size, rate)
    job = Job(pictures, out or default_folder(), settings, True, delivery, control, monitor, commentary)
    (run_in_window if has_window(headless) else run_in_terminal)(job)


def voices() -> None:
    """List this computer's voices, for --voice."""
    from referee.cli.running import say
    from referee.speech import delivery

    for name, identity in delivery.voices().items():
        say(f"{name:40} {identity}")
