"""Getting the camera for a source: from a file, or from the picture."""

from contextlib import closing
from pathlib import Path

from referee.errors import RefereeError
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.match.layout import writing
from referee.video.files import VideoFile
from referee.video.live import Source
from referee.vision import calibration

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
    try:
        with closing(source.frames()) as frames:
            return calibration.calibrate(calibration.empty_field(frames), field)
    except calibration.CalibrationError as error:
        raise calibration.CalibrationError(f"{source.name}: cannot find the field: {error}") from error


def calibrate_file(path: Path, out: Path, field_name: str | None, marks: Path | None) -> Camera:
    """Calibrate on a video or picture and write the camera file, which may replace only another one."""
    video, field = VideoFile(path), Field.load(field_name) if field_name else None
    with writing(out):
        if out.exists() and out.stat().st_size:
            try:
                Camera.load(out)
            except RefereeError as error:
                raise RefereeError(f"{out}: it exists and is no camera file; name another") from error
    if marks is None:
        camera = find_camera(video, field)
    else:
        camera = _resized(calibration.calibrate_from_marks(marks, field), video.size, marks)
    with writing(out):
        out.parent.mkdir(parents=True, exist_ok=True)
        camera.save(out)
    return camera


def _resized(camera: Camera, size: tuple[int, int], origin: Path) -> Camera:
    try:
        return camera.resized(size)
    except RefereeError as error:
        raise RefereeError(f"{origin}: {error}") from error
