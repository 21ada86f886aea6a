"""Saving a camera's frames as they are refereed, in files that play however the run ends."""

import os
import re
import shutil
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import chain, count
from pathlib import Path
from queue import Full, Queue

import av

from referee.video.frame import Frame

PART = "video-{}.mp4"
START = "Starts at {:.3f} s of the match."  # a part's comment
ROOM = 200 * 10**6  # bytes that the video leaves to the match's other files
WAITING = 30  # frames; if the disk or the encoder is slower than that, the video loses some
RETRY = 5.0  # seconds
ENCODER = {"preset": "ultrafast", "tune": "zerolatency", "crf": "25", "g": "30", "threads": "1"}
# A fragmented MP4 needs no index at its end, so a crash costs only the open fragment.
MUXER = {"movflags": "empty_moov+default_base_moof", "frag_duration": "250000", "flush_packets": "1"}


def saved_parts(folder: Path) -> list[Path]:
    return [path for path in folder.glob(PART.format("*")) if re.fullmatch(PART.format(r"\d+"), path.name)]


def start_of(comment: str) -> float | None:
    found = re.fullmatch(START.replace("{:.3f}", r"(\d+\.\d+)"), comment)
    return float(found[1]) if found else None


def encode(path: Path, frames: Iterator[Frame]) -> None:
    """Each frame keeps its time, to the millisecond as in tracks.csv."""
    first, tick, stamp = next(frames), Fraction(1, 1000), -1
    with av.open(str(path.absolute()), "w", "mp4", container_options=MUXER) as container:
        container.metadata["comment"] = START.format(start := round(first.time, 3))
        stream = container.add_stream("libx264", rate=30, options=ENCODER, time_base=tick)
        stream.width, stream.height = first.size
        for frame in chain([first], frames):
            picture, stamp = frame.to_av(), max(round(1000 * (round(frame.time, 3) - start)), stamp + 1)
            picture.pts, picture.time_base = stamp, tick
            container.mux(stream.encode(picture))
        container.mux(stream.encode())


class Recorder:
    """Encodes in a thread, and never makes the game wait. After a full disk it begins another part."""

    def __init__(self, folder: Path, warn: Callable[[str], None]) -> None:
        self._folder, self._warn = folder, warn
        self._queue: Queue[Frame | None] = Queue(WAITING)
        self._failing, self._time = False, 0.0
        self._thread = threading.Thread(target=self._serve, name="recorder", daemon=True)
        self._thread.start()

    def add(self, frame: Frame) -> None:
        with suppress(Full):
            self._queue.put_nowait(frame)

    def close(self) -> None:
        if self._thread.is_alive():
            self._queue.put(None)
            self._thread.join()

    def _serve(self) -> None:
        if sys.platform == "linux":  # only there does it hold for this thread alone
            os.nice(10)
        frames, retry = iter(self._queue.get, None), 0.0
        for first in frames:
            if first.time < retry:
                continue
            path = next(each for n in count(1) if not (each := self._folder / PART.format(n)).exists())
            self._time = first.time
            try:
                encode(path, self._while_there_is_room(chain([first], frames)))
            except (OSError, av.FFmpegError) as error:
                if not self._failing:
                    self._warn(f"The video is not being saved in {self._folder}: {error.strerror}.")
                self._failing, retry = True, self._time + RETRY
                if self._time == first.time:
                    with suppress(OSError):
                        path.unlink()

    def _while_there_is_room(self, frames: Iterator[Frame]) -> Iterator[Frame]:
        began, checked = self._time, -1.0
        for frame in frames:
            self._time = frame.time
            if frame.time - checked >= 1:
                checked = frame.time
                if shutil.disk_usage(self._folder).free < ROOM:
                    raise OSError(0, f"less than {ROOM // 10**6} MB are free")
                if self._failing and frame.time > began:
                    self._failing = False
                    self._warn("The video is being saved again.")
            yield frame
