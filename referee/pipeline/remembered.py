"""A camera's calibration with a picture of what it saw, by which it is known later whether it has moved."""

import base64
import hashlib
import json
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

import cv2
import numpy as np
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
MAX_BYTES = 30 * 10**6


class View(NamedTuple):
    camera: Camera
    picture: Array  # BGR


class _Stored(pydantic.BaseModel):
    version: Literal[1] = 1
    camera: Camera
    picture: pydantic.Base64Bytes = pydantic.Field(min_length=1)  # JPEG


def memory_of(source: Stream) -> Path:
    name = hashlib.sha256(source.name.encode(errors="replace")).hexdigest()[:16]
    return data_folder() / "cameras" / f"{name}.json"


def remember(path: Path, view: View) -> None:
    jpeg = cv2.imencode(".jpg", view.picture, [cv2.IMWRITE_JPEG_QUALITY, 85])[1].tobytes()
    with suppress(RefereeError), writing(path):  # without it, the camera is only calibrated again
        path.parent.mkdir(parents=True, exist_ok=True)
        with replacing(path) as file:
            file.write(_Stored(camera=view.camera, picture=base64.b64encode(jpeg)).model_dump_json())


def recall(path: Path, size: tuple[int, int]) -> View | None:
    """None if it is missing, damaged, of another version, or for pictures of another shape."""
    with suppress(RefereeError):
        stored = read_document(path, _Stored, "a remembered camera", json.loads, MAX_BYTES)
        picture = cv2.imdecode(np.frombuffer(stored.picture, np.uint8), cv2.IMREAD_COLOR)
        if picture is not None:
            return View(stored.camera.resized(size), cv2.resize(picture, size, interpolation=cv2.INTER_AREA))
    return None


def glance(source: Stream) -> Array:
    with closing(source.frames()) as frames:
        return calibration.empty_field(frames, GLANCE)


def live_view(source: Stream, field: Field | None, tell: Callable[[str], None]) -> View:
    """A camera that has been moved may stand at another field, so its old calibration is tried last."""
    old = recall(memory_of(source), source.size)
    if old and field not in (None, old.camera.field):
        old = None
    if old and calibration.still_fits(old.camera, picture := glance(source), old.picture):
        tell("The camera stands where it stood last time.")
        return View(old.camera, picture)
    try:
        return View(find_camera(source, field), glance(source))
    except calibration.CalibrationError:
        with suppress(calibration.CalibrationError):
            if old:
                return View(
                    calibration.recalibrate(old.camera, picture := glance(source), old.picture), picture
                )
        raise
