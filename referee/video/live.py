"""Sources that do not wait: cameras, streams, and files played in real time."""

import re
import sys
import threading
import time
from collections.abc import Generator, Iterable
from itertools import chain, pairwise

import av
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from referee.errors import RefereeError
from referee.video.containers import video_stream
from referee.video.frame import Frame
from referee.video.recording import Recording

LONGEST_SKIP = 0.2  # seconds of a file; after a longer stall the playing clock waits, as a file can
SILENCE = 5.0  # seconds without data after which a camera or stream counts as gone
CAMERA_DRIVERS = {"linux": "v4l2", "darwin": "avfoundation", "win32": "dshow"}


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
        elif frame.time - now > SILENCE:  # a jump in the stamps is not worth sitting through
            zero -= frame.time - now
        else:
            time.sleep(max(0.0, frame.time - now))
        shown = frame.time
        yield frame


class Stream:
    """A camera or a network stream. A thread decodes all the time and keeps only the newest picture."""

    duration = None
    simulated = False

    def __init__(self, address: str) -> None:
        self.name = re.sub(r"(?<=://)[^/]*@", "", address)  # a password belongs in no message or file
        self.sources = [self.name]
        self.problem: str | None = None
        self._container = _connect(address, self.name)
        self._newest: tuple[av.VideoFrame, int, float] | None = None
        self._ended = self._closing = False
        self._news = threading.Condition()
        try:
            stream = video_stream(self._container, self.name)
        except RefereeError:
            self._container.close()
            raise
        self._reader = threading.Thread(target=self._read, args=(stream,), name="stream", daemon=True)
        self._reader.start()
        first = next(self.frames(), None)
        if first is None:
            self.close()
            raise RefereeError(self.problem or f"{self.name}: it sent no picture")
        self.size = first.size

    def frames(self) -> Generator[Frame, None, None]:
        """The newest frame each time, counted and timed from the first one that this call hands out."""
        converter, first = VideoReformatter(), None
        while True:
            with self._news:
                self._news.wait_for(lambda: self._newest is not None or self._ended)
                newest, self._newest = self._newest, None
            if newest is None:
                return
            picture, index, stamp = newest
            first = first or (index, stamp)
            yield Frame.from_av(picture, index - first[0], stamp - first[1], converter)

    def close(self) -> None:
        self._closing = True
        self._reader.join()

    def _read(self, stream: av.VideoStream) -> None:
        stream.thread_type = "SLICE"  # frame threads would each hold a picture back
        index, clock, size = 0, 0.0, None
        last_stamp, last_arrival = None, time.monotonic()
        try:
            for packet in self._container.demux(stream):
                if self._closing:
                    break
                try:
                    pictures = stream.decode(packet)
                except av.InvalidDataError:  # networks lose packets; the next key frame mends it
                    continue
                for picture in pictures:
                    stamp, arrival = picture.time, time.monotonic()
                    step = 0.0 if stamp is None or last_stamp is None else stamp - last_stamp
                    clock += step if 0 < step < SILENCE else max(arrival - last_arrival, 1e-3)
                    last_stamp, last_arrival = stamp, arrival
                    size = size or (picture.width, picture.height)
                    if size != (picture.width, picture.height):
                        picture = picture.reformat(*size)
                    with self._news:
                        self._newest = picture, index, clock
                        self._news.notify()
                    index += 1
        except av.FFmpegError as error:
            self.problem = f"{self.name}: the video broke off: {_cause(error)}"
        finally:
            self._container.close()
            with self._news:
                self._ended = True
                self._news.notify()


Source = Recording | Stream


def is_stream(source: str) -> bool:
    """A URL is a stream; a number, /dev/videoN or camera:NAME is a camera; anything else is a file."""
    return "://" in source or _camera(source) is not None


def open_source(source: str) -> Source:
    return Stream(source) if is_stream(source) else Recording([source])


def _camera(source: str) -> str | None:
    """The camera's name as the platform's driver wants it, or None if `source` is no camera."""
    if not (source.isdecimal() or source.startswith(("camera:", "/dev/video", "/dev/v4l/"))):
        return None
    name = source.removeprefix("camera:")
    if sys.platform == "win32":
        return f"video={name}"
    return f"/dev/video{name}" if sys.platform == "linux" and name.isdecimal() else name


def _connect(address: str, name: str) -> InputContainer:
    camera = _camera(address)
    driver = CAMERA_DRIVERS.get(sys.platform) if camera else None
    options = {"framerate": "30"} if camera else {"analyzeduration": "1000000", "rtsp_transport": "tcp"}
    try:
        return av.open(
            camera or address, format=driver, options=options, timeout=SILENCE, metadata_errors="replace"
        )
    except av.FFmpegError as error:
        raise RefereeError(
            f"{name}: cannot open the {'camera' if camera else 'stream'}: {_cause(error)}"
        ) from error
    except ValueError as error:
        raise RefereeError(f"{name}: this build of PyAV has no camera driver ({driver})") from error


def _cause(error: av.FFmpegError) -> str:
    return f"no data for {SILENCE:.0f} s" if isinstance(error, av.ExitError) else str(error.strerror)
