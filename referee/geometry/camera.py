"""The map between the field and the picture."""

import json
from pathlib import Path
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import BaseModel, ConfigDict, PositiveFloat, PositiveInt

from referee.documents import read_document
from referee.geometry.field import Field
from referee.geometry.records import Array


class Lens(BaseModel):
    """Lengths are in half picture widths, so one lens serves every resolution."""

    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    focal: PositiveFloat
    bend: float = 0.0  # 1 is a pinhole, 0 an equidistant fisheye, -0.25 an equal-area one
    aspect: PositiveFloat = 1.0  # vertical over horizontal focal length
    centre: tuple[float, float] = (0.0, 0.0)  # the principal point's offset from the picture's middle
    stretch: float = 0.0  # GoPro's SuperView: x becomes x + stretch * x**3


class Camera(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    version: Literal[1] = 1
    size: tuple[PositiveInt, PositiveInt]
    lens: Lens
    position: tuple[float, float, PositiveFloat]
    pan: float  # radians; 0 looks along +y, positive turns towards +x
    tilt: float  # positive looks down
    roll: float = 0.0
    field: Field
    error: float = 0.0  # metres on the ground by which the fitted lines typically miss the painted ones

    @classmethod
    def load(cls, path: str | Path) -> "Camera":
        return read_document(Path(path), cls, "a camera file", json.loads)

    def save(self, path: str | Path) -> None:
        Path(path).write_text(self.model_dump_json(indent=2) + "\n", encoding="utf-8")

    @property
    def rotation(self) -> Array:
        """Rows: the picture's right, its down and the optical axis, in field coordinates."""
        right = np.array([np.cos(self.pan), -np.sin(self.pan), 0])
        level = np.cos(self.tilt)
        ahead = np.array([np.sin(self.pan) * level, np.cos(self.pan) * level, -np.sin(self.tilt)])
        down = np.cross(ahead, right)
        cos, sin = np.cos(self.roll), np.sin(self.roll)
        return np.array([cos * right + sin * down, cos * down - sin * right, ahead])

    def to_pixels(self, points: ArrayLike) -> Array:
        """Project (..., 3) points, or (..., 2) on the ground. NaN where the lens cannot see a direction."""
        points = np.asarray(points, dtype=float)
        if points.shape[-1] == 2:
            points = np.concatenate([points, np.zeros_like(points[..., :1])], axis=-1)
        x, y, z = np.moveaxis((points - self.position) @ self.rotation.T, -1, 0)
        lens, off_axis = self.lens, np.hypot(x, y) + 1e-12
        angle, k = np.arctan2(off_axis, z), np.sqrt(abs(lens.bend)) + 1e-9
        radius = (np.tan if lens.bend > 0 else np.sin)(k * angle) / k
        scale = np.where(k * angle < 1.5, lens.focal * radius / off_axis, np.nan)
        u, v = x * scale + lens.centre[0], y * scale * lens.aspect + lens.centre[1]
        width, height = self.size
        return np.stack([u + lens.stretch * u**3, v], -1) * width / 2 + ((width - 1) / 2, (height - 1) / 2)

    def rays(self, pixels: ArrayLike) -> Array:
        """Unit directions in field coordinates through (..., 2) pixels."""
        lens, (width, height) = self.lens, self.size
        offsets = (np.asarray(pixels, dtype=float) - ((width - 1) / 2, (height - 1) / 2)) * 2 / width
        stretched, v = np.moveaxis(offsets, -1, 0)
        u = stretched
        for _ in range(5 if lens.stretch else 0):
            u = u - (u + lens.stretch * u**3 - stretched) / (1 + 3 * lens.stretch * u**2)
        x, y = (u - lens.centre[0]) / lens.focal, (v - lens.centre[1]) / (lens.focal * lens.aspect)
        radius, k = np.hypot(x, y) + 1e-12, np.sqrt(abs(lens.bend)) + 1e-9
        angle = (np.arctan(k * radius) if lens.bend > 0 else np.arcsin(np.minimum(k * radius, 1))) / k
        sine = np.sin(angle) / radius
        return np.stack([x * sine, y * sine, np.cos(angle)], -1) @ self.rotation

    def to_field(self, pixels: ArrayLike, height: float = 0.0) -> Array:
        """Where the rays through (..., 2) pixels reach `height` above the ground. NaN if they never do."""
        rays = self.rays(pixels)
        with np.errstate(divide="ignore"):
            distance = (height - self.position[2]) / rays[..., 2:]
        return self.position[:2] + np.where(distance > 0, distance, np.nan) * rays[..., :2]
