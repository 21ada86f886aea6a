"""Runs a model over the ground strips, and turns its windows into places."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

import numpy as np
from numba import njit

from referee.cascade.model import Model
from referee.geometry.camera import Camera
from referee.geometry.records import Array, Point
from referee.vision.grouping import DOUBTFUL
from referee.vision.picture import Picture
from referee.vision.strips import EVERY_COLUMN, Strip, apparent_share, around_camera, ground_strips

SIZE_STEP = 1.35
MOST_WINDOWS = (96, 12)  # that a network is shown for each size, of the whole field and of one spot
# Hits closer than this in the picture, in object heights across and up, are one object.
SAME_ROBOT, SAME_BALL = (0.2, 0.25), (0.8, 0.8)
SPAN_WEIGHT = 0.15  # of how large a thing looks against where it is seen, in finding its distance
SIZE_SLACK, SIZE_DOUBT = 0.3, 15.0  # log-odds lost for each unit of log size beyond the slack


class Hit(NamedTuple):
    place: Array  # the ground position of an upright object that would look like this
    size: float
    score: float  # log-odds
    traits: Array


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
    """For objects whose size in metres lies between two limits."""

    def __init__(self, camera: Camera, model: Model, limits: tuple[float, float]) -> None:
        self.camera, self.sizes = camera, sizes_between(*limits)
        self._model, self._framing, self._limits = model, model.header.framing, limits
        self._strips = [strip for size in self.sizes for strip in ground_strips(camera, self._framing, size)]

    def everywhere(self, picture: Picture, sizes: Collection[float] | None = None) -> list[Hit]:
        """`sizes` narrows the search to some of `self.sizes`."""
        sizes = sizes or self.sizes
        parts = ((strip, EVERY_COLUMN) for strip in self._strips if strip.size in sizes)
        return self._scan(picture, parts, MOST_WINDOWS[0] * len(sizes))

    def around(
        self, picture: Picture, place: Array, reach: float, sizes: Collection[float] | None = None
    ) -> list[Hit]:
        """Scan only the ground within about `reach` metres of a place."""
        x, y = place - self.camera.position[:2]
        radius, bearing = float(np.hypot(x, y)), float(np.arctan2(x, y))
        parts = (
            (strip, strip.columns_near(bearing, reach))
            for strip in self._strips
            if strip.radii[0] - reach < radius < strip.radii[1] + reach
            and strip.size in (sizes or self.sizes)
        )
        return self._scan(picture, parts, MOST_WINDOWS[1])

    def _scan(self, picture: Picture, parts: Iterable[tuple[Strip, slice]], most: int) -> list[Hit]:
        found, grids = [], []
        for strip, columns in parts:
            if len(windows := strip.windows(columns)):
                found.append(self._model.candidates(strip.sheet(picture, columns), windows))
                grids.append((strip.origin, strip.step, (0, columns.start)))
        indices, edges, scores, traits = self._model.read(found, most)
        if not len(indices):
            return []
        origins, steps, starts = np.array(grids)[indices].transpose(1, 0, 2)
        angles = origins + steps * (starts + (edges[:, :2] + edges[:, 2:]) / 2)
        spans = steps[:, 0] * np.maximum(edges[:, 2] - edges[:, 0], 1)
        places, sizes, misfits = self._locate(angles, spans)
        scores = scores - SIZE_DOUBT * np.maximum(misfits - SIZE_SLACK, 0)
        return self._merged(angles, spans, np.column_stack([places, sizes, traits]), scores)

    def _locate(self, angles: Array, spans: Array) -> tuple[Array, Array, Array]:
        """Places, sizes within the limits, and the log of the size by which each breaks them."""
        eye, (down, bearing) = self.camera.position[2], angles.T
        spans = spans / apparent_share(self._framing, down)
        # Only one size both looks this large and stands on the ground.
        free = eye / np.maximum(0.5 + np.sin(down) / spans, 0.01)
        sizes = np.clip(free, *self._limits)
        drop = eye - sizes / 2
        nearness = (drop * np.sin(down) + SPAN_WEIGHT * sizes * spans) / (drop**2 + SPAN_WEIGHT * sizes**2)
        places = around_camera(self.camera, np.cos(down) / np.maximum(nearness, 0.01), bearing)
        return places, sizes, np.abs(np.log(free / sizes))

    def _merged(self, angles: Array, spans: Array, table: Array, scores: Array) -> list[Hit]:
        order = np.argsort(-scores)[: np.count_nonzero(scores > DOUBTFUL)]
        same = SAME_BALL if self._framing.round else SAME_ROBOT
        speakers, weights = _speakers(angles[order], spans[order], scores[order], same)
        means = weights[speakers] @ table[order] / weights[speakers].sum(axis=1, keepdims=True)
        return [
            Hit(mean[:2], float(mean[2]), score, mean[3:])
            for mean, score in zip(means, scores[order[speakers]].tolist(), strict=True)
        ]


@njit(cache=True, nogil=True)
def _speakers(angles: Array, spans: Array, scores: Array, same: Point) -> tuple[Array, Array]:
    """Of windows in falling order, the best speaks for its neighbours, and the close ones refine its word.

    Returns whether each speaks, and its weights for all the windows.
    """
    speaks, weights = np.ones(len(scores), np.bool_), np.zeros((len(scores), len(scores)))
    for best in range(len(scores)):
        weights[best, best] = 1
        for other in range(best + 1, len(scores) if speaks[best] else 0):
            up = (angles[other, 0] - angles[best, 0]) / same[1]
            across = (angles[other, 1] - angles[best, 1]) * np.cos(angles[best, 0]) / same[0]
            distance = np.hypot(up, across) / max(spans[other], spans[best])
            if speaks[other] and distance < 0.5:
                weights[best, other] = np.exp((scores[other] - scores[best]) / 2)
            speaks[other] &= distance >= 1
    return speaks, weights
