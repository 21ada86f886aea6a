"""Running a job in the terminal or in the window."""

import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from itertools import zip_longest

import typer
from rich.console import Console
from rich.progress import Progress

from referee.errors import RefereeError
from referee.game.state import GameState
from referee.game.words import placing, situation
from referee.geometry.camera import Camera
from referee.geometry.records import Scene
from referee.match.folder import Match
from referee.pipeline.announcer import Announcer
from referee.pipeline.job import Job
from referee.pipeline.judging import Judge
from referee.speech.announcements import forfeits
from referee.video.frame import Frame

INTERRUPTED = 130  # the shell's exit status for Ctrl-C

console = Console(markup=False, highlight=False, emoji=False, soft_wrap=True)


def say(line: str) -> None:
    console.print(line)


def warn(line: str) -> None:
    print(line, file=sys.stderr)


def calibrating() -> AbstractContextManager[object]:
    return console.status("Finding the camera and the field")


def describe_camera(camera: Camera) -> str:
    return (
        f"Field {camera.field.name}, seen from {camera.position[2]:.1f} m up; "
        f"positions are good to about {100 * camera.error:.1f} cm. {camera.assumed}"
    ).strip()


def has_display() -> bool:
    """Without one Qt aborts the process instead of raising an error."""
    return sys.platform != "linux" or any(map(os.getenv, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def has_window(headless: bool) -> bool:
    if not headless and not has_display():
        say("There is no display, so the calls are printed here.")
    return not headless and has_display()


def run_in_window(subject: Job | Match | None, commentary: bool = False, start: float = 0.0) -> None:
    """`commentary` and `start` are for a replay."""
    try:
        from referee.ui.application import run_window
    except ImportError as error:
        raise RefereeError(f"the window cannot open ({error}); ./run installs Qt's libraries") from error
    run_window(subject, _on_interrupt, commentary, start)


def run_in_terminal(job: Job) -> None:
    announcer = Announcer(job.commentary)
    with ExitStack() as stack:
        with calibrating():
            referee = stack.enter_context(job.start(warn, announcer))
        assert referee.match.camera is not None
        say(describe_camera(referee.match.camera))
        _describe_rules(referee.match)
        if job.control and referee.match.state.held:
            warn("The robots are held: only the window can go on. Start again without --headless.")
        elif job.mode == "lead" and not job.settings.hands_free:
            warn("The robots are held in `initial`: only the window can start play. Or give --hands-free.")
        referee.listeners.append(_print_changes)
        with _on_interrupt(referee.stop), Progress(console=console, transient=True) as progress:
            bar = progress.add_task("Refereeing", total=job.source.duration)

            def watch(frame: Frame, scene: Scene) -> None:
                progress.update(bar, completed=frame.time)
                if remark := announcer.see(scene, referee.match.state, referee.match.field):
                    tell(scene.time, remark)

            match = referee.run(watch)
    _print_result(match)
    if match.summary.status == "interrupted":
        warn(f"referee: {match.summary.problem}")
        raise typer.Exit(INTERRUPTED)
    if match.summary.problem:
        raise RefereeError(f"{match.summary.problem}; what could be read is in {match.folder}")


def judge_in_terminal(judge: Judge) -> None:
    say(f"Field {judge.match.field.name}.")
    _describe_rules(judge.match)
    judge.listeners.append(_print_changes)
    _print_result(judge.run(), "tracks")


def _describe_rules(match: Match) -> None:
    summary = match.summary
    evidence = f", {summary.gc_aligned_by}" if summary.gc_aligned_by else ""
    log = "" if summary.gc_offset is None else f" Time 0 is {summary.gc_offset:g} s into the log{evidence}."
    say(f"Rules {summary.rules}.{log}")


@contextmanager
def _on_interrupt(stop: Callable[[], object]) -> Iterator[None]:
    """Ctrl-C, a polite kill and a closed terminal end the run between two frames, with all files in order."""
    kinds = [signal.SIGINT, signal.SIGTERM]
    if sys.platform != "win32" and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # as `nohup` sets it
        kinds.append(signal.SIGHUP)
    before = {kind: signal.signal(kind, lambda *_: stop()) for kind in kinds}
    try:
        yield
    finally:
        for kind, handler in before.items():
            signal.signal(kind, handler)


def tell(time: float, line: str) -> None:
    minutes, seconds = divmod(round(max(time, 0), 1), 60)
    say(f"{minutes:3.0f}:{seconds:04.1f}  {line}")


def _print_changes(before: GameState, after: GameState) -> None:
    for old, call in zip_longest(before.calls, after.calls):
        if call and (old is None or old.status != call.status):
            tell(call.time, f"{call.words} ({call.status})." + ("" if old else f" {call.reason}"))
    for difference in after.differences[len(before.differences) :]:
        tell(difference.time, f"We differ. {difference}")
    for words in forfeits(before, after):
        tell(after.time, f"{words}.")
    if after.mode == "lead" and (before.stage, before.stopped) != (after.stage, after.stopped):
        ball = placing(after) if not after.in_play else None
        tell(
            after.time,
            ". ".join(filter(None, ("Stopped" if after.stopped else situation(after), ball))) + ".",
        )


def _print_result(match: Match, source: str = "video") -> None:
    state, summary = match.state, match.summary
    say(f"Score: {state.name('left')} {state.score('left')} - {state.score('right')} {state.name('right')}")
    for side in ("left", "right"):
        if goals := state.unconfirmed(side):
            say(f"Unconfirmed goals for {state.name(side)}: {goals}")
    if state.differences:
        say("Where we and the referee differ:")
    for difference in state.differences:
        tell(difference.time, str(difference))
    if state.sides.left:
        say(f"The left goal is defended by {state.sides.left}.")
    footage = "simulated footage" if summary.simulated else source
    say(f"{summary.frames} frames, {summary.duration:.1f} s of {footage}, saved in {match.folder}")
