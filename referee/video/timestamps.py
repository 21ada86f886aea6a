"""Turning whatever stamps a file has into times that only rise."""

import heapq
from collections import deque
from collections.abc import Iterable, Iterator

import av

Stamped = tuple[av.VideoFrame, float]

MAX_B_FRAMES = 16
RESTART = 3.0  # seconds; a stamp further back than this is a clock that started again, as in joined files


def continuous(pictures: Iterable[av.VideoFrame], period: float) -> Iterator[Stamped]:
    """Carry the clock on over missing stamps (raw streams have none) and over restarts."""
    offset, latest = 0.0, None
    for picture in pictures:
        expected = 0.0 if latest is None else latest + period
        time = expected if picture.pts is None else picture.time + offset
        if latest is not None and time < latest - RESTART:
            offset, time = offset + expected - time, expected
        latest = time if latest is None else max(latest, time)
        yield picture, time


def in_order(stamped: Iterable[Stamped], depth: int) -> Iterator[Stamped]:
    """AVI stores no presentation times, so with B-frames the pictures are in order but not their stamps."""
    pictures: deque[av.VideoFrame] = deque()
    times: list[float] = []
    for picture, time in stamped:
        pictures.append(picture)
        heapq.heappush(times, time)
        if len(pictures) > depth:
            yield pictures.popleft(), heapq.heappop(times)
    yield from zip(pictures, sorted(times), strict=True)


def rising(stamped: Iterable[Stamped], period: float) -> Iterator[Stamped]:
    """Part equal stamps, so that nobody divides by a step of zero."""
    previous = -float("inf")
    for picture, time in stamped:
        previous = time if time > previous else previous + period / 2
        yield picture, previous
