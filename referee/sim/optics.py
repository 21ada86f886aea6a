"""What a real lens, sensor and encoder do to a clean picture."""

from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from referee.geometry.records import Array


@dataclass(frozen=True, slots=True)
class Optics:
    """The defaults are a good action camera. Blurs are in pixels and noise in gray levels."""

    blur: float = 0.5
    sharpening: float = 0.4
    noise: float = 1.5
    gains: tuple[float, float, float] = (1.0, 1.0, 1.0)  # exposure and colour cast, as blue, green, red
    gamma: float = 1.0
    black: float = 0.0  # the level, from 0 to 1, that glare lifts black to
    saturation: float = 1.0
    quality: int | None = None  # of a JPEG round trip, which stands in for a video encoder in stills

    def apply(self, image: Array, rng: Generator) -> Array:
        image = self.expose(image, self.noise * 12**0.5 * (rng.random(image.shape[:2], np.float32) - 0.5))
        if self.quality is None:
            return image
        _, packed = cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, self.quality])
        return np.asarray(cv2.imdecode(packed, cv2.IMREAD_COLOR))

    def expose(self, image: Array, grain: Array | float = 0.0) -> Array:
        """All but the compression. Without `grain`, a pixel depends only on those within `reach`."""
        image = cv2.LUT(cv2.GaussianBlur(image, (0, 0), self.blur), _curve(self))
        gray = cv2.cvtColor(image, cv2.COLOR_BGR2GRAY)
        # Cameras sharpen brightness alone, and smooth away the noise in colour.
        halo = cv2.subtract(gray, cv2.GaussianBlur(gray, (0, 0), 1.5), dtype=cv2.CV_32F)
        added = self.sharpening * halo + grain + np.float32(1 - self.saturation) * gray
        added = cv2.cvtColor(added, cv2.COLOR_GRAY2BGR)
        return cv2.addWeighted(image, self.saturation, added, 1, 0, dtype=cv2.CV_8U)

    @property
    def reach(self) -> int:
        return 4 + round(2 * self.blur)


@lru_cache(maxsize=1)
def _curve(optics: Optics) -> Array:
    levels = np.linspace(0, 1, 256)[:, None, None] ** optics.gamma * optics.gains
    return np.clip(255 * (optics.black + (1 - optics.black) * levels), 0, 255).round().astype(np.uint8)


def random_optics(rng: Generator) -> Optics:
    exposure, warmth, tint = np.exp(rng.normal(0, 0.14)), rng.normal(0, 0.05), rng.normal(0, 0.025)
    return Optics(
        blur=rng.uniform(0.2, 0.6) if rng.random() < 0.8 else rng.uniform(0.6, 1.2),
        sharpening=rng.uniform(0, 0.9),
        noise=rng.uniform(0.3, 4),
        gains=(exposure * (1 - warmth), exposure * (1 + tint), exposure * (1 + warmth)),
        gamma=rng.uniform(0.85, 1.3),
        black=rng.uniform(0, 0.07),
        saturation=rng.uniform(0.7, 1.15),
        quality=int(rng.integers(55, 96)),
    )
