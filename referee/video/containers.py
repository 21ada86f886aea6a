"""Opening video containers, and what their headers promise."""

import re
import stat
from pathlib import Path

import av
from av.container import InputContainer
from av.stream import Disposition

from referee.errors import RefereeError

MAX_MEGAPIXELS = 16  # admits a GoPro's 5.3K
TEXT_CODECS = ("ansi", "bintext", "xbin", "idf")  # FFmpeg would draw a text file as a video


def open_file(path: Path) -> InputContainer:
    try:
        status = path.stat()
        if stat.S_ISDIR(status.st_mode):
            raise RefereeError(f"{path}: this is a folder, not a video file")
        if not stat.S_ISREG(status.st_mode):
            raise RefereeError(f"{path}: this is a device or a pipe, not a video file")
        with path.open("rb") as file:
            head = file.read(8)
    except FileNotFoundError as error:
        if scheme := re.match(r"\w{2,}:(?=[/\\])", str(path)):  # the rest may hold a password
            raise RefereeError(
                f"{scheme[0]}//...: only `live` and `doctor` take a stream's address"
            ) from None
        raise RefereeError(f"{path}: no such file") from error
    except OSError as error:
        raise RefereeError(f"{path}: {error.strerror}") from error
    if not head:
        raise RefereeError(f"{path}: the file is empty")
    try:
        # An absolute path cannot be mistaken for one of FFmpeg's protocols.
        return av.open(str(path.absolute()), metadata_errors="replace")
    except av.FFmpegError as error:
        if head[4:] == b"ftyp":
            raise RefereeError(
                f"{path}: the video is cut off: its index is missing, and no frame can be read without it"
            ) from error
        raise RefereeError(f"{path}: not a video file, or damaged beyond reading") from error


def video_stream(container: InputContainer, name: str | Path) -> av.VideoStream:
    """The first stream of pictures that is not cover art."""
    streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not streams:
        content = "only sound" if container.streams.audio else "no pictures"
        raise RefereeError(f"{name}: not a video: it holds {content}")
    stream = streams[0]
    if stream.codec_context is None:
        raise RefereeError(f"{name}: the video's codec is not supported")
    if stream.codec_context.name in TEXT_CODECS:
        raise RefereeError(f"{name}: not a video: it holds text")
    if stream.width * stream.height > MAX_MEGAPIXELS * 10**6:
        raise RefereeError(
            f"{name}: {stream.width}x{stream.height} is too large; the limit is {MAX_MEGAPIXELS} megapixels"
        )
    return stream


def is_still(container: InputContainer) -> bool:
    return container.format.name == "image2" or container.format.name.endswith("_pipe")


def frame_period(stream: av.VideoStream) -> float:
    return 1 / float(stream.guessed_rate or stream.average_rate or 25)


def promised_duration(container: InputContainer, stream: av.VideoStream) -> float | None:
    """The length written in the header. Other formats have none, and FFmpeg only estimates theirs."""
    formats, tick = container.format.name.split(","), float(stream.time_base or 0)
    if "avi" in formats:
        return stream.frames * tick or None  # FFmpeg scales `duration` down to what is left of the file
    if "mp4" in formats:
        return (stream.duration or 0) * tick or None
    if "matroska" in formats:
        return (container.duration or 0) / av.time_base or None
    return None
