"""The commands that referee."""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from referee.cli.options import (
    BallDiameter,
    Calls,
    CameraFile,
    DivisionName,
    FieldName,
    GcLog,
    GcOffset,
    Headless,
    Left,
    Mute,
    Out,
    Practice,
    Right,
    RobotHeight,
    Rules,
)
from referee.errors import RefereeError

LINK = "The link to the robots"


def demo(headless: Headless = False, out: Out = None, mute: Mute = False) -> None:
    """Referee the bundled, simulated clip."""
    from referee.cli.running import has_window, run_in_terminal, run_in_window
    from referee.pipeline.job import Job, default_folder, demo_clip
    from referee.pipeline.settings import Settings

    shown = has_window(headless)
    job = Job(demo_clip(), out or default_folder(), Settings(), live=shown, speak=shown and not mute)
    (run_in_window if shown else run_in_terminal)(job)


def analyze(
    videos: Annotated[list[Path], Argument(metavar="VIDEO...", help="Consecutive parts of one match.")],
    out: Annotated[Path, Option(metavar="DIR", help="The match folder.")],
    camera: CameraFile = None,
    field: FieldName = None,
    division: DivisionName = None,
    robot_height: RobotHeight = None,
    ball_diameter: BallDiameter = None,
    left: Left = None,
    right: Right = None,
    rules: Rules = None,
    calls: Calls = None,
    practice: Practice = False,
    gc_log: GcLog = None,
    gc_offset: GcOffset = None,
) -> None:
    """Referee a recording at full speed into a match folder."""
    from referee.cli.running import run_in_terminal
    from referee.pipeline.job import Job
    from referee.pipeline.settings import Settings
    from referee.video.recording import Recording

    settings = Settings.among(locals())
    run_in_terminal(Job(Recording(videos), out, settings))


def judge(
    tracks: Annotated[Path, Argument(metavar="TRACKS.csv", help="Positions of the robots and the ball.")],
    out: Annotated[Path, Option(metavar="DIR", help="The match folder.")],
    camera: CameraFile = None,
    field: FieldName = None,
    division: DivisionName = None,
    robot_height: RobotHeight = None,
    ball_diameter: BallDiameter = None,
    left: Left = None,
    right: Right = None,
    rules: Rules = None,
    calls: Calls = None,
    practice: Practice = False,
    gc_log: GcLog = None,
    gc_offset: GcOffset = None,
) -> None:
    """Referee a tracks file from any source, by positions alone."""
    from referee.cli.running import judge_in_terminal
    from referee.pipeline.judging import Judge
    from referee.pipeline.settings import Settings

    settings = Settings.among(locals())
    judge_in_terminal(Judge(tracks, out, settings))


def live(
    source: Annotated[
        str, Argument(metavar="SOURCE", help="A camera (0, /dev/video2, camera:NAME), a URL or a file.")
    ],
    headless: Headless = False,
    out: Out = None,
    mute: Mute = False,
    link: Annotated[
        Literal["off", "control"],
        Option(help="With control, robots are sent the game's state.", rich_help_panel=LINK),
    ] = "off",
    hands_free: Annotated[
        bool,
        Option(
            "--hands-free", help="Start and resume play without the operator's key.", rich_help_panel=LINK
        ),
    ] = False,
    protocol: Annotated[
        Literal["hsl-v20"], Option(help="The packets' format.", rich_help_panel=LINK)
    ] = "hsl-v20",
    to: Annotated[
        str | None, Option(metavar="HOST:PORT", help="Left out, this computer only.", rich_help_panel=LINK)
    ] = None,
    teams: Annotated[
        str | None, Option(metavar="LEFT,RIGHT", help="The teams' numbers.", rich_help_panel=LINK)
    ] = None,
    camera: CameraFile = None,
    field: FieldName = None,
    division: DivisionName = None,
    robot_height: RobotHeight = None,
    ball_diameter: BallDiameter = None,
    left: Left = None,
    right: Right = None,
    rules: Rules = None,
    calls: Calls = None,
    practice: Practice = False,
) -> None:
    """Referee a camera, a stream, or a file played in real time."""
    from referee.cli.running import has_window, run_in_terminal, run_in_window, say
    from referee.link.target import Target
    from referee.pipeline.job import Job, default_folder
    from referee.pipeline.settings import Settings
    from referee.video.live import open_source

    settings = Settings.among(locals())
    settings.mode(link == "control")
    control = Target.parse(to, teams) if link == "control" else None
    if control:
        numbers = "{} (left) and {} (right)".format(*control.teams)
        say(f"Controlling teams {numbers} with {protocol} packets to {control.host}:{control.port}.")
    elif to or teams:
        say("Nothing is sent: --to and --teams need --link control.")
    job = Job(open_source(source), out or default_folder(), settings, True, not mute, control)
    (run_in_window if has_window(headless) else run_in_terminal)(job)


def calibrate(
    picture: Annotated[Path, Argument(metavar="VIDEO_OR_IMAGE", help="It must show the field's lines.")],
    out: Annotated[Path, Option(metavar="FILE", help="The camera file to write.")],
    marks: Annotated[
        Path | None, Option(metavar="FILE", help="Pixels with known places, to use instead of the lines.")
    ] = None,
    field: FieldName = None,
) -> None:
    """Find the camera's lens and pose, and the field."""
    from referee.cli.running import calibrating, describe_camera, say
    from referee.pipeline.cameras import calibrate_file

    with calibrating():
        camera = calibrate_file(picture, out, field, marks)
    say(describe_camera(camera))
    say(f"Saved as {out}")


def open_window(
    path: Annotated[Path | None, Argument(metavar="[VIDEO or MATCH]", help="What to show.")] = None,
    out: Out = None,
    camera: CameraFile = None,
    field: FieldName = None,
    division: DivisionName = None,
    robot_height: RobotHeight = None,
    ball_diameter: BallDiameter = None,
    left: Left = None,
    right: Right = None,
    rules: Rules = None,
    calls: Calls = None,
    practice: Practice = False,
    gc_log: GcLog = None,
    gc_offset: GcOffset = None,
) -> None:
    """Open the window, to analyse a video or replay a match. The word `open` may be left out."""
    from referee.cli.running import has_display, run_in_window
    from referee.pipeline.job import open_path
    from referee.pipeline.settings import Settings

    settings = Settings.among(locals())
    subject = open_path(path, out, settings) if path else None
    if not has_display():
        raise RefereeError("there is no display to open the window on; `referee analyze` needs none")
    run_in_window(subject)
