"""Runs cascades over the ground strips and merges their hits."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache
from importlib.resources import as_file, files
from typing import NamedTuple

import numpy as np

from referee.cascade.model import Cascade
from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.picture import Picture
from referee.vision.strips import Framing, Strip, ground_strips

SIZE_STEP = 1.2
# Hits closer than this in the picture, in object heights across and up, are one object.
SAME_OBJECT = np.array([0.36, 0.55])


class Hit(NamedTuple):
    place: Array  # the ground position of an upright object that would fill the window
    size: float
    score: float  # log-odds
    cascade: int  # index of the cascade that scored it


@cache
def shipped_cascade(name: str) -> Cascade:
    with as_file(files("referee.models") / f"{name}.npz") as path:
        return Cascade.load(path)


def sizes_between(smallest: float, largest: float) -> list[float]:
    """Sizes to scan, so that each one in the range is within half a step of one of them."""
    count = max(1, int(np.ceil(np.log(largest / smallest) / np.log(SIZE_STEP))))
    return [smallest * (largest / smallest) ** ((step + 0.5) / count) for step in range(count)]


def apparent_offsets(camera: Camera, places: Array, origin: Array) -> Array:
    """How far (..., 2) places seem to lie from `origin` in the picture: metres across and up."""
    away = origin - camera.position[:2]
    radius = np.hypot(away[..., 0], away[..., 1]) + 1e-9
    offset = places - origin
    across = (offset[..., 0] * away[..., 1] - offset[..., 1] * away[..., 0]) / radius
    along = (offset[..., 0] * away[..., 0] + offset[..., 1] * away[..., 1]) / radius
    return np.stack([across, along * camera.position[2] / np.hypot(radius + along, camera.position[2])], -1)


class Scanner:
    def __init__(
        self, camera: Camera, framing: Framing, sizes: Sequence[float], cascades: Sequence[Cascade]
    ) -> None:
        self.camera, self.cascades = camera, cascades
        self.strips = [strip for size in sizes for strip in ground_strips(camera, framing, size)]
        self._same_object = SAME_OBJECT if framing.depth else np.array([0.8, 0.8])

    def everywhere(self, picture: Picture, sizes: Collection[float]) -> list[Hit]:
        return self._scan(picture, ((strip, slice(0, None)) for strip in self.strips if strip.size in sizes))

    def around(self, picture: Picture, place: Array, reach: float, sizes: Collection[float]) -> list[Hit]:
        """Scan only the ground within about `reach` metres of a place."""
        x, y = place - self.camera.position[:2]
        radius, azimuth = float(np.hypot(x, y)), float(np.arctan2(x, y))
        near = (strip for strip in self.strips if strip.radii[0] - reach < radius < strip.radii[1] + reach)
        return self._scan(
            picture, ((strip, strip.columns_near(azimuth, reach)) for strip in near if strip.size in sizes)
        )

    def _scan(self, picture: Picture, parts: Iterable[tuple[Strip, slice]]) -> list[Hit]:
        rows = []
        for strip, columns in parts:
            usable = strip.usable[:, columns]
            centres = strip.centres[:, columns][usable] - (0, columns.start)
            if not len(centres):
                continue
            sums = strip.channels(picture, columns)
            for index, cascade in enumerate(self.cascades):
                scores = cascade.scores(sums, centres)
                passed = np.flatnonzero(scores > -np.inf)
                if len(passed):
                    places = strip.places[
                        centres[passed, 0] - strip.margin, centres[passed, 1] - strip.margin + columns.start
                    ]
                    constants = np.broadcast_to((strip.size, index), (len(passed), 2))
                    rows.append(np.column_stack([places, scores[passed], constants]))
        if not rows:
            return []
        table = np.vstack(rows)
        return [
            hit for index in range(len(self.cascades)) for hit in self._merged(table[table[:, 4] == index])
        ]

    def _merged(self, table: Array) -> list[Hit]:
        """The best window speaks for its neighbours, and the close ones refine its place."""
        table, hits = table[np.argsort(-table[:, 2])], []
        while len(table):
            _, _, score, size, cascade = table[0]
            offsets = apparent_offsets(self.camera, table[:, :2], table[0, :2])
            distance = np.linalg.norm(offsets / (size * self._same_object), axis=1)
            close = table[distance < 0.5]
            weights = np.exp((close[:, 2] - score) / 2)
            mean = weights @ close / weights.sum()
            hits.append(Hit(mean[:2], float(mean[3]), float(score), int(cascade)))
            table = table[distance >= 1]
        return hits
