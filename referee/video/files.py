"""Video files, decoded in order on their own timestamps."""

from collections.abc import Generator, Iterator
from contextlib import closing
from fractions import Fraction
from functools import cached_property
from pathlib import Path

import av
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from referee.errors import RefereeError
from referee.video import timestamps
from referee.video.containers import frame_period, is_still, open_file, promised_duration, video_stream
from referee.video.frame import Frame

MISSING_END = 0.25  # seconds by which an intact file may fall short of its header


class VideoFile:
    """A video or a still picture. Reading skips what is damaged and leaves a word on it in `problem`."""

    def __init__(self, path: str | Path) -> None:
        self.path, self.name = Path(path), str(path)
        self.problem: str | None = None
        with open_file(self.path) as container:
            stream = video_stream(container, self.path)
            self.is_still = is_still(container)
            self.period = frame_period(stream)
            self.comment = container.metadata.get("comment", "")
            self._promised = promised_duration(container, stream)
            self._seekable = stream.start_time is not None
            picture = next(self._decoded(container, stream), None)
        if picture is None:
            raise RefereeError(f"{self.path}: not a video, or cut off or damaged before its first frame")
        self._coded_size = picture.width, picture.height
        self.size = Frame.from_av(picture, 0, 0).size

    @cached_property
    def duration(self) -> float:
        if self._promised:
            return self._promised
        with open_file(self.path) as container:
            stream = video_stream(container, self.path)
            if self._seekable and container.duration:
                return container.duration / av.time_base
            return (
                sum(packet.size > 0 for packet in self._packets(container) if packet.stream is stream)
                * self.period
            )

    def __iter__(self) -> Iterator[Frame]:
        return self.frames()

    def frames(self, start: float = 0.0) -> Generator[Frame, None, None]:
        """The frames from `start` seconds on. After a seek their indices are estimates."""
        converter, seek = VideoReformatter(), start > 0 and self._seekable
        origin = self._origin if seek else None
        with closing(self._stamped(self._origin + start if seek else None)) as stamped:
            for count, (picture, stamp) in enumerate(stamped):
                origin = stamp if origin is None else origin
                time = stamp - origin
                if time < start - self.period / 2:
                    continue
                if (picture.width, picture.height) != self._coded_size:
                    picture = picture.reformat(*self._coded_size)
                yield Frame.from_av(picture, round(time / self.period) if seek else count, time, converter)

    @cached_property
    def _origin(self) -> float:
        with closing(self._stamped(None)) as stamped:
            return next(stamped)[1]

    def _stamped(self, seek: float | None) -> Generator[timestamps.Stamped, None, None]:
        with open_file(self.path) as container:
            stream = video_stream(container, self.path)
            stream.thread_type = "AUTO"
            if seek is not None:
                try:
                    container.seek(int((seek - self.period) * av.time_base))
                except av.FFmpegError:
                    container.seek(0, any_frame=True)
            depth = timestamps.MAX_B_FRAMES if stream.codec_context.has_b_frames else 0
            stamped = timestamps.continuous(self._decoded(container, stream), self.period)
            yield from timestamps.rising(timestamps.in_order(stamped, depth), self.period)

    def _decoded(self, container: InputContainer, stream: av.VideoStream) -> Iterator[av.VideoFrame]:
        begin = float((stream.start_time or 0) * (stream.time_base or 0))
        # Matroska's header gives the end of its longest stream; the others give the video's own length.
        whole_file = "matroska" in container.format.name
        reached, end, broken_off, damaged_at = 0.0, 0.0, False, None
        for packet in self._packets(container):
            stamp = packet.dts if packet.pts is None else packet.pts
            until = float((stamp + (packet.duration or 0)) * packet.time_base) if stamp is not None else 0.0
            if packet.stream.type == "audio" and whole_file:
                end = max(end, until)
            if packet.stream is not stream or not packet.size:
                continue
            reached = max(reached, until - begin) if stamp is not None else reached + self.period
            end, broken_off = max(end, until), packet.is_corrupt
            pictures = None if packet.is_corrupt else _decode(stream, packet)
            if damaged_at is None and (pictures is None or any(picture.is_corrupt for picture in pictures)):
                damaged_at = reached
            yield from pictures or ()
        last_pictures = _decode(stream, None)
        yield from last_pictures or ()

        if self._promised and (broken_off or end < self._promised - MISSING_END - self.period):
            self.problem = (
                f"{self.path}: the video is cut off after {reached:.1f} s of {self._promised:.1f} s"
            )
        elif broken_off or last_pictures is None:
            self.problem = f"{self.path}: the video is cut off after {reached:.1f} s"
        elif damaged_at is not None:
            self.problem = f"{self.path}: the video is damaged, first at about {damaged_at:.1f} s"

    def _packets(self, container: InputContainer) -> Iterator[av.Packet]:
        try:
            yield from container.demux()
        except (av.FFmpegError, IndexError) as error:  # IndexError: damage made a stream appear midway
            self.problem = f"{self.path}: the video is damaged, and its end cannot be read ({error})"


def _decode(stream: av.VideoStream, packet: av.Packet | None) -> list[av.VideoFrame] | None:
    """None for data that the decoder refuses. No packet drains the decoder."""
    if packet is None:
        packet = av.Packet()
        packet.time_base = stream.time_base or Fraction(1, av.time_base)
    try:
        return stream.decode(packet)
    except av.FFmpegError:
        return None
