"""Perception on the bundled clip: to have its code compiled and loaded before a match, and to time it."""

import gc
import json
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from importlib.resources import files
from itertools import islice

from av.video.reformatter import VideoReformatter

from referee.geometry.camera import Camera
from referee.video.files import VideoFile
from referee.video.frame import Frame
from referee.vision.perception import Perception

START = 4.0  # seconds; a kick follows


def demo_camera() -> Camera:
    truth = json.loads((files("referee.resources") / "demo.truth.json").read_bytes())
    return Camera.model_validate(truth["camera"])


def demo_frames(count: int, size: tuple[int, int], start: float = START) -> Iterator[Frame]:
    converter = VideoReformatter()
    with closing(VideoFile(str(files("referee.resources") / "demo.mp4")).frames(start)) as frames:
        for frame in islice(frames, count):
            yield Frame.from_av(converter.reformat(frame.to_av(), *size), frame.index, frame.time)


@cache
def warm_up() -> None:
    """Or the first robot, and the first ball to vanish, would each hold the game up."""
    camera = demo_camera()
    perception = Perception(camera)
    for number, frame in enumerate(demo_frames(24, camera.size)):
        if number >= 20:
            frame.y[:] = frame.y[::-1].copy()
        perception.update(frame)
    gc.collect()
    gc.freeze()  # a full collection would walk all of numba's objects, for several frames' time
