"""The one way from frames to a match folder. Live play and analysis differ only in source and listeners."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from referee.game.actions import Suspend
from referee.geometry.camera import Camera
from referee.geometry.records import Scene
from referee.match.folder import Match
from referee.match.footage import CameraHistory
from referee.pipeline.alignment import filmed_takes
from referee.pipeline.lookout import Lookout
from referee.pipeline.preparing import prepare
from referee.pipeline.session import Session, Warn
from referee.pipeline.settings import Settings
from referee.pipeline.vigil import Vigil
from referee.video.frame import Frame
from referee.video.live import Source
from referee.video.recording import Recording
from referee.video.sound import whistles
from referee.video.stream import Stream
from referee.vision.perception import Perception

if TYPE_CHECKING:
    from referee.export import library

Watcher = Callable[[Frame, Scene], None]


class Referee(Session):
    """Making one calibrates and opens the match folder; `run` then referees until the source ends."""

    def __init__(
        self,
        source: Source,
        out: Path,
        settings: Settings,
        leads: bool = False,
        live: bool = False,
        warn: Warn = lambda _: None,
    ) -> None:
        """With `live` a file plays in real time, and `stop` is a proper end instead of an interruption."""
        mode, live = settings.mode(leads), live or isinstance(source, Stream)
        camera, picture, earlier = prepare(source, out, settings, mode, warn)
        self.source, self._settings, self._stopping = source, settings, False
        self._sides = earlier.state.sides if earlier else settings.sides  # as perception has them
        first = partial(Perception, camera, *settings.sizes, sides=self._sides)
        is_read_ahead = mode == "follow" and (settings.gc_log or not live)
        ahead = source if isinstance(source, Recording) and is_read_ahead else None
        self._sight: Perception | Lookout = first()
        super().__init__(
            earlier.folder if earlier and (settings.resume or earlier.folder.parent != out) else out,
            settings,
            mode,
            camera,
            source.sources,
            source.simulated,
            whistles(ahead) if ahead else (),
            takes=filmed_takes(ahead, first) if ahead and settings.gc_log else (),
            earlier=earlier,
            warn=warn if live else None,
        )
        if live:
            self._sight = Lookout(camera, self._sight, self._perception, picture, self.tracks.last_id)
        if earlier:
            self._take_over(camera, leads)

    @property
    def camera(self) -> Camera | None:
        """As it stands now."""
        return self._sight.camera if isinstance(self._sight, Lookout) else self.match.camera

    @property
    def trouble(self) -> str | None:
        """Why no calls can be made."""
        fault = self._sight.fault if isinstance(self._sight, Lookout) else None
        return f"Camera {fault}" if fault else None

    def run(self, watch: Watcher | None = None) -> Match:
        """While there is `trouble`, `watch` gets the last frame at the running time, and an empty scene."""
        with self.running(), closing(self._views()) as views:
            for frame, scene in views:
                if self._stopping:
                    break
                if scene:
                    scene = self.see(scene)
                    before, self._sides = self._sides, self.match.state.sides
                    if self._sides == before.swapped() == scene.sides.swapped() != before:
                        self._sight.change_ends()
                if watch and frame and (scene or self.trouble):
                    watch(frame, scene or Scene(frame.time, frame.index))
        if self._stopping and not isinstance(self._sight, Lookout):
            self.finish("interrupted", f"{self.source.name}: stopped after {self.time:.1f} s")
        else:
            self.finish("incomplete" if self.source.problem else "complete", self.source.problem)
        return self.match

    def stop(self) -> None:
        self._stopping = True
        super().stop()

    def _views(self) -> Generator[tuple[Frame | None, Scene | None], None, None]:
        if isinstance(self._sight, Lookout):
            yield from Vigil(self, self.source, self._sight, self._settings.record).views()
        else:
            with closing(self.source.frames()) as frames:
                yield from ((frame, self._sight.update(frame)) for frame in frames)

    def _perception(self, camera: Camera) -> Perception:
        """A fresh one, which must not have to learn the teams again."""
        self._sides = self.match.state.sides
        return Perception(camera, *self._settings.sizes, sides=self._sides)

    def _take_over(self, camera: Camera, leads: bool) -> None:
        if camera != CameraHistory(self.match).at(self.time):
            self.move_camera(self.time, camera)
        state = self.match.state
        score = f"{state.name('left')} {state.score('left')} - {state.score('right')} {state.name('right')}"
        sentences = [f"Going on with the match in {self.match.folder}, at {score}."]
        if leads:
            self.act(Suspend(self.time, by="rules"))
            sentences.append("The robots and the clock wait for Enter.")
        if not self._settings.resume:
            sentences.append("For a new match, start again with --fresh.")
        self.tell(" ".join(sentences))


def analyze(video: str | Path | Sequence[str | Path], out: str | Path, **options: object) -> "library.Match":
    """Referee a recording, or its consecutive parts, into the match folder `out`.

    The options are those of `Settings`. A cut-off video gives what could be read, and `summary.problem`.
    """
    from referee.export import library  # pandas is slow to load, and a live match needs none

    videos = [video] if isinstance(video, str | Path) else video
    return library.Match.open(Referee(Recording(videos), Path(out), Settings.of(**options)).run().folder)
