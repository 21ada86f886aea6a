"""People on the carpet."""

import math

import cv2
import numpy as np

from referee.game.places import beyond_lines
from referee.geometry.field import Field
from referee.geometry.records import Obstacle, Point, Scene

REACH = 0.6  # metres from a person's feet
LINGER_SECONDS = 0.5  # an obstacle flickers


class People:
    def __init__(self, field: Field) -> None:
        self._field, self._seen = field, -math.inf
        self._obstacles: tuple[Obstacle, ...] = ()
        self.on_field = -math.inf  # when one last was

    def update(self, scene: Scene) -> None:
        if scene.obstacles:
            self._obstacles, self._seen = scene.obstacles, scene.time
            if any(beyond_lines(self._field, each.position) < 0 for each in scene.obstacles):
                self.on_field = scene.time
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
