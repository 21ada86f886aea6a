"""Writing frames as H.264."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import av

from referee.video.frame import Frame


def write_video(path: Path, frames: Iterable[Frame], rate: int, comment: str = "", **encoder: str) -> None:
    """Encode at a constant frame rate. `encoder` holds libx264's options, such as `crf` and `preset`."""
    frames = iter(frames)
    first = next(frames)
    with av.open(str(path), "w") as container:
        container.metadata["comment"] = comment
        stream = container.add_stream("libx264", rate=rate, options={"preset": "veryfast", **encoder})
        stream.width, stream.height = first.size
        for frame in chain([first], frames):
            container.mux(stream.encode(frame.to_av()))
        container.mux(stream.encode())
