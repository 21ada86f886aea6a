"""The commands that referee."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from referee.cli.options import (
    BallDiameter,
    Calls,
    CameraFile,
    Commentary,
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


def demo(
    headless: Headless = False, out: Out = None, mute: Mute = False, commentary: Commentary = False
) -> None:
    """Referee the bundled, simulated clip."""
    from referee.cli.running import has_window, run_in_terminal, run_in_window
    from referee.pipeline.job import Job, default_folder, demo_clip
    from referee.pipeline.settings import Settings
    from referee.speech.delivery import Delivery

    shown = has_window(headless)
    voice = Delivery() if shown and not mute else None
    job = Job(
        demo_clip(), out or default_folder(), Settings(), live=shown, voice=voice, commentary=commentary
    )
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


def calibrate(
    picture: Annotated[Path, Argument(metavar="VIDEO_OR_IMAGE", help="It must show the field's lines.")],
    out: Annotated[Path, Option(metavar="FILE", help="The camera file to write.")],
    marks: Annotated[
        Path | None, Option(metavar="FILE", help="Landmarks' pixels, and what is known of the field's size.")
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
    at: Annotated[float, Option(metavar="SECONDS", min=0, help="Where a match's replay starts.")] = 0.0,
    commentary: Commentary = False,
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
    run_in_window(subject, commentary, at)
