"""One picture of a video, kept in the decoder's own YUV planes."""

from dataclasses import dataclass

import av
import numpy as np

from referee.geometry.records import Array


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """8-bit 4:2:0 planes in studio range; `u` and `v` have half the resolution of `y`."""

    index: int
    time: float
    y: Array
    u: Array
    v: Array

    @classmethod
    def from_av(cls, picture: av.VideoFrame, index: int, time: float) -> "Frame":
        planes = [
            np.frombuffer(plane, np.uint8).reshape(-1, plane.line_size)[: plane.height, : plane.width]
            for plane in picture.reformat(format="yuv420p").planes
        ]
        return cls(index, time, *planes)

    @classmethod
    def from_bgr(cls, image: Array, index: int = 0, time: float = 0.0) -> "Frame":
        return cls.from_av(av.VideoFrame.from_ndarray(image, format="bgr24"), index, time)

    @property
    def size(self) -> tuple[int, int]:
        return self.y.shape[1], self.y.shape[0]

    def to_av(self) -> av.VideoFrame:
        picture = av.VideoFrame(*self.size, "yuv420p")
        copy = Frame.from_av(picture, self.index, self.time)
        copy.y[:], copy.u[:], copy.v[:] = self.y, self.u, self.v
        return picture

    def bgr(self) -> Array:
        return self.to_av().to_ndarray(format="bgr24")
