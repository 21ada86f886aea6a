"""Sources that do not wait: cameras, streams, and files played in real time."""

import re
import time
from collections.abc import Generator, Iterable
from itertools import chain, pairwise

from referee.errors import RefereeError
from referee.video.connection import open_stream
from referee.video.devices import check_mode, find_device, is_camera, open_camera
from referee.video.frame import Frame
from referee.video.recording import Recording
from referee.video.stream import Stream

LONGEST_SKIP = 0.2  # seconds of a file; after a longer stall the playing clock waits, as a file can
LONGEST_PAUSE = 5.0  # seconds between two of a file's frames that are worth sitting through
LOGIN = (
    r"(?<=://)(?:[^/]*:(?!\d+/[^@]*=).*|[^/]*)@"  # a password may hold a slash; a port and a query are none
)
SECRET_FIELD = r"(?i)(?<=[?&;_])[a-z]*(?:pas|pw|token|key|auth|secret)[a-z]*=[^&;]*"

Source = Recording | Stream


def in_real_time(frames: Iterable[Frame]) -> Generator[Frame, None, None]:
    """Hand out each frame when it is due, and skip those that a newer one has overtaken."""
    zero, shown = None, -float("inf")
    for frame, following in pairwise(chain(frames, [None])):
        assert frame is not None
        zero = time.monotonic() - frame.time if zero is None else zero
        now = time.monotonic() - zero
        if following is not None and following.time <= now:
            if following.time - shown <= LONGEST_SKIP:
                continue
            zero += now - frame.time
        elif frame.time - now > LONGEST_PAUSE:
            zero -= frame.time - now
        else:
            time.sleep(max(0.0, frame.time - now))
        shown = frame.time
        yield frame


def is_stream(source: str) -> bool:
    """A URL is a stream; a number, /dev/videoN or camera:NAME is a camera; anything else is a file."""
    return "://" in source or is_camera(source)


def open_source(source: str, size: str | None = None, rate: float | None = None) -> Source:
    size = check_mode(size, rate)
    if is_camera(source):
        _, name = find_device(source)
        return Stream(name, lambda: open_camera(name, size, rate))
    name = re.sub(SECRET_FIELD, "", re.sub(LOGIN, "", source))  # a password belongs in no message or file
    if size or rate:
        raise RefereeError(f"{name}: --size and --rate are for a camera that is plugged into this computer")
    return Stream(name, lambda: open_stream(source, name)) if is_stream(source) else Recording([source])
