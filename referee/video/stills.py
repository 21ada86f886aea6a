"""Single pictures."""

from contextlib import closing
from pathlib import Path

from referee.errors import RefereeError
from referee.video.files import VideoFile
from referee.video.frame import Frame

SUFFIXES = (".jpg", ".jpeg", ".png", ".bmp", ".webp", ".tif", ".tiff", ".pgm", ".ppm")


def read_still(path: Path) -> Frame:
    try:
        with closing(VideoFile(path).frames()) as frames:
            return next(frames)
    except RefereeError as error:
        raise RefereeError(str(error).replace("not a video", "not a picture")) from error


def stills_in(folder: Path) -> list[Path]:
    """In it and below it, less hidden ones, such as the resource forks that macOS leaves."""
    paths = (path for path in folder.rglob("*") if path.suffix.lower() in SUFFIXES)
    return sorted(
        path for path in paths if not any(part[0] == "." for part in path.relative_to(folder).parts)
    )
