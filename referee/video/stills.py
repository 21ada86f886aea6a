"""Single pictures."""

from pathlib import Path

import cv2
import numpy as np

from referee.errors import RefereeError
from referee.video.files import VideoFile
from referee.video.frame import Frame

SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm")
ROC, ERRORS, DRAWN = "roc.png", "errors", ".errors.jpg"  # what an evaluation writes


def read_still(path: Path) -> Frame:
    """Turned and mirrored as its EXIF says."""
    try:
        header = VideoFile(path)  # refuses what is too large to decode
    except RefereeError as error:
        raise RefereeError(str(error).replace("not a video", "not a picture")) from error
    image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR) if header.is_still else None
    if image is None or not min(header.size):
        raise RefereeError(f"{path}: not a picture, or a damaged one, or less than 2 pixels wide")
    return Frame.from_bgr(image)


def stills_in(folder: Path) -> list[Path]:
    """In it and below it, less an evaluation's drawings and hidden files, such as macOS leaves."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in SUFFIXES
        and not any(part[0] == "." for part in path.relative_to(folder).parts)
        and not (path.name.endswith(DRAWN) or (path.name == ROC and path.with_name(ERRORS).is_dir()))
    )
