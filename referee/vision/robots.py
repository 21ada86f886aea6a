"""Finds upright and lying robots in one picture of a calibrated camera."""

import math
from collections.abc import Collection
from typing import NamedTuple

import numpy as np

from referee.cascade.model import UNLIKELY, Model
from referee.cascade.storage import load_model
from referee.geometry.camera import Camera
from referee.geometry.records import COLOURS, Array
from referee.vision.body import LYING_MIDDLE, along_sight
from referee.vision.picture import Picture
from referee.vision.scanner import Hit, Scanner

LEAST_SHOWN = 0.2


class Sighting(NamedTuple):
    place: Array
    height: float
    score: float  # log-odds
    lying: float  # probability
    jersey: Array  # the log-probability of each of `COLOURS`
    category: str
    jersey_shown: float = 1.0  # from the side, the arm covers most of it

    @property
    def fallen(self) -> bool:
        return self.lying > 0.5


class RobotDetector:
    def __init__(self, camera: Camera, heights: tuple[float, float], model: Model | None = None) -> None:
        self.camera, self._model = camera, model or load_model("robots")
        self._scanner = Scanner(camera, self._model, heights)
        self.heights = self._scanner.sizes

    def everywhere(self, picture: Picture, heights: Collection[float] | None = None) -> list[Sighting]:
        """`heights` narrows the search to some of `self.heights`."""
        return list(map(self._sighting, self._scanner.everywhere(picture, heights)))

    def around(self, picture: Picture, place: Array, height: float, reach: float) -> list[Sighting]:
        hits = self._scanner.around(picture, place, reach, [self.nearest_height(height)])
        return list(map(self._sighting, hits))

    def nearest_height(self, height: float) -> float:
        return min(self.heights, key=lambda scanned: abs(math.log(scanned / height)))

    def _sighting(self, hit: Hit) -> Sighting:
        model, place = self._model, hit.place
        lying = math.exp(model.told(hit.traits, "posture").get("lying", -math.inf))
        if lying > 0.5:
            place = along_sight(self.camera, place, hit.size / 2, hit.size * LYING_MIDDLE)
        told = model.told(hit.traits, "jersey")
        jersey = np.maximum([told.get(colour, UNLIKELY) for colour in COLOURS], UNLIKELY)
        side = math.exp(model.told(hit.traits, "view").get("side", -math.inf))
        shown = max((1 - side) * (1 - lying), LEAST_SHOWN)
        return Sighting(place, hit.size, hit.score, lying, jersey, model.category(hit.traits), shown)
