"""Each camera's last calibration, which is used again if the picture still agrees with it."""

import hashlib
import json
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal

import pydantic

from referee.documents import read_document, replacing, writing
from referee.errors import RefereeError
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.match.destination import data_folder
from referee.pipeline.cameras import find_camera
from referee.video.stream import Stream
from referee.vision import calibration

GLANCE = 0.5  # seconds of video from which one picture is made


class Memory(pydantic.BaseModel):
    version: Literal[1] = 1
    source: str
    camera: Camera


def remember(source: str, camera: Camera) -> None:
    with suppress(RefereeError), writing(path := _path(source)):  # it only saves time
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(Memory(source=source, camera=camera).model_dump_json(indent=2) + "\n")


def recall(source: Stream, field: Field | None) -> Camera | None:
    with suppress(RefereeError):  # missing, damaged, or of another picture shape
        camera = read_document(_path(source.name), Memory, "a remembered camera", json.loads).camera
        if field is None or field == camera.field:
            return camera.resized(source.size)
    return None


def glance(source: Stream) -> Array:
    with closing(source.frames()) as frames:
        return calibration.empty_field(frames, GLANCE)


def live_camera(source: Stream, field: Field | None, tell: Callable[[str], None]) -> Camera:
    """A camera that has been moved may stand at another field, so the old calibration is tried last."""
    if (old := recall(source, field)) is None:
        return find_camera(source, field)
    if calibration.still_fits(old, glance(source)):
        tell("The camera stands where it stood last time.")
        return old
    try:
        return find_camera(source, field)
    except calibration.CalibrationError:
        with suppress(calibration.CalibrationError):
            return calibration.recalibrate(old, glance(source))
        raise


def _path(source: str) -> Path:
    return (
        data_folder() / "cameras" / f"{hashlib.sha256(source.encode(errors='replace')).hexdigest()[:16]}.json"
    )
