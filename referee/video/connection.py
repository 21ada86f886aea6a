"""One connection to a camera or stream. Reading has its own thread, as a driver may never return."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import av
from av.container import InputContainer
from av.format import Flags
from av.stream import Stream

from referee.errors import RefereeError
from referee.video.containers import video_stream

OPENING, SILENCE = 5.0, 3.0  # seconds for which a stream may keep us waiting
BACKLOG = 6  # packets; with more waiting, decoding jumps to the newest key frame
MOST_WAITING = 600
POLL = 0.003  # seconds
ENDED = "it ended"


class Parcel(NamedTuple):
    packet: av.Packet
    arrival: float
    number: int


def open_stream(address: str, name: str) -> InputContainer:
    options = {"analyzeduration": "1000000", "fpsprobesize": "0", "rtsp_transport": "tcp"}
    try:
        return av.open(address, options=options, timeout=(OPENING, SILENCE), metadata_errors="replace")
    except av.FFmpegError as error:
        raise RefereeError(f"{name}: cannot open the stream: {_cause(error)}") from error


class Connection:
    def __init__(self, container: InputContainer, name: str) -> None:
        try:
            video = video_stream(container, name)
        except RefereeError:
            container.close()
            raise
        audio = next((each for each in container.streams.audio if each.codec_context), None)
        self.decoder, self._sound_decoder = video.codec_context, audio.codec_context if audio else None
        self.decoder.thread_type = "SLICE"  # frame threads would each hold a picture back
        self.has_stamps = Flags.no_timestamps not in Flags(container.format.flags)  # MJPEG's are made up
        self.is_file = bool(container.duration and container.size)  # on a web server
        self.ending: str | None = None  # why no more will come
        self._pictures: deque[Parcel] = deque(maxlen=MOST_WAITING)
        self._sounds: deque[av.Packet] = deque(maxlen=MOST_WAITING)
        self._news, self._closing = threading.Condition(), threading.Event()
        streams = [video, audio] if audio else [video]
        self._reader = threading.Thread(
            target=self._read, args=(container, streams), name="reader", daemon=True
        )
        self._reader.start()

    def take(self, timeout: float) -> Parcel | None:
        """The next packet of the video that is worth decoding."""
        with self._news:
            self._news.wait_for(lambda: self._pictures or self.ending, timeout)
            waiting = self._pictures
            if len(waiting) > BACKLOG:
                for _ in range(
                    max((i for i, each in enumerate(waiting) if each.packet.is_keyframe), default=0)
                ):
                    waiting.popleft()
            return waiting.popleft() if waiting else None

    def sounds(self) -> Iterator[av.AudioFrame]:
        while self._sound_decoder and self._sounds:
            yield from self._sound_decoder.decode(self._sounds.popleft())

    def close(self) -> None:
        """A reader that hangs in its driver is left behind."""
        self._closing.set()
        self._reader.join(1.0)

    def _read(self, container: InputContainer, streams: list[Stream]) -> None:
        ending, zero, number = ENDED, None, 0
        try:
            for is_picture, packet in self._packets(container, streams):
                if self.is_file and packet.dts is not None:
                    stamp = float(packet.dts * packet.time_base)
                    zero = time.monotonic() - stamp if zero is None else zero
                    self._closing.wait(zero + stamp - time.monotonic())
                with self._news:
                    if is_picture:
                        self._pictures.append(Parcel(packet, time.monotonic(), number))
                        number += 1
                        self._news.notify()
                    else:
                        self._sounds.append(packet)
        except av.FFmpegError as error:
            ending = _cause(error)
        finally:
            with self._news:
                self.ending = ending
                self._news.notify()
            container.close()

    def _packets(self, container: InputContainer, streams: list[Stream]) -> Iterator[tuple[bool, av.Packet]]:
        while not self._closing.is_set():
            try:
                for is_picture, packet in map(_copied, container.demux(streams)):
                    if self._closing.is_set():
                        break
                    if packet.size:
                        yield is_picture, packet
                return
            except BlockingIOError:  # AVFoundation's way to say that the next frame is not there yet
                time.sleep(POLL)


def _copied(packet: av.Packet) -> tuple[bool, av.Packet]:
    """v4l2 lends its own buffers, so no packet of its may outlive the container."""
    copy = av.Packet(packet.size)
    if packet.size:
        copy.update(packet)  # type: ignore[arg-type]
    copy.pts, copy.dts, copy.time_base = packet.pts, packet.dts, packet.time_base
    copy.is_keyframe = packet.is_keyframe
    return packet.stream.type == "video", copy


def _cause(error: av.FFmpegError) -> str:
    return "it sends nothing" if isinstance(error, av.ExitError) else str(error.strerror)
