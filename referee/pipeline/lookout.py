"""Perception for a live camera, which may fall silent, freeze, be covered or be bumped."""

import math
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Literal, NamedTuple

from referee.errors import RefereeError
from referee.geometry.camera import Camera
from referee.geometry.records import Array, Scene
from referee.video.frame import Frame
from referee.video.stream import Silence
from referee.vision import calibration
from referee.vision.health import CoverWatch, FreezeWatch
from referee.vision.perception import Perception

Fault = Literal["lost", "frozen", "covered", "moved"]

GRACE = 1.0  # seconds; a shorter fault only costs its frames
LEAP = 3.0  # seconds between two frames, as when the computer has been busy or asleep
STEADY = 0.5  # seconds without a fault, before calls are made again
SAMPLES, SAMPLE_EVERY = 5, 0.2  # the frames from which a moved camera is found


class _Eyes(NamedTuple):
    camera: Camera
    perception: Perception
    bumps: calibration.BumpWatch
    cover: CoverWatch


class Lookout:
    """While there is a `fault` it gives no scenes. Afterwards it tracks afresh, under new ids."""

    def __init__(
        self,
        camera: Camera,
        perception: Perception,
        perceive: Callable[[Camera], Perception],
        picture: Array | None = None,
        last_id: int = 0,
    ) -> None:
        """`perceive` makes the later perceptions, in another thread. `picture` is what the camera saw."""
        self.fault: Fault | None = None
        self.refusal: str | None = None  # why a moved camera has not been found
        self.seen = -math.inf  # the time of the last scene
        self._perceive, self._first_id, self._last_id = perceive, last_id, last_id
        self._eyes = _eyes(camera, perception, picture)
        self._freeze = FreezeWatch()
        self._worker = ThreadPoolExecutor(1, "lookout")
        self._coming: Future[_Eyes] | None = None
        self._samples: list[Frame] = []
        self._time, self._faulty, self._is_fresh = math.inf, -math.inf, True

    @property
    def camera(self) -> Camera:
        return self._eyes.camera

    @property
    def picture(self) -> Array | None:
        return self._eyes.bumps.before

    def change_ends(self) -> None:
        self._eyes.perception.change_ends()

    def update(self, frame: Frame | Silence, in_play: bool, keeps_noise: bool) -> Scene | None:
        """Unless the camera `keeps_noise`, a still field's pictures repeat too; in play, not for long."""
        time = frame.time
        self.seen = time if self.seen == -math.inf else self.seen
        has_leapt, self._time = time - self._time > LEAP, time
        self._take_new_eyes()
        if not (in_play or keeps_noise or self.fault):
            self._freeze = FreezeWatch()
        is_new = isinstance(frame, Frame) and self._freeze.is_new(frame)
        fault = "lost" if has_leapt else self._fault_in(frame)
        self._faulty = time if fault not in (None, "frozen") else self._faulty  # a thaw has had its wait
        if fault and (self.fault or time - self.seen >= GRACE):
            self.fault = fault
        if self.fault:
            self._mend(frame, fault)
        if self.fault or fault or (keeps_noise and not is_new):
            return None
        assert isinstance(frame, Frame)
        self.seen, self._is_fresh = time, False
        return self._numbered(self._eyes.perception.update(frame))

    def close(self) -> None:
        self._worker.shutdown(wait=False)

    def _fault_in(self, frame: Frame | Silence) -> Fault | None:
        if isinstance(frame, Silence):
            return "lost"
        if self._eyes.cover.is_covered(frame):
            return "covered"
        if self._freeze.is_frozen:
            return "frozen"
        return "moved" if self._eyes.bumps.moved(frame) else None

    def _mend(self, frame: Frame | Silence, fault: Fault | None) -> None:
        samples = self._samples
        if fault != "moved":
            samples.clear()
        elif isinstance(frame, Frame) and (not samples or frame.time - samples[-1].time >= SAMPLE_EVERY):
            samples[:] = [*samples[1 - SAMPLES :], frame]
        if self._coming:
            return
        if len(samples) == SAMPLES:
            self._coming, self._samples = self._worker.submit(self._find_again, samples), []
        elif fault != "moved" and not self._is_fresh:
            eyes = self._eyes
            self._coming = self._worker.submit(lambda: eyes._replace(perception=self._perceive(eyes.camera)))
        elif not fault and frame.time - self._faulty >= STEADY:
            self.fault, self.refusal, self._first_id = None, None, self._last_id

    def _find_again(self, frames: list[Frame]) -> _Eyes:
        old, bumps = self.camera, self._eyes.bumps
        picture = calibration.empty_field(frames, frames[-1].time - frames[0].time)
        try:
            camera = calibration.recalibrate(old, picture, bumps.before)
        except calibration.CalibrationError:
            camera = calibration.calibrate(picture, old.field)
        return _eyes(camera, self._perceive(camera), picture)

    def _take_new_eyes(self) -> None:
        if self._coming is None or not self._coming.done():
            return
        coming, self._coming = self._coming, None
        try:
            self._eyes, self._is_fresh = coming.result(), True
        except (RefereeError, ValueError) as error:  # no fit, however wild, may end the match
            self.refusal = str(error)

    def _numbered(self, scene: Scene) -> Scene:
        """A jersey number that was given to an earlier track must not pass to a new one."""
        if first := self._first_id:
            hidden = scene.hidden_ball
            if hidden and hidden.hidden_by is not None:
                hidden = replace(hidden, hidden_by=hidden.hidden_by + first)
            robots = tuple(replace(robot, id=robot.id + first) for robot in scene.robots)
            scene = replace(scene, robots=robots, hidden_ball=hidden)
        self._last_id = max([self._last_id, *(robot.id for robot in scene.robots)])
        return scene


def _eyes(camera: Camera, perception: Perception, picture: Array | None) -> _Eyes:
    """They learn from the picture that was calibrated on, so that no change since then is overlooked."""
    eyes = _Eyes(camera, perception, calibration.BumpWatch(camera), CoverWatch(camera))
    if picture is not None and not eyes.cover.is_covered(frame := Frame.from_bgr(picture)):
        eyes.bumps.moved(frame)
    return eyes
