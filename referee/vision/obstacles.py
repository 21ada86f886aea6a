"""People and other large things on the carpet: what covers turf, and is no robot, ball, line or goal.

It works on a coarse panorama, in which upright things are upright and their lowest point is on the ground.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.spatial import KDTree

from referee.geometry.camera import Camera
from referee.geometry.field import subdivided
from referee.geometry.records import Array, Ball, Box, Obstacle, Robot
from referee.vision.picture import Picture, turf_like
from referee.vision.strips import STEEPEST_VIEW, around_camera

STEP = np.radians(0.4)
# Square metres, facing the camera: a shin, and a body. Ground that has never shown turf, such as a patch of
# sunlight or a border that is narrower than the rules say, needs the larger one, within the field's lines.
OVER_KNOWN_TURF, OVER_ANYTHING = 0.03, 0.4
KNOWN_LOOKS = 3
LINE_SLACK, GOAL_SLACK = 0.04, 0.1  # metres
ROBOT_SLACK = 0.2  # of its box's longer side
OUTLINE_ERROR = 0.05  # metres
_SQUARE = np.ones((3, 3), np.uint8)


class ObstacleFinder:
    def __init__(self, camera: Camera) -> None:
        self._camera, field, eye = camera, camera.field, camera.position[2]
        farthest = np.linalg.norm(np.abs(camera.position[:2]) + field.carpet)
        down = np.arange(np.arctan2(eye, farthest), STEEPEST_VIEW + 10 * STEP, STEP)[:, None]
        places = around_camera(camera, eye / np.tan(down), camera.pan + np.arange(-np.pi, np.pi, STEP))
        shown = (np.abs(places) <= field.carpet).all(axis=-1) & camera.sees(places)
        left, top, width, height = cv2.boundingRect(shown.astype(np.uint8))
        window = np.s_[top : top + max(height, 1), left : left + max(width, 1)]
        self._places, down = places[window], down[window[0]]
        self._areas = np.broadcast_to(STEP**2 * np.cos(down) * (eye / np.sin(down)) ** 2, self._places.shape[:2])
        self._pixels = np.nan_to_num(camera.to_pixels(self._places), nan=-1).astype(np.float32)
        self._chroma_pixels = self._pixels / 2
        self._carpet = shown[window] & ~self._goals()
        self._plain = self._carpet & ~self._lines()
        self._inside = (np.abs(self._places) <= (field.half_length, field.half_width)).all(axis=-1)
        self._turf_looks = np.zeros(self._carpet.shape, np.uint8)

    def find(self, picture: Picture, robots: Sequence[Robot], ball: Ball | None) -> tuple[Obstacle, ...]:
        frame = picture.frame
        y, u, v = (
            cv2.remap(plane, pixels, None, cv2.INTER_NEAREST)
            for plane, pixels in ((frame.y, self._pixels), (frame.u, self._chroma_pixels), (frame.v, self._chroma_pixels))
        )
        turf = turf_like(y, u.astype(np.float32), v.astype(np.float32), picture.levels)
        self._turf_looks += turf & (self._turf_looks < KNOWN_LOOKS)
        known = self._turf_looks == KNOWN_LOOKS
        foreign = self._carpet & ~turf & ~self._covered([own.box for own in (*robots, ball) if own])
        solid = cv2.morphologyEx((foreign & self._plain & (known | self._inside)).astype(np.uint8), cv2.MORPH_OPEN, _SQUARE)
        # A body goes on across a line, and out over the border.
        body = cv2.morphologyEx(foreign.astype(np.uint8), cv2.MORPH_OPEN, _SQUARE) & self._plain
        count, blobs = cv2.connectedComponents(cv2.dilate(body | solid, _SQUARE, iterations=3) & foreign)
        cells = np.flatnonzero(solid)
        own, areas = blobs.flat[cells], self._areas.flat[cells]
        over_known, over_any = (np.bincount(own, areas * where, count) for where in (known.flat[cells], 1))
        large = np.flatnonzero((over_known > OVER_KNOWN_TURF) | (over_any > OVER_ANYTHING))
        return tuple(self._obstacle((blobs == blob) & (known | self._inside)) for blob in large if blob)

    def _obstacle(self, cells: Array) -> Obstacle:
        rows, places, pixels = np.nonzero(cells)[0], self._places[cells], self._pixels[cells]
        x, y = places[rows >= rows.max() - 1].mean(axis=0).tolist()
        outline = cv2.approxPolyDP(cv2.convexHull(places.astype(np.float32)), OUTLINE_ERROR, True)[:, 0]
        box = Box(*pixels.min(axis=0).tolist(), *np.ptp(pixels, axis=0).tolist())
        return Obstacle((x, y), box, tuple(map(tuple, outline.tolist())))

    def _covered(self, boxes: Sequence[Box]) -> Array:
        width, height = self._camera.size
        mask = np.zeros((height // 8 + 1, width // 8 + 1), np.uint8)
        for left, top, across, down in boxes:
            slack = ROBOT_SLACK * max(across, down)
            corners = np.array([(left - slack, top - slack), (left + across + slack, top + down + slack)]) // 8
            cv2.rectangle(mask, *corners.astype(int).tolist(), 1, cv2.FILLED)
        return cv2.remap(mask, self._pixels / 8 - 0.5, None, cv2.INTER_NEAREST) > 0

    def _lines(self) -> Array:
        field = self._camera.field
        points = KDTree(np.vstack([subdivided(line, 0.03) for line in field.lines]))
        near = points.query(self._places, distance_upper_bound=field.line_width / 2 + LINE_SLACK)[0]
        return np.isfinite(near)

    def _goals(self) -> Array:
        """The cells whose line of sight passes through a goal."""
        camera, field = self._camera, self._camera.field
        (post_x, post_y), goal = field.post, field.goal
        hidden = np.zeros(self._places.shape[:2], bool)
        for share in np.linspace(0, min((goal.height + 2 * GOAL_SLACK) / camera.position[2], 1), 40):
            x, y = np.moveaxis(np.abs(self._places + share * (camera.position[:2] - self._places)), -1, 0)
            deep = np.abs(x - post_x - goal.depth / 2) < goal.depth / 2 + 2 * GOAL_SLACK
            hidden |= deep & (y < post_y + 2 * GOAL_SLACK)
        return hidden
