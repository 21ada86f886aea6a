"""People and other large things on the carpet: what covers turf, and is no robot, ball, line or goal.

It works on a coarse panorama, in which upright things are upright and their lowest point is on the ground.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.spatial import KDTree

from referee.cascade.channels import Levels
from referee.geometry.camera import Camera
from referee.geometry.field import subdivided
from referee.geometry.records import Array, Ball, Box, Obstacle, Robot
from referee.vision.picture import Picture, is_green, turf_like
from referee.vision.strips import STEEPEST_VIEW, around_camera

# These constants are chosen on rendered people, by tests/bench/people.py.
STEP = np.radians(0.35)
# Square metres, facing the camera, that make an obstacle. Ground that has never shown turf may be a patch of
# sunlight, so there it takes more.
LEGS, BODY = 0.05, 0.2
KNOWN_LOOKS = 4
# Of a person on the border only shoes are seen against turf. The legs show as a change in the backdrop.
BACKDROP = 32  # rows above the carpet
CHANGE, FADING = 0.2, 0.03  # of white over turf; and the share of a change that each look absorbs
LINE_SLACK, GOAL_SLACK = 0.05, 0.025  # metres
ROBOT_SLACK = 0.25  # of its box's longer side

# Of the turf's own green, by which something bright is turf in the sun: where turf has shown, and elsewhere.
SUNLIT = (0.6, 0.15)
OUTLINE_ERROR = 0.05  # metres


class ObstacleFinder:
    def __init__(self, camera: Camera) -> None:
        self._camera, field, eye = camera, camera.field, camera.position[2]
        flattest = np.arctan2(eye, np.linalg.norm(np.abs(camera.position[:2]) + field.carpet))
        down = np.arange(max(flattest - BACKDROP * STEP, STEP), STEEPEST_VIEW + 10 * STEP, STEP)[:, None]
        places = around_camera(camera, eye / np.tan(down), camera.pan + np.arange(-np.pi, np.pi, STEP))
        in_view = camera.sees(places)
        carpet = (np.abs(places) <= field.carpet).all(axis=-1) & in_view
        watched = cv2.dilate(carpet.astype(np.uint8), np.ones((BACKDROP, 1)), anchor=(0, 0)) & in_view
        left, top, width, height = cv2.boundingRect(watched)
        window = np.s_[top : top + max(height, 1), left : left + max(width, 1)]
        self._places, down = places[window], down[window[0], 0]
        self._areas = (
            STEP**2 * np.cos(down) * (eye / np.sin(down)) ** 2
        )  # of a cell, for a thing that stands in each row
        self._pixels = np.nan_to_num(camera.to_pixels(self._places), nan=-1).astype(np.float32)
        self._chroma_pixels, self._coarse_pixels = self._pixels / 2, self._pixels / 8 - 0.5
        self._watched = (watched[window] > 0) & ~self._goals()
        self._carpet = carpet[window] & self._watched
        self._plain = self._carpet & ~self._lines()
        self._inside = (np.abs(self._places) <= (field.half_length, field.half_width)).all(axis=-1)
        self._turf_looks = np.zeros(self._carpet.shape, np.uint8)
        self._usual: Array | None = None

    def find(self, picture: Picture, robots: Sequence[Robot], ball: Ball | None) -> tuple[Obstacle, ...]:
        frame, levels = picture.frame, picture.levels
        y, u, v = (
            cv2.remap(plane, pixels, None, cv2.INTER_NEAREST).astype(np.float32)
            for plane, pixels in (
                (frame.y, self._pixels),
                (frame.u, self._chroma_pixels),
                (frame.v, self._chroma_pixels),
            )
        )
        turf, free = turf_like(y, u, v, levels), ~self._covered([own.box for own in (*robots, ball) if own])
        self._turf_looks += turf & (self._turf_looks < KNOWN_LOOKS)
        known = self._carpet & (self._turf_looks == KNOWN_LOOKS)
        sunlit = (y > levels.y) & is_green(u, v, levels, np.where(known, *SUNLIT))
        foreign = ~turf & ~sunlit & free & (known | self._inside & self._carpet)
        over_turf = _thick(foreign & self._plain)
        solid: Array = over_turf | _thick(
            self._changed(y, levels) & free & self._watched & ~known & ~self._inside
        )
        bridged = cv2.dilate(solid, np.ones((5, 5), np.uint8)) & (foreign | solid)  # across lines
        count, blobs, stats, _ = cv2.connectedComponentsWithStats(bridged)
        feet = stats[:, cv2.CC_STAT_TOP] + stats[:, cv2.CC_STAT_HEIGHT] - 1
        cells = np.flatnonzero(bridged)
        needed = np.where((self._inside & ~known).flat[cells], BODY, LEGS)
        sizes = np.bincount(blobs.flat[cells], 1 / needed, count) * self._areas[feet]
        standing = np.bincount(blobs[foreign & self._plain], minlength=count) >= 3
        return tuple(self._obstacle(blobs == blob) for blob in np.flatnonzero((sizes > 1) & standing))

    def _changed(self, y: Array, levels: Levels) -> Array:
        light = y / np.float32(max(levels.y, 1))  # so that a change of exposure is none
        self._usual = light if self._usual is None else cv2.accumulateWeighted(light, self._usual, FADING)
        return cv2.absdiff(light, self._usual) > CHANGE * (levels.white - levels.y) / max(levels.y, 1)

    def _obstacle(self, cells: Array) -> Obstacle:
        pixels, grounded = self._pixels[cells], cells & self._carpet
        rows, places = np.nonzero(grounded)[0], self._places[grounded]
        x, y = places[rows >= rows.max() - 1].mean(axis=0).tolist()
        outline = cv2.approxPolyDP(cv2.convexHull(places.astype(np.float32)), OUTLINE_ERROR, True)[:, 0]
        box = Box(*pixels.min(axis=0).tolist(), *np.ptp(pixels, axis=0).tolist())
        return Obstacle((x, y), box, tuple(map(tuple, outline.tolist())))

    def _covered(self, boxes: Sequence[Box]) -> Array:
        width, height = self._camera.size
        mask = np.zeros((height // 8 + 1, width // 8 + 1), np.uint8)
        for left, top, across, down in boxes:
            slack = ROBOT_SLACK * max(across, down)
            corners = (
                np.array([(left - slack, top - slack), (left + across + slack, top + down + slack)]) // 8
            )
            first, last = corners.astype(int).tolist()
            cv2.rectangle(mask, first, last, 1, cv2.FILLED)
        return cv2.remap(mask, self._coarse_pixels, None, cv2.INTER_NEAREST) > 0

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


def _thick(cells: Array) -> Array:
    """Less what is one cell thin."""
    square = np.ones((2, 2), np.uint8)
    return cv2.dilate(cv2.erode(cells.astype(np.uint8), square), square, anchor=(0, 0))
