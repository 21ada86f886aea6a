"""A picture and what is known to be in it."""

from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple

from referee.geometry.camera import Camera
from referee.geometry.records import Array, Box, Colour
from referee.video.frame import Frame

View = Literal["front", "side", "back", "lying"]


class Label(NamedTuple):
    """A real set gives little more than the first three fields; the renderer knows the rest."""

    category: str
    box: Box
    ignored: bool = False  # neither to be found nor wrong to find
    view: View | None = None
    jersey: Colour | None = None
    place: Array | None = None  # on the ground
    height: float | None = None  # in metres, when upright
    id: int | None = None  # of a COCO annotation


class LabelledPicture(NamedTuple):
    name: str
    read: Callable[[], Frame]
    labels: Sequence[Label]
    camera: Camera | None = None
