"""From scenes to a match folder, whatever the scenes come from."""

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
from referee.match import layout
from referee.match.destination import begin_match, promote
from referee.match.layout import Ending, Summary
from referee.match.tracks import TrackWriter
from referee.pipeline.settings import Settings
from referee.stats.tally import Tally

Listener = Callable[[GameState, GameState], None]  # the state before and after an action

SAVE_EVERY = 10.0  # seconds of video between updates of the statistics on disk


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
    ) -> None:
        """`teams` are the colours that are known to play, if the settings do not say."""
        field = view.field if isinstance(view, Camera) else view
        book, script = settings.rule_book(field), None
        if settings.gc_log:
            script = Script.read(settings.gc_log, book if settings.rules else None)
            _check_colours(settings.gc_log, script.sides, teams or settings.sides)
            script.offset = script.aligned_to(whistles) if settings.gc_offset is None else settings.gc_offset
            book = script.book.changed(calls=settings.calls)
        summary = Summary(
            sources=list(sources),
            simulated=simulated,
            field=field.name,
            rules=book.name,
            mode=mode,
            gc_log=str(settings.gc_log.absolute()) if settings.gc_log else None,
            gc_offset=round(script.offset, 2) if script else None,
        )
        self.time = 0.0
        self.listeners: list[Listener] = []
        self.match = begin_match(out, summary, view, book)
        is_filmed = isinstance(view, Camera)
        self.official = Official(
            field, self.match.log, settings.hands_free, script, self._commit, bool(whistles), is_filmed
        )
        self._out, self._frames, self._saved = out, 0, 0.0
        self._whistles, self._tally = sorted(whistles, reverse=True), Tally()
        self._lock = threading.RLock()  # the operator acts from another thread
        self._tracks = TrackWriter(self.match.folder)
        self._save()
        if script is None:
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
            self._tracks.add(scene)
            self._tally.add(scene)
            if self.time - self._saved >= SAVE_EVERY:
                self._save()
            return scene

    @contextmanager
    def running(self) -> Iterator[None]:
        """Whatever goes wrong, the folder is left in order."""
        try:
            yield
        except BaseException as error:
            with suppress(RefereeError):  # the first error is the one to tell
                self.finish("failed" if isinstance(error, Exception) else "interrupted", str(error) or None)
            raise

    def finish(self, status: Ending, problem: str | None = None) -> None:
        with self._lock:
            if status in ("complete", "incomplete"):
                self.official.conclude()
            self._tracks.close(self._tally.teams)
            self._save(status=status, problem=problem)
            if status == "complete":
                promote(self.match, self._out)

    def _commit(self, action: Action) -> bool:
        before = self.match.state
        if not self.match.log.append(action):
            return False
        for listener in self.listeners:  # first, so that no slow or full disk keeps a stop from the robots
            listener(before, self.match.state)
        self.match.keep(action)
        self._save()
        return True

    def _save(self, **changes: object) -> None:
        self._saved = self.time
        layout.write_statistics(self.match.folder, self._tally.rows(self.match.state))
        self.match.note(frames=self._frames, duration=round(self.time, 3), **changes)


def _check_colours(path: Path, logged: Sides, teams: Sides) -> None:
    for colour in (teams.left, teams.right):
        if colour and logged.side_of(colour) is None:
            raise RefereeError(
                f"{path}: it is the log of {logged.left} against {logged.right}, not of {colour}"
            )
