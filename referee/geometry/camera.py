"""The map between the field and the picture."""

import json
from functools import lru_cache
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
import pydantic
from numpy.typing import ArrayLike

from referee.documents import read_document
from referee.errors import RefereeError
from referee.geometry.field import Field
from referee.geometry.projection import PARAMETERS, project, project_with_slopes, rotations, unproject
from referee.geometry.records import Array

Pixels = Annotated[int, pydantic.Field(ge=16, le=16384)]
Metres = Annotated[float, pydantic.Field(ge=-200, le=200)]
Radians = Annotated[float, pydantic.Field(ge=-2 * np.pi, le=2 * np.pi)]
Offset = Annotated[float, pydantic.Field(ge=-1, le=1)]
Doubt = Annotated[tuple[Metres, ...], pydantic.Field(min_length=PARAMETERS, max_length=PARAMETERS)]

SAME_SHAPE = 0.01  # encoders round a picture's sides, as in 854x480 or 1920x1088


def same_shape(size: tuple[int, int], other: tuple[int, int]) -> bool:
    return abs(other[0] * size[1] - other[1] * size[0]) < SAME_SHAPE * other[1] * size[0]


class Lens(pydantic.BaseModel):
    """Lengths are in half picture widths, so one lens serves every resolution."""

    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False)

    focal: float = pydantic.Field(ge=0.1, le=100)
    # 1 is a pinhole, 0 an equidistant fisheye, -0.25 an equal-area one
    bend: float = pydantic.Field(default=0.0, ge=-1, le=2)
    aspect: float = pydantic.Field(default=1.0, ge=0.4, le=2.5)  # vertical over horizontal focal length
    centre: tuple[Offset, Offset] = (0.0, 0.0)  # the principal point's offset from the picture's middle
    stretch: float = pydantic.Field(default=0.0, ge=0, le=2)  # widens the sides; GoPro's SuperView is 0.32


