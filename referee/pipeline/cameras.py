"""Getting the camera for a source: from a file, or from the picture."""

from contextlib import closing
from itertools import chain, islice
from pathlib import Path

from referee.documents import check_replaceable, writing
from referee.errors import RefereeError
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.video.files import VideoFile
from referee.video.live import Source
from referee.vision import calibration

ATTEMPTS = 4  # of five seconds each
MARKED_SECONDS = 1.0  # of video whose lines sharpen a camera from marks
SAME_SIZE = 0.05  # metres by which two fields' outlines may differ and still share a calibration


def load_camera(path: Path, size: tuple[int, int], field: Field | None) -> Camera:
    camera = Camera.load(path)
    if field is not None:
        own = camera.field
        if max(abs(own.half_length - field.half_length), abs(own.half_width - field.half_width)) > SAME_SIZE:
            raise RefereeError(
                f"{path}: calibrated on the field {own.name}, whose size is not that of {field.name}"
            )
        camera = camera.model_copy(update={"field": field})
    return _resized(camera, size, path)


def find_camera(source: Source | VideoFile, field: Field | None) -> Camera:
    """A title card, or somebody before the lens, may spoil the first seconds, so later ones get a turn."""
    refusals = []
    with closing(source.frames()) as frames:
        for first in islice(frames, ATTEMPTS):  # each attempt reads on from where the last one stopped
            try:
                return calibration.calibrate(calibration.empty_field(chain([first], frames)), field)
            except calibration.CalibrationError as error:
                refusals.append(str(error))
    cause = refusals[-1] if refusals else "it has no pictures"
    raise calibration.CalibrationError(f"{source.name}: cannot find the field: {cause}")


def calibrate_file(path: Path, out: Path, field_name: str | None, marks: Path | None) -> Camera:
    """Calibrate on a video or picture and write the camera file, which may replace only another one."""
    video, field = VideoFile(path), Field.load(field_name) if field_name else None
    check_replaceable(out, Camera.load, "camera")
    if marks is None:
        camera = find_camera(video, field)
    else:
        with closing(video.frames()) as frames:
            picture = calibration.empty_field(frames, MARKED_SECONDS)
        camera = _resized(calibration.calibrate_from_marks(marks, field, picture), video.size, marks)
    with writing(out):
        camera.save(out)
    return camera


def _resized(camera: Camera, size: tuple[int, int], origin: Path) -> Camera:
    try:
        return camera.resized(size)
    except RefereeError as error:
        raise RefereeError(f"{origin}: {error}") from error
