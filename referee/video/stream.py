"""A camera or a network stream that keeps going: the newest frame, on a clock that runs through any gap."""

import math
import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import replace
from typing import NamedTuple

import av
from av.container import InputContainer
from av.video.reformatter import VideoReformatter

from referee.errors import RefereeError
from referee.geometry.camera import same_shape
from referee.video.connection import ENDED, Connection
from referee.video.frame import Frame
from referee.video.sound import Ear

PATIENCE = 8.0  # seconds without a picture, after which an open connection is given up
RETRY = 0.5  # seconds between attempts to connect
LATE = 0.5  # seconds by which a frame's time may trail the computer's clock
TICK = 0.1  # seconds between silences


class Silence(NamedTuple):
    """In the place of a frame that did not come."""

    time: float
    cause: str


def next_time(last: float, step: float, arrival: float) -> float:
    """The camera's own steps are even, but only the computer's clock is right across a stall or restart."""
    time = last + step if step > 0 and arrival - LATE <= last + step < arrival else arrival
    return max(time, last + 1e-3)


class Stream:
    """A thread decodes all the time, keeps only the newest picture, and connects again when it must."""

    duration = None
    simulated = False
    problem = None

    def __init__(self, name: str, connect: Callable[[], InputContainer]) -> None:
        self.name, self.sources, self._connect = name, [name], connect
        self.size, self.whistles = (0, 0), 0  # the latter counts all that have been heard
        self._newest: Frame | None = None
        self._index, self._time, self._cause = 0, -math.inf, ""
        self._ended = False
        self._news, self._closing, self._redial = threading.Condition(), threading.Event(), threading.Event()
        first = Connection(connect(), name)
        self.keeps_noise = first.decoder.codec.intra_only  # so that no two of its pictures are the same
        self._thread = threading.Thread(target=self._keep_up, args=(first,), name="decoder", daemon=True)
        self._thread.start()
        with self._news:
            self._news.wait_for(lambda: self._newest or self._ended)
        if self.size == (0, 0):
            raise RefereeError(f"{name}: it sent no picture")

    def frames(self) -> Generator[Frame, None, None]:
        """For setting up: they end when the source has long been silent."""
        last = 0.0
        for frame in self.watch():
            if isinstance(frame, Frame):
                last = frame.time
                yield frame
            elif frame.time - last > PATIENCE:
                return

    def watch(self, start: float = 0.0, first_index: int = 0) -> Generator[Frame | Silence, None, None]:
        """The newest frame each time, timed and counted on from the given numbers."""
        zero, last, uncounted, wait = None, -math.inf, None, LATE
        while True:
            with self._news:
                self._news.wait_for(lambda: self._newest or self._ended, wait)
                frame, self._newest = self._newest, None
                if frame is None and self._ended:
                    return
            moment = frame.time if frame else time.monotonic()
            zero = max(moment, time.monotonic() - LATE) - start if zero is None else zero
            last, wait = max(moment - zero, last + 1e-3, start), LATE if frame else TICK
            if frame:
                uncounted = frame.index - first_index if uncounted is None else uncounted
                yield replace(frame, index=frame.index - uncounted, time=last)
            else:
                yield Silence(last, self._cause or f"{self.name}: it sends nothing")

    def reconnect(self) -> None:
        self._redial.set()

    def close(self) -> None:
        self._closing.set()
        self._thread.join(2.0)  # it may hang in a driver

    def _keep_up(self, connection: Connection | None) -> None:
        try:
            while not self._closing.is_set():
                try:
                    with closing(connection := connection or Connection(self._connect(), self.name)):
                        self._decode(connection)
                    if self.size == (0, 0) or (connection.is_file and connection.ending == ENDED):
                        return
                except RefereeError as error:
                    self._cause = str(error)
                connection = None
                self._closing.wait(RETRY)
        finally:
            with self._news:
                self._ended = True
                self._news.notify_all()

    def _decode(self, connection: Connection) -> None:
        converter, first_index, stamp, alive = VideoReformatter(), self._index + 1, None, time.monotonic()
        ear = Ear()
        self._redial.clear()
        while not (self._closing.is_set() or self._redial.is_set()) and time.monotonic() - alive < PATIENCE:
            ending, parcel = connection.ending, connection.take(TICK)
            if parcel is None:
                if ending:
                    self._cause = f"{self.name}: {ending}"
                    return
                continue
            with suppress(av.FFmpegError, ValueError):  # networks lose packets; the next key frame mends it
                for picture in connection.decoder.decode(parcel.packet):
                    before, stamp = stamp, picture.time if connection.has_stamps else None
                    step = 0.0 if before is None or stamp is None else stamp - before
                    self._index = max(self._index + 1, first_index + parcel.number)
                    self._time, alive = next_time(self._time, step, parcel.arrival), parcel.arrival
                    self._publish(Frame.from_av(picture, self._index, self._time, converter))
            with suppress(av.FFmpegError, ValueError):  # ValueError: the sound has changed its format
                self.whistles += ear.hear(connection.sounds())

    def _publish(self, frame: Frame) -> None:
        if self.size == (0, 0):
            self.size = frame.size
        elif frame.size != self.size:
            if not same_shape(frame.size, self.size):
                sizes = "{}x{}; set it back to {}x{}".format(*frame.size, *self.size)
                raise RefereeError(f"{self.name}: it now sends {sizes}")
            frame = Frame.from_av(frame.to_av().reformat(*self.size), frame.index, frame.time)
        with self._news:
            self._newest, self._cause = frame, ""
            self._news.notify_all()
