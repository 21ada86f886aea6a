"""The one way from frames to a match folder. Live play and analysis differ only in source and listeners."""

import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from pathlib import Path

from referee.errors import RefereeError
from referee.game.actions import Action, MakeCall, NameTeams
from referee.game.divisions import rule_book
from referee.game.rules import BallJudge
from referee.game.state import GameState, Mode
from referee.geometry.field import Field
from referee.geometry.records import Scene
from referee.match import layout
from referee.match.destination import begin_match, check_destination, promote
from referee.match.folder import Match
from referee.match.layout import Ending, Summary
from referee.match.tracks import TrackWriter
from referee.pipeline.cameras import find_camera, load_camera
from referee.pipeline.settings import Settings
from referee.stats.tally import Tally
from referee.video.frame import Frame
from referee.video.live import Source, in_real_time
from referee.video.recording import Recording
from referee.vision.perception import Perception

Listener = Callable[[GameState, GameState], None]  # the state before and after an action
Watcher = Callable[[Frame, Scene], None]

SAVE_EVERY = 10.0  # seconds of video between updates of the statistics on disk


class Referee:
    """Making one calibrates and opens the match folder; `run` then referees until the source ends."""

    def __init__(self, source: Source, out: Path, settings: Settings, mode: Mode = "follow") -> None:
        field = Field.load(settings.field) if settings.field else None
        camera = load_camera(settings.camera, source.size, field) if settings.camera else None
        check_destination(out, camera)
        camera = camera or find_camera(source, field)
        self.source, self.time = source, 0.0
        self.listeners: list[Listener] = []
        self._perception = Perception(camera, *settings.sizes, sides=settings.sides)
        self._judge = BallJudge(camera.field)
        self._out, self._frames, self._saved = out, 0, 0.0
        self._tally, self._stopping = Tally(), threading.Event()
        self._lock = threading.RLock()  # the operator acts from another thread
        summary = Summary(
            sources=source.sources,
            simulated=source.simulated,
            field=camera.field.name,
            rules=rule_book(camera.field),
            mode=mode,
        )
        self.match = begin_match(out, summary, camera)
        self._tracks = TrackWriter(self.match.folder)
        self._save()
        self.act(NameTeams(0.0, settings.sides))

    def run(self, watch: Watcher | None = None, live: bool = False) -> Match:
        """With `live` a file plays in real time, and `stop` is a proper end instead of an interruption."""
        try:
            with closing(self.source.frames()) as frames:
                paced = live and isinstance(self.source, Recording)
                self._referee(in_real_time(frames) if paced else frames, watch)
        except BaseException as error:
            with suppress(RefereeError):  # the first error is the one to tell
                self._finish("failed" if isinstance(error, Exception) else "interrupted", str(error) or None)
            raise
        if self._stopping.is_set() and not live:
            self._finish("interrupted", f"{self.source.name}: stopped after {self.time:.1f} s")
        else:
            self._finish("incomplete" if self.source.problem else "complete", self.source.problem)
        return self.match

    def stop(self) -> None:
        self._stopping.set()

    def act(self, action: Action) -> bool:
        with self._lock:
            before = self.match.state
            if not self.match.act(action):
                return False
            for listener in self.listeners:
                listener(before, self.match.state)
            self._save()
            return True

    def _referee(self, frames: Iterable[Frame], watch: Watcher | None) -> None:
        for frame in frames:
            if self._stopping.is_set():
                break
            scene = self._perception.update(frame)
            self._record(scene)
            self.act(NameTeams(scene.time, scene.sides))
            if call := self._judge.update(scene):
                self.act(MakeCall(scene.time, call))
            if watch:
                watch(frame, scene)

    def _record(self, scene: Scene) -> None:
        with self._lock:
            self.time, self._frames = scene.time, self._frames + 1
            self._tracks.add(scene)
            self._tally.add(scene)
            if self.time - self._saved >= SAVE_EVERY:
                self._save()

    def _save(self, **changes: object) -> None:
        self._saved = self.time
        layout.write_statistics(self.match.folder, self._tally.rows(self.match.state))
        self.match.note(frames=self._frames, duration=round(self.time, 3), **changes)

    def _finish(self, status: Ending, problem: str | None) -> None:
        with self._lock:
            self._tracks.close(self._tally.teams)
            self._save(status=status, problem=problem)
            if status == "complete":
                promote(self.match, self._out)


def analyze(video: str | Path | Sequence[str | Path], out: str | Path, **options: object) -> Match:
    """Referee a recording, or its consecutive parts, into the match folder `out`.

    The options are those of `Settings`. A cut-off video gives what could be read, and `summary.problem`.
    """
    videos = [video] if isinstance(video, str | Path) else video
    return Referee(Recording(videos), Path(out), Settings.of(**options)).run()
