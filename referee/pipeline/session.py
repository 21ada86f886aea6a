"""From scenes to a match folder, whatever the scenes come from."""

import os
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from referee.errors import RefereeError
from referee.game.actions import Action, NameTeams
from referee.game.controller.script import Script
from referee.game.official import Official
from referee.game.state import GameState, Mode
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Scene, Sides
from referee.match.destination import begin_match, promote
from referee.match.folder import Match
from referee.match.layout import Ending, Summary
from referee.match.reports import write_reports
from referee.match.scribe import Scribe
from referee.pipeline.alignment import Take, align
from referee.pipeline.settings import Settings
from referee.stats.saving import save_statistics

Listener = Callable[[GameState, GameState], None]  # the state before and after an action
Warn = Callable[[str], None]

SAVE_EVERY, SAVE_LIVE_EVERY = 10.0, 1.0  # seconds of video


class Session:
    def __init__(
        self,
        out: Path,
        settings: Settings,
        mode: Mode,
        view: Camera | Field,
        sources: Sequence[str],
        simulated: bool = False,
        whistles: Sequence[float] = (),
        teams: Sides | None = None,
        takes: Sequence[Take] = (),
        earlier: Match | None = None,
        warn: Warn | None = None,
    ) -> None:
        """`teams` are the colours that are known to play, if the settings do not say.

        An `earlier` match goes on in its own folder. With `warn` the match is live, and outlasts a full disk.
        """
        field = view.field if isinstance(view, Camera) else view
        book, script, aligned_by = settings.rule_book(field), None, None
        if settings.gc_log:
            script = Script.read(settings.gc_log, book if settings.rules else None)
            _check_colours(settings.gc_log, script.sides, teams or settings.sides)
            aligned_by = align(script, field, takes, whistles, settings.gc_offset)
            book = script.book.changed(calls=settings.calls)
        summary = Summary(
            sources=list(sources),
            simulated=simulated,
            field=field.name,
            rules=book.name,
            mode=mode,
            gc_log=str(settings.gc_log.absolute()) if settings.gc_log else None,
            gc_offset=round(script.offset, 2) if script else None,
            gc_aligned_by=aligned_by,
            names=script.names if script else {},
        )
        self.listeners: list[Listener] = []
        self.notices: list[Callable[[str], None]] = []  # they are given a few words to speak
        self.endings: list[Callable[[], None]] = []  # they must not wait for the last saving
        self.match = match = earlier or begin_match(out, summary, view, book)
        if script:
            write_reports(match.folder, script.reports, script.offset)
        is_filmed = isinstance(view, Camera)
        self.official = Official(
            field, match.log, settings.hands_free, script, self._commit, bool(whistles), is_filmed
        )
        self._out, self._warn, self._scribe = out, warn, Scribe(match, self.tell if warn else None)
        self.tracks = self._scribe.tracks
        self._whistles = sorted(whistles, reverse=True)
        self._lock = threading.RLock()  # the operator acts from another thread
        self.time, self._frames = 0.0, match.summary.frames
        if earlier:
            self.time = max(match.summary.duration, match.state.time, self.tracks.last_time) + 0.01
            self.official.look_afresh(self.time)
        self._save(
            sources=list(sources), status="running", problem=None, process=os.getpid() if warn else None
        )
        if script is None and not earlier:
            self.act(NameTeams(0.0, settings.sides))

    def act(self, action: Action) -> bool:
        with self._lock:
            return self.official.act(action)

    def see(self, scene: Scene) -> Scene:
        """The scene with the jersey numbers that are known."""
        with self._lock:
            self.time, self._frames = scene.time, self._frames + 1
            if self._whistles and self._whistles[-1] <= scene.time:
                scene = replace(scene, whistle=True)
                self._whistles.pop()
            self.official.update(scene)
            if numbers := self.official.numbers:
                robots = (
                    r if r.player or r.id not in numbers else replace(r, player=numbers[r.id])
                    for r in scene.robots
                )
                scene = replace(scene, robots=tuple(robots))
            self.tracks.add(scene)
            self._save_when_due()
            return scene

    def wait(self, time: float, blind: bool) -> None:
        """Time passes without a scene. Only for a moment, unless `blind`: then the timers must go on."""
        with self._lock:
            self.time = time
            if blind:
                self.official.wait(time)
            self._save_when_due()

    def look_afresh(self, time: float) -> None:
        with self._lock:
            self.official.look_afresh(time)

    def move_camera(self, time: float, camera: Camera) -> None:
        with self._lock:
            self._scribe.move_camera(time, camera)
            self._save()

    def tell(self, sentence: str, words: str | None = None) -> None:
        if words:
            for listener in self.notices:
                listener(words)
        if self._warn:
            self._warn(sentence)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Whatever goes wrong, the folder is left in order."""
        try:
            yield
        except BaseException as error:
            with suppress(RefereeError):  # the first error is the one to tell
                self.finish("failed" if isinstance(error, Exception) else "interrupted", str(error) or None)
            raise

    def stop(self) -> None:
        for listener in self.endings:
            listener()

    def finish(self, status: Ending, problem: str | None = None) -> None:
        self.stop()
        with self._lock:
            if status in ("complete", "incomplete"):
                self.official.conclude()
            self._save(ending=True, status=status, problem=problem, process=None)
            if (failure := self._scribe.failure) and status == "complete":
                with suppress(RefereeError):  # the caller finds it in the summary all the same
                    self.match.note(status="incomplete", problem=str(failure))
            elif status == "complete":
                promote(self.match, self._out)

    def _commit(self, action: Action) -> bool:
        before = self.match.state
        if not self.match.log.append(action):
            return False
        self._scribe.keep(action)  # first, so that no crash loses what has been announced
        for listener in self.listeners:
            listener(before, self.match.state)
        self._save()
        return True

    def _save_when_due(self) -> None:
        if self.time - self._saved >= (SAVE_LIVE_EVERY if self._warn else SAVE_EVERY):
            self._save()

    def _save(self, ending: bool = False, **changes: object) -> None:
        self._saved = self.time
        changes |= {"frames": self._frames, "duration": round(self.time, 3)}
        self._scribe.save(lambda: save_statistics(self.match, goals_only=not ending), ending, **changes)


def _check_colours(path: Path, logged: Sides, teams: Sides) -> None:
    for colour in (teams.left, teams.right):
        if colour and logged.side_of(colour) is None:
            raise RefereeError(
                f"{path}: it is the log of {logged.left} against {logged.right}, not of {colour}"
            )
