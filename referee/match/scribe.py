"""Keeping a match's folder up to date while it runs."""

import shutil
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from referee.errors import RefereeError
from referee.game.actions import Action
from referee.geometry.camera import Camera
from referee.match import layout
from referee.match.appending import Appender
from referee.match.folder import Match
from referee.match.tracks import TrackWriter

RESERVE = ".reserve"
RESERVE_BYTES = 10**6  # given up when the disk is full, so that the rest of the game's actions fit
ROOM = 5 * RESERVE_BYTES  # before the tracks may go on after that


class Scribe:
    """With `tell`, a disk that fails is told of, once, instead of raised, and caught up with later."""

    def __init__(self, match: Match, tell: Callable[[str, str | None], None] | None = None) -> None:
        self._match, self._tell = match, tell
        self.tracks = TrackWriter(match.folder)
        self._actions, self._cameras = (Appender(match.folder / n) for n in (layout.ACTIONS, layout.CAMERAS))
        self._syncing = ThreadPoolExecutor(1, "sync")
        self._calls_are_saved = True
        self.failure: RefereeError | None = None
        if tell:
            self._set_reserve_aside()

    def keep(self, action: Action) -> None:
        """Quick, and never raises, so that it can come before the robots are told. `save` must follow."""
        self._actions.add(layout.action_line(action))
        self._calls_are_saved = False
        with suppress(RefereeError):
            self._flush_actions()

    def move_camera(self, time: float, camera: Camera) -> None:
        with suppress(OSError):  # `save` tells
            self._cameras.path.touch()
        self._cameras.add(layout.camera_line(time, camera))

    def save(self, more: Callable[[], object], ending: bool = False, **summary: object) -> None:
        """`more` writes what follows from the other files."""
        if ending:
            self._syncing.shutdown()
            self._give_up_reserve()
        steps = (
            self._save_actions,
            self._cameras.flush,
            self.tracks.close if ending else self._save_tracks,
            lambda: self._match.note(**summary),
            more,
        )
        failures = []
        for step in steps:
            try:
                step()
            except RefereeError as error:
                failures.append(error)
        if failures and self._tell is None:
            raise failures[0]
        before, self.failure = self.failure, failures[0] if failures else None
        if self._tell is None or ending or bool(before) == bool(self.failure):
            return
        if self.failure:
            self._give_up_reserve()
            self._tell(f"{self.failure}. The game goes on; make room, and its files catch up.", "Cannot save")
        else:
            self._set_reserve_aside()
            self._tell(f"{self._match.folder} is up to date again.", None)

    def _flush_actions(self) -> None:
        try:
            self._actions.flush()
        except RefereeError:
            self._give_up_reserve()
            self._actions.flush()

    def _save_actions(self) -> None:
        if self._calls_are_saved:
            return
        self._flush_actions()
        with suppress(RuntimeError):  # the match has ended
            self._syncing.submit(self._actions.sync)  # it may take long, behind the video
        layout.write_calls(self._match.folder, self._match.calls)
        self._calls_are_saved = True

    def _save_tracks(self) -> None:
        with layout.reading(self._match.folder):
            if self.failure and shutil.disk_usage(self._match.folder).free < ROOM:
                raise self.failure.with_traceback(None)
        self.tracks.flush()

    def _set_reserve_aside(self) -> None:
        with suppress(OSError):
            (self._match.folder / RESERVE).write_bytes(bytes(RESERVE_BYTES))

    def _give_up_reserve(self) -> None:
        with suppress(OSError):
            (self._match.folder / RESERVE).unlink()