class Camera(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, allow_inf_nan=False)

    version: Literal[1] = 1
    size: tuple[Pixels, Pixels]
    lens: Lens
    position: tuple[Metres, Metres, Annotated[float, pydantic.Field(ge=0.1, le=200)]]
    pan: Radians  # 0 looks along +y, positive turns towards +x
    tilt: Radians  # positive looks down
    roll: Radians = 0.0
    field: Field
    # Metres by which a position on the field in view is likely to be off (root mean square).
    error: float = pydantic.Field(default=0.0, ge=0, le=10)
    # Independent ways in which `parameters` may be off, each by one standard deviation.
    doubts: tuple[Doubt, ...] = pydantic.Field(default=(), max_length=PARAMETERS, repr=False)
    stray: float = pydantic.Field(default=0.0, ge=0, le=10)  # metres between the paint and the field's lines
    assumed: str = ""  # for the user: what a fitted field's scale rests on, and which measures are guesses

    @classmethod
    def load(cls, path: str | Path) -> "Camera":
        camera = read_document(Path(path), cls, "a camera file", json.loads)
        if not camera.sees(np.vstack(camera.field.lines)).any():
            raise RefereeError(f"{path}: not a camera file: the camera faces away from the field")
        return camera

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @classmethod
    def from_parameters(
        cls, parameters: Array, size: tuple[int, int], field: Field, error: float = 0.0
    ) -> "Camera":
        """The field is not checked, as a fit may pass through fields that cannot be."""
        x, y, z, pan, tilt, roll, focal, bend, aspect, u, v, stretch = parameters.tolist()
        lens = Lens(focal=focal, bend=bend, aspect=aspect, centre=(u, v), stretch=stretch)
        return cls.model_construct(
            size=size, lens=lens, position=(x, y, z), pan=pan, tilt=tilt, roll=roll, field=field, error=error
        )

    @property
    def parameters(self) -> tuple[float, ...]:
        """Pose and lens in the order of `referee.geometry.projection`."""
        lens = self.lens
        pose = (*self.position, self.pan, self.tilt, self.roll)
        return (*pose, lens.focal, lens.bend, lens.aspect, *lens.centre, lens.stretch)

    @property
    def rotation(self) -> Array:
        """Rows: the picture's right, its down and the optical axis, in field coordinates."""
        return _arrays(self.parameters, self.size)[1][0].copy()

    def resized(self, size: tuple[int, int]) -> "Camera":
        """The same camera for the same picture at another resolution."""
        (width, height), (new_width, new_height) = self.size, size
        if not same_shape(self.size, size):
            raise RefereeError(
                f"the camera was calibrated on {width}x{height} pictures, "
                f"which have another shape than {new_width}x{new_height}"
            )
        return self.model_copy(update={"size": (new_width, new_height)})

    def to_pixels(self, points: ArrayLike) -> Array:
        """Project (..., 3) points, or (..., 2) on the ground. NaN where the lens cannot see a direction."""
        cameras, turns, middle = _arrays(self.parameters, self.size)
        points = np.asarray(points)
        spatial = np.zeros((*points.shape[:-1], 3))
        spatial[..., : points.shape[-1]] = points
        places = project(cameras, turns, spatial.reshape(-1, 3))
        return places.reshape(*points.shape[:-1], 2) * (self.size[0] / 2) + middle

    def sees(self, points: ArrayLike) -> Array:
        """Whether each of (..., 3) points, or (..., 2) on the ground, falls inside the picture."""
        pixels = self.to_pixels(points) + 0.5
        return np.asarray(((pixels >= 0) & (pixels < self.size)).all(axis=-1))

    def rays(self, pixels: ArrayLike) -> Array:
        """Unit directions in field coordinates through (..., 2) pixels."""
        cameras, turns, middle = _arrays(self.parameters, self.size)
        places = np.subtract(pixels, middle, order="C") * (2 / self.size[0])
        return (unproject(cameras, places.reshape(-1, 2)) @ turns[0]).reshape(*places.shape[:-1], 3)

    def to_field(self, pixels: ArrayLike, height: float = 0.0) -> Array:
        """Where the rays through (..., 2) pixels reach `height` above the ground. NaN if they never do."""
        rays, rise = self.rays(pixels), height - self.position[2]
        climb = rays[..., 2:]
        return self.position[:2] + rise / np.where(climb * rise > 0, climb, np.nan) * rays[..., :2]

    def uncertainty(self, points: ArrayLike) -> Array:
        """The (..., 2, 2) covariance, in m², that the calibration leaves on (..., 2) places on the ground.

        It is measured from the field's own lines, and is `error` all over where the lens cannot see a place.
        """
        points = np.asarray(points, float)
        even = np.broadcast_to(self.error**2 / 2 * np.eye(2), (*points.shape, 2))
        if not self.doubts:
            return even
        moves = self.sensitivity(points) @ np.transpose(self.doubts)
        own = moves @ np.swapaxes(moves, -1, -2) + self.stray**2 * np.eye(2)
        return np.where(np.isfinite(own), own, even)

    def sensitivity(self, points: Array) -> Array:
        """(..., 2, 12) metres by which each of `parameters` moves (..., 2) places on the ground, or NaN."""
        ground = np.pad(points.reshape(-1, 2), ((0, 0), (0, 1)))
        places, slopes = project_with_slopes(_arrays(self.parameters, self.size)[0], ground)
        slopes = np.where(np.isfinite(places[0, :, :1, None]), slopes[0], np.nan)
        return np.linalg.solve(slopes[..., :2], slopes).reshape(*points.shape, PARAMETERS)


@lru_cache(maxsize=16)
def _arrays(parameters: tuple[float, ...], size: tuple[int, int]) -> tuple[Array, Array, Array]:
    """Kept by value and outside the model, so that copies of a camera never hold a stale rotation."""
    cameras = np.array([parameters], dtype=float)
    return cameras, rotations(cameras), (np.array(size) - 1) / 2
