"""The one way from frames to a match folder. Live play and analysis differ only in source and listeners."""

import threading
from collections.abc import Callable, Sequence
from contextlib import closing
from pathlib import Path

from referee.game.state import Mode
from referee.geometry.field import Field
from referee.geometry.records import Scene
from referee.match.destination import check_destination
from referee.match.folder import Match
from referee.pipeline.cameras import find_camera, load_camera
from referee.pipeline.session import Session
from referee.pipeline.settings import Settings
from referee.video.frame import Frame
from referee.video.live import Source, in_real_time
from referee.video.recording import Recording
from referee.video.sound import whistles
from referee.vision.perception import Perception

Watcher = Callable[[Frame, Scene], None]


class Referee(Session):
    """Making one calibrates and opens the match folder; `run` then referees until the source ends."""

    def __init__(self, source: Source, out: Path, settings: Settings, leads: bool = False) -> None:
        mode: Mode = settings.mode(leads)
        field = Field.load(settings.field) if settings.field else None
        camera = load_camera(settings.camera, source.size, field) if settings.camera else None
        check_destination(out, camera)
        camera = camera or find_camera(source, field)
        heard = whistles(source) if mode == "follow" and isinstance(source, Recording) else []
        self.source, self._stopping = source, threading.Event()
        self._perception = Perception(camera, *settings.sizes, sides=settings.sides)
        super().__init__(out, settings, mode, camera, source.sources, source.simulated, heard)

    def run(self, watch: Watcher | None = None, live: bool = False) -> Match:
        """With `live` a file plays in real time, and `stop` is a proper end instead of an interruption."""
        sides = self.match.state.sides
        with self.running(), closing(self.source.frames()) as frames:
            for frame in in_real_time(frames) if live and isinstance(self.source, Recording) else frames:
                if self._stopping.is_set():
                    break
                scene = self.see(self._perception.update(frame))
                before, sides = sides, self.match.state.sides
                if sides == before.swapped() == scene.sides.swapped() != before:
                    self._perception.change_ends()
                if watch:
                    watch(frame, scene)
        if self._stopping.is_set() and not live:
            self.finish("interrupted", f"{self.source.name}: stopped after {self.time:.1f} s")
        else:
            self.finish("incomplete" if self.source.problem else "complete", self.source.problem)
        return self.match

    def stop(self) -> None:
        self._stopping.set()


def analyze(video: str | Path | Sequence[str | Path], out: str | Path, **options: object) -> Match:
    """Referee a recording, or its consecutive parts, into the match folder `out`.

    The options are those of `Settings`. A cut-off video gives what could be read, and `summary.problem`.
    """
    videos = [video] if isinstance(video, str | Path) else video
    return Referee(Recording(videos), Path(out), Settings.of(**options)).run()
