"""People on the carpet."""

import math

import cv2
import numpy as np

from referee.game.places import beyond_lines
from referee.geometry.field import Field
from referee.geometry.records import Obstacle, Point, Scene

REACH = 0.6  # metres from a person's feet
STROLLING = 0.6  # m/s. From a low camera, robots hide a person for seconds on end.
LINGER_SECONDS = 0.5  # an obstacle flickers


class People:
    def __init__(self, field: Field) -> None:
        self._field, self._seen = field, -math.inf
        self._obstacles: tuple[Obstacle, ...] = ()
        self.on_field = -math.inf  # when one last was
        self.gone = -math.inf  # by when those who went out of sight there can have walked off
        self._came = math.inf

    def update(self, scene: Scene) -> None:
        if scene.obstacles:
            self._obstacles, self._seen = scene.obstacles, scene.time
            depth = -min(beyond_lines(self._field, each.position) for each in scene.obstacles)
            if depth > 0:
                self._came = self._came if scene.time - self.on_field < LINGER_SECONDS else scene.time
                self.on_field = scene.time
                if scene.time - self._came > LINGER_SECONDS:
                    self.gone = max(self.gone, scene.time + depth / STROLLING)
        elif scene.time - self._seen > LINGER_SECONDS:
            self._obstacles = ()

    def reach(self, place: Point, metres: float = REACH) -> bool:
        return any(math.dist(each.position, place) < metres for each in self._obstacles)

    def may_hold(self, place: Point) -> bool:
        """A ball in a hand seems to lie on the ground behind its bearer."""
        return self.reach(place) or any(
            cv2.pointPolygonTest(np.array(each.hidden, np.float32), place, False) > 0
            for each in self._obstacles
            if len(each.hidden) > 2
        )
