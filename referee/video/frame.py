"""One picture of a video, kept in the decoder's own YUV planes."""

from dataclasses import dataclass
from typing import cast

import av
import numpy as np
from av.video.reformatter import ColorRange, VideoReformatter

from referee.geometry.records import Array

BLACK = 16  # in studio range


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """8-bit 4:2:0 planes in studio range; `u` and `v` have half the resolution of `y`."""

    index: int
    time: float
    y: Array
    u: Array
    v: Array

    @classmethod
    def from_av(
        cls, picture: av.VideoFrame, index: int, time: float, converter: VideoReformatter | None = None
    ) -> "Frame":
        """The picture upright, less an odd last row or column. A stream should reuse one `converter`."""
        quarter_turns = round(picture.rotation / 90)
        if picture.format.name != "yuv420p" or picture.color_range == ColorRange.JPEG:
            converter = converter or VideoReformatter()
            picture = converter.reformat(picture, format="yuv420p", dst_color_range=ColorRange.MPEG)
        planes = _planes(picture)
        if quarter_turns:
            planes = [np.rot90(plane, quarter_turns).copy() for plane in planes]
        rows, columns = planes[0].shape[0] // 2, planes[0].shape[1] // 2
        y, u, v = planes
        return cls(index, time, y[: 2 * rows, : 2 * columns], u[:rows, :columns], v[:rows, :columns])

    @classmethod
    def from_bgr(cls, image: Array, index: int = 0, time: float = 0.0) -> "Frame":
        return cls.from_av(av.VideoFrame.from_ndarray(image, format="bgr24"), index, time)

    @property
    def size(self) -> tuple[int, int]:
        return self.y.shape[1], self.y.shape[0]

    def to_av(self) -> av.VideoFrame:
        picture = av.VideoFrame(*self.size, "yuv420p")
        for copy, plane in zip(_planes(picture), (self.y, self.u, self.v), strict=True):
            copy[:] = plane
        return picture

    def bgr(self) -> Array:
        return self.to_av().to_ndarray(format="bgr24")

    def rgb(self, size: tuple[int, int], converter: VideoReformatter) -> Array:
        """Scaled for a screen. Setting a converter up costs more than using it, so keep one."""
        picture = converter.reformat(self.to_av(), *size, "rgb24", interpolation="BILINEAR")
        return np.ascontiguousarray(picture.to_ndarray())


def _planes(picture: av.VideoFrame) -> list[Array]:
    return [
        np.frombuffer(cast(bytes, plane), np.uint8).reshape(-1, plane.line_size)[
            : plane.height, : plane.width
        ]
        for plane in picture.planes
    ]
