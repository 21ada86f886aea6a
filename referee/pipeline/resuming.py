"""Which earlier match a live run goes on with."""

import time
from contextlib import suppress
from pathlib import Path

import psutil

from referee.errors import RefereeError
from referee.game.state import Mode
from referee.geometry.field import Field
from referee.match import layout
from referee.match.destination import matches_folder
from referee.match.folder import Match
from referee.pipeline.settings import Settings
from referee.video.live import Source, Stream, is_stream

RECENT = 600.0  # seconds within which a match that was cut off goes on unasked
OPTIONS: dict[Mode, str] = {
    "follow": "without --link control or --practice",
    "practice": "with --practice",
    "lead": "with --link control",
}


def earlier_match(source: Source, out: Path, settings: Settings, mode: Mode) -> Match | None:
    if settings.resume:
        folder = settings.resume
        match = Match.open(folder.parent if folder.name == layout.SUMMARY else folder)
        if cause := _obstacle(match, source, settings, mode):
            raise RefereeError(f"{match.folder}: this match cannot go on: {cause}")
        return match
    if settings.fresh or not isinstance(source, Stream):
        return None
    is_unnamed = out.parent == matches_folder() and not out.exists()
    folders = [*out.parent.glob("*")] if is_unnamed else [out, *out.glob("unfinished-*")]
    with suppress(RefereeError, OSError):  # then there is nothing to go on with
        last = max((f for f in folders if (f / layout.SUMMARY).exists()), key=_written, default=None)
        if last is None or time.time() - _written(last) > RECENT:
            return None
        match = Match.open(last)
        was_cut_off = match.summary.status in ("running", "failed") and not match.state.over
        if was_cut_off and match.summary.frames and match.summary.sources == source.sources:
            return None if _obstacle(match, source, settings, mode) else match
    return None


def _obstacle(match: Match, source: Source, settings: Settings, mode: Mode) -> str | None:
    summary, colours = match.summary, match.state.sides.known
    if summary.version == 1 or match.camera is None or summary.gc_log:
        return "it was not refereed live by this version"
    if _is_running(match):
        return f"it is still running, in process {summary.process}"
    is_live = isinstance(source, Stream)
    if is_stream(summary.sources[0]) != is_live or not (is_live or summary.sources == source.sources):
        return f"its source was {summary.sources[0]}"
    if match.camera.size != source.size:
        return "its pictures were {}x{}, and these are {}x{}".format(*match.camera.size, *source.size)
    if summary.mode != mode:
        return f"it was refereed {OPTIONS[summary.mode]}"
    if settings.field and Field.load(settings.field).name != match.field.name:
        return f"its field is {match.field.name}"
    if settings.rules and settings.rule_book(match.field).name != summary.rules:
        return f"its rules are {summary.rules}"
    if len({*colours, *settings.sides.known}) > 2:
        return f"it is played by {' and '.join(colours)}"
    return None


def _is_running(match: Match) -> bool:
    """A process that began after the last write has only inherited the number."""
    if match.summary.process is None:
        return False
    try:
        process = psutil.Process(match.summary.process)
        return bool(
            process.status() != psutil.STATUS_ZOMBIE and process.create_time() < _written(match.folder)
        )
    except psutil.Error:
        return False


def _written(folder: Path) -> float:
    return (folder / layout.SUMMARY).stat().st_mtime
