"""Boxes in single pictures, with or without a calibrated camera."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import Any, NamedTuple

import cv2
import numpy as np

from referee.cascade.channels import Levels
from referee.cascade.model import Framing, Model
from referee.errors import RefereeError
from referee.geometry.camera import Camera
from referee.geometry.records import Array, Box
from referee.video.frame import Frame
from referee.vision import grouping
from referee.vision.body import ball_box, outlines
from referee.vision.picture import Picture, field_pixels, measure_levels
from referee.vision.pyramid import Level, pyramid
from referee.vision.robots import RobotDetector
from referee.vision.scanner import Scanner
from referee.vision.turf import far_edge, uncalibrated

MOST_JUDGED, MOST_GROUPED = 400, 3000  # windows of one picture, with and without a network
VOTES = (4, 6)  # that a box needs, with one class and with more; from `tests.bench.held_out`
EDGE_SLACK = (0.15, 0.03)  # of a box's height and of the picture's, by which it may stand above the far edge
UNMEASURED = Levels(0, 128, 128, 255)

_WORKERS = ThreadPoolExecutor(min(cv2.getNumberOfCPUs(), 4), "pyramid")


class Detection(NamedTuple):
    category: str
    box: Box
    score: float  # the default threshold is 0


class Detector:
    """It also returns doubtful boxes, whose score is below 0."""

    def __init__(self, model: Model, camera: Camera | None = None) -> None:
        self.model, self._camera = model, camera
        self.votes = VOTES[model.tree.classes > 1]
        self._ground: Scanner | RobotDetector | None = None

    def __call__(self, frame: Frame, name: str = "the picture") -> list[Detection]:
        if self._camera and self._camera.size != frame.size:
            try:
                self._camera, self._ground = self._camera.resized(frame.size), None
            except RefereeError as error:
                raise RefereeError(f"{name}: {error}") from error
        if self._camera and self.model.header.framing.scan == "ground":
            return list(self._on_ground(frame, self._camera))
        header = self.model.header
        # A bare gray cascade reads neither colours nor levels, and these take a quarter of its time.
        colour_blind = header.cell == 1 and not header.framing.grounded
        picture = Picture(frame, UNMEASURED) if colour_blind else uncalibrated(frame, header.framing)
        boxes, scores, traits = self.windows(picture)
        groups = list(
            grouping.by_odds(boxes, scores, traits, self.votes)
            if self.model.network
            else grouping.by_neighbours(boxes, traits)
        )
        if groups and header.framing.grounded:
            standing = self._standing(picture, np.array([group.edges for group in groups]))
            groups = [group for group, stands in zip(groups, standing, strict=True) if stands]
        return [
            Detection(self.model.category(traits), Box(left, top, right - left, bottom - top), float(score))
            for edges, score, traits in groups
            for top, left, bottom, right in [edges.tolist()]
        ]

    def _on_ground(self, frame: Frame, camera: Camera) -> Iterator[Detection]:
        picture, field = Picture(frame, measure_levels(frame, field_pixels(camera))), camera.field
        if self._ground is None and self.model.header.framing.round:
            self._ground = Scanner(camera, self.model, (field.ball_diameter, field.ball_diameter))
        scanner = self._ground = self._ground or RobotDetector(camera, field.robot_height, self.model)
        if isinstance(scanner, Scanner):
            for place, size, score, traits in scanner.everywhere(picture):
                yield Detection(self.model.category(traits), ball_box(camera, place, size / 2), score)
            return
        for seen in scanner.everywhere(picture):
            (outline,) = outlines(
                camera, *(np.array([own]) for own in (seen.place, seen.height, seen.fallen))
            )
            yield Detection(seen.category, outline.box, seen.score)

    def windows(self, picture: Picture) -> tuple[Array, Array, Array]:
        """The boxes, scores and traits that a pyramid scan gives, before they are grouped."""
        model, size = self.model, picture.frame.size
        levels, windows = _levels(size, model.header.framing, model.header.cell)
        each: Any = _WORKERS.map if cv2.getNumThreads() > 1 else map
        found = each(lambda level, own: model.candidates(level.sheet(picture), own), levels, windows)
        indices, edges, scores, traits = model.read(
            list(found), MOST_JUDGED if model.network else MOST_GROUPED, twice=True
        )
        scales, borders = np.reshape([level[:2] for level in levels], (-1, 2, 2))[indices].transpose(1, 0, 2)
        boxes = np.clip((edges - np.tile(borders, 2)) / np.tile(scales, 2), 0, np.tile(size[::-1], 2))
        return boxes, scores, traits

    def _standing(self, picture: Picture, boxes: Array) -> Array:
        """Whether each box reaches down to the field."""
        top, left, bottom, right = boxes.T
        width, height = picture.frame.size
        feet = np.column_stack(
            [(left + right) / 2, bottom + EDGE_SLACK[0] * (bottom - top) + EDGE_SLACK[1] * height]
        )
        if self._camera:
            places = self._camera.to_field(feet)
            return (np.abs(np.nan_to_num(places, nan=np.inf)) <= np.add(self._camera.field.carpet, 1)).all(
                axis=1
            )
        return feet[:, 1] >= far_edge(picture)[np.minimum(feet[:, 0].astype(int), width - 1)]


@lru_cache(maxsize=4)
def _levels(size: tuple[int, int], framing: Framing, cell: int) -> tuple[list[Level], list[Array]]:
    levels = list(pyramid(size, framing, cell))
    return levels, [np.flatnonzero(level.usable).astype(np.uint32) for level in levels]
