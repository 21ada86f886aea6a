"""Writing frames as H.264."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path

import av

from referee.geometry.records import Array
from referee.video.frame import Frame

SOUND_RATE = 24_000


def write_video(
    path: Path,
    frames: Iterable[Frame],
    rate: int,
    comment: str = "",
    sound: Array | None = None,
    **encoder: str,
) -> None:
    """Encode at a constant frame rate. `encoder` holds libx264's options, such as `crf` and `preset`.

    `sound` is mono float32 at `SOUND_RATE`.
    """
    frames = iter(frames)
    first = next(frames)
    with av.open(str(path), "w") as container:
        container.metadata["comment"] = comment
        stream = container.add_stream("libx264", rate=rate, options={"preset": "veryfast", **encoder})
        stream.width, stream.height = first.size
        if sound is not None:
            track = container.add_stream("aac", rate=SOUND_RATE, layout="mono")
            samples = av.AudioFrame.from_ndarray(sound[None], format="fltp", layout="mono")
            samples.sample_rate, samples.pts = SOUND_RATE, 0
            container.mux(track.encode(samples) + track.encode(None))
        for frame in chain([first], frames):
            container.mux(stream.encode(frame.to_av()))
        container.mux(stream.encode())
