"""Video files, decoded in order on their own timestamps."""

import heapq
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import av

from referee.video.frame import Frame

# AVI stores no presentation times, so with B-frames the pictures come in order but their stamps do not.
REORDER_DEPTH = 8


class VideoFile:
    def __init__(self, path: str | Path) -> None:
        self.path = Path(path)

    def __iter__(self) -> Iterator[Frame]:
        start = None
        for index, (picture, time) in enumerate(self._stamped()):
            start = time if start is None else start
            yield Frame.from_av(picture, index, time - start)

    def _stamped(self) -> Iterator[tuple[av.VideoFrame, float]]:
        pictures: deque[av.VideoFrame] = deque()
        times: list[float] = []
        with av.open(str(self.path)) as container:
            stream = container.streams.video[0]
            stream.thread_type = "AUTO"
            for picture in container.decode(stream):
                pictures.append(picture)
                heapq.heappush(times, picture.time or 0.0)
                if len(pictures) > REORDER_DEPTH:
                    yield pictures.popleft(), heapq.heappop(times)
        yield from zip(pictures, sorted(times), strict=True)
