"""Finds upright and lying robots in one picture."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.body import LYING_MIDDLE, along_sight
from referee.vision.picture import Picture
from referee.vision.scanner import Hit, Scanner, apparent_offsets, shipped_cascade, sizes_between
from referee.vision.strips import ROBOT

FALLEN_CASCADE = 1
# An upright and a lying hit this close in the picture, in robot heights, are two readings of one robot.
RIVALS = np.array([0.45, 0.45])


class Sighting(NamedTuple):
    place: Array
    height: float
    score: float  # log-odds
    fallen: bool


class RobotDetector:
    def __init__(self, camera: Camera, heights: tuple[float, float]) -> None:
        self.camera, self.heights = camera, sizes_between(*heights)
        self._scanner = Scanner(
            camera, ROBOT, self.heights, [shipped_cascade("robot"), shipped_cascade("fallen")]
        )

    def everywhere(self, picture: Picture, heights: Collection[float] | None = None) -> list[Sighting]:
        """`heights` narrows the search to some of `self.heights`."""
        return self._sightings(self._scanner.everywhere(picture, heights or self.heights))

    def around(self, picture: Picture, place: Array, height: float, reach: float) -> list[Sighting]:
        return self._sightings(self._scanner.around(picture, place, reach, [self.nearest_height(height)]))

    def nearest_height(self, height: float) -> float:
        return min(self.heights, key=lambda scanned: abs(scanned - height))

    def _sightings(self, hits: Iterable[Hit]) -> list[Sighting]:
        kept: list[Hit] = []
        for hit in sorted(hits, key=lambda hit: -hit.score):
            rivals = np.array([other.place for other in kept if other.cascade != hit.cascade]).reshape(-1, 2)
            offsets = apparent_offsets(self.camera, rivals, hit.place) / (hit.size * RIVALS)
            if (np.linalg.norm(offsets, axis=1) > 1).all():
                kept.append(hit)
        return [self._sighting(hit) for hit in kept]

    def _sighting(self, hit: Hit) -> Sighting:
        if hit.cascade != FALLEN_CASCADE:
            return Sighting(hit.place, hit.size, hit.score, False)
        place = along_sight(self.camera, hit.place, hit.size / 2, hit.size * LYING_MIDDLE)
        return Sighting(place, hit.size, hit.score, True)
