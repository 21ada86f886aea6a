"""A folder of matches in one go: in parallel, and only those that are not done."""

import os
import signal
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from multiprocessing import get_context, parent_process
from pathlib import Path
from typing import NamedTuple

from referee.errors import RefereeError
from referee.export import export
from referee.export.subject import Subject
from referee.match import layout
from referee.match.collection import Fixture, fixtures
from referee.match.folder import Match
from referee.pipeline.refereeing import Referee
from referee.pipeline.settings import Settings
from referee.video.recording import Recording

TABLE, REPORT = "matches.csv", "report.html"
CORES_EACH = 2  # one sees while the other decodes


class Outcome(NamedTuple):
    name: str
    words: str
    failed: bool


def referee_all(folder: Path, out: Path, settings: Settings, jobs: int | None = None) -> Iterator[Outcome]:
    """Each as it ends. One that fails does not stop the others."""
    found = fixtures(folder)
    if out.resolve() == folder.resolve():
        raise RefereeError(f"{out}: this is the folder of the videos; name another for the matches")
    waiting = []
    for fixture in found:
        if match := _done(fixture, out):
            yield _outcome(fixture, match, "done before, ")
        else:
            waiting.append(fixture)
    jobs = jobs or max((os.cpu_count() or 1) // CORES_EACH, 1)
    with ProcessPoolExecutor(jobs, get_context("spawn"), _end_with_parent) as pool:
        running = {pool.submit(_referee, fixture, out, settings): fixture for fixture in waiting}
        try:
            for ended in as_completed(running):
                try:
                    yield ended.result()
                except (RefereeError, BrokenProcessPool) as error:
                    yield Outcome(running[ended].name, str(error), True)
        finally:
            pool.shutdown(cancel_futures=True)
    if matches := [match for fixture in found if (match := _done(fixture, out))]:
        export([Subject(match) for match in matches], out / TABLE, "table")


def _end_with_parent() -> None:
    """On Ctrl-C or a kill, a worker would otherwise take up the next match in the queue."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


def _referee(fixture: Fixture, out: Path, settings: Settings) -> Outcome:
    if len(fixture.logs) > 1:
        raise RefereeError(f"{fixture.logs[0].parent}: it holds {len(fixture.logs)} logs; leave one")
    log = fixture.logs[0] if fixture.logs and not settings.practice else None
    settings = settings.model_copy(update={"camera": fixture.camera, "gc_log": log})
    return _outcome(fixture, Referee(Recording(fixture.videos), out / fixture.name, settings).run())


def _done(fixture: Fixture, out: Path) -> Match | None:
    """A damaged video that was read as far as it goes is done too, though it replaced no earlier run."""
    videos = {str(video.absolute()) for video in fixture.videos}
    for folder in (out / fixture.name, *(out / fixture.name).glob("unfinished-*")):
        with suppress(RefereeError):
            summary = layout.read_summary(folder)
            if summary.status in ("complete", "incomplete") and set(summary.sources) == videos:
                return Match.open(folder)
    return None


def _outcome(fixture: Fixture, match: Match, remark: str = "") -> Outcome:
    if not remark or not (match.folder / REPORT).exists():
        export([Subject(match)], match.folder / REPORT)
    score = ", ".join(f"{team} {goals}" for team, goals in match.score.items())
    problem = match.summary.problem
    return Outcome(fixture.name, remark + score + (f"; {problem}" if problem else ""), bool(problem))
