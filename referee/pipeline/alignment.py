"""Aligning a GameController's log with a recording, take by take."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing
from itertools import accumulate, takewhile
from typing import NamedTuple

import numpy as np

from referee.errors import RefereeError
from referee.game.actions import NameTeams
from referee.game.controller.script import Script
from referee.game.log import GameLog
from referee.game.official import Official
from referee.geometry.field import Field
from referee.geometry.records import Scene
from referee.match.tracks import Sighting, sightings
from referee.pipeline.offset_by_reports import by_reports
from referee.pipeline.offset_by_signs import Offset, by_signs
from referee.stats.play import Play
from referee.stats.tables import as_table
from referee.stats.timeline import history_of
from referee.video.recording import Recording
from referee.vision.perception import Perception

RECORDING_LAG = 2.2  # seconds from a half's first signal to the start of the league's recording of it
LOOK_EVERY, PATIENCE, LONGEST_LOOK = 60.0, 240.0, 600.0  # seconds of a take; patience is for the reports
FEWEST_REPORTS, ENOUGH_REPORTS = 150, 800  # from robots that walk
UNBROKEN, OVERLAP = 1.0, 10.0  # seconds between two takes


class Take(NamedTuple):
    """A stretch that was filmed without a break. Its times, and its scenes', are those of the match."""

    start: float
    stop: float
    scenes: Callable[[], Generator[Scene, None, None]]
    name: str


def filmed_takes(recording: Recording, perception: Callable[[], Perception]) -> list[Take]:
    def take(start: float, stop: float, name: str) -> Take:
        def scenes() -> Generator[Scene, None, None]:
            with closing(recording.frames(start)) as frames:
                yield from map(perception().update, takewhile(lambda frame: frame.time < stop, frames))

        return Take(start, stop, scenes, name)

    ends = [0.0, *accumulate(sum(part.duration for part in parts) for parts in recording.takes)]
    return [take(ends[at], ends[at + 1], parts[0].name) for at, parts in enumerate(recording.takes)]


def align(
    script: Script, field: Field, takes: Sequence[Take], whistles: Sequence[float], given: float | None
) -> str:
    """Sets the script's offset, cuts out of it what lies between the takes, and returns the evidence."""
    usual = _first_signal(script, 0.0) + RECORDING_LAG
    first = None if given is None else Offset(given, "as given")
    if first is None and takes:
        first = _offset(script, field, takes[0], whistles, usual)
    first = first or _assumed(usual)
    script.offset, told = first.seconds, [first.evidence]
    for take in takes[1:]:
        join = take.start + script.offset
        stage = next((step.after["state"] for step in reversed(script.steps) if step.time <= join), "initial")
        skipped = (
            _first_signal(script, join) + RECORDING_LAG - join if stage in ("finished", "initial") else 0.0
        )
        usual = script.offset + max(skipped, 0.0)
        found = _offset(script, field, take, whistles, usual) or _assumed(usual)
        gap = found.seconds - script.offset
        if gap < -OVERLAP and found.is_sure:
            raise RefereeError(
                f"{take.name}: by the log it begins {-gap:.0f} s before the part before it ends; "
                "give the parts in order"
            )
        if gap > UNBROKEN:
            script.cut(join, gap)
            told.append(f"{gap:.1f} s of it are skipped at {take.start:.0f} s, {found.evidence}")
    return "; ".join(told)


def _assumed(offset: float) -> Offset:
    return Offset(offset, "by the league's custom alone: check it, and give --gc-offset if it is wrong")


def _first_signal(script: Script, since: float) -> float:
    signals = (step for step in script.steps if step.after["state"] not in ("initial", "finished"))
    return next((step.time for step in signals if step.time >= since), since - RECORDING_LAG)


def _offset(
    script: Script, field: Field, take: Take, whistles: Sequence[float], usual: float
) -> Offset | None:
    """The robots' reports carry no operator's delay, so they are waited for, if there are any."""
    heard = [time for time in whistles if take.start <= time < take.stop]
    has_reports = len(script.reports) >= FEWEST_REPORTS
    found = by_signs(script, heard, None, usual)
    if found and found.is_sure and not has_reports:
        return found
    play = None
    for play in _looks(script, field, take):
        if has_reports and (reported := by_reports(script, play, ENOUGH_REPORTS)):
            return reported
        found = by_signs(script, heard, play, usual)
        if found and found.is_sure and (not has_reports or play.timeline.times[-1] - take.start >= PATIENCE):
            break
    return (by_reports(script, play, FEWEST_REPORTS) if has_reports and play else None) or found


def _looks(script: Script, field: Field, take: Take) -> Iterator[Play]:
    """Ever more of the take, followed without the log."""
    official, due = Official(field, GameLog(script.book, "follow")), take.start + LOOK_EVERY
    official.act(NameTeams(0.0, script.sides))
    tables, rows = [], list[Sighting]()
    with closing(take.scenes()) as scenes:
        for scene in takewhile(lambda scene: scene.time - take.start < LONGEST_LOOK, scenes):
            official.update(scene)
            rows += sightings(scene)
            if scene.time >= due:
                tables.append(as_table(rows))
                rows, due = [], scene.time + LOOK_EVERY
                yield Play(field, history_of(official.log), np.vstack(tables))
    if rows:
        yield Play(field, history_of(official.log), np.vstack([*tables, as_table(rows)]))
