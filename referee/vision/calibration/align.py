"""Pulling many rough cameras at once towards the line points (iterated closest points)."""

import math

import cv2
import numpy as np
from numba import njit

from referee.geometry.projection import PARAMETERS, X, Y, project_with_slopes
from referee.geometry.records import Array
from referee.vision.calibration.lines import View
from referee.vision.calibration.model import Model

DIRECTIONS = 12
CELL = 2  # pixels
BATCH = 64  # cameras whose derivatives fit the processor's cache
MISS = 0.25  # what a line that should be seen and is not costs, against 1 gained for one that is


class Aligner:
    def __init__(self, view: View, stride: Array, limits: tuple[Array, Array]) -> None:
        """`stride` is how far one bold step may move each of a camera's numbers."""
        self.stride, self._limits = stride, limits
        self._view = view
        self._nearest = _nearest_points(view)

    def scores(self, cameras: Array, model: Model, reach: float) -> Array:
        """How much line each camera finds within `reach` pixels, less a share of what it misses."""
        return self._match(cameras, model, reach, solve=False)[0]

    def align(self, cameras: Array, model: Model, reaches: Array) -> Array:
        """One damped Gauss-Newton step for each of `reaches`."""
        for reach in reaches:
            _, curvature, gradient = self._match(cameras, model, reach, solve=True)
            damping = np.diag((0.3 * reach / self.stride) ** 2)
            step = np.linalg.solve(curvature + damping, gradient[..., None])[..., 0]
            cameras = np.clip(cameras + step, *self._limits)
        return cameras

    def _match(self, cameras: Array, model: Model, reach: float, solve: bool) -> tuple[Array, Array, Array]:
        view, count = self._view, len(cameras)
        scores, gradient = np.zeros(count), np.zeros((count, PARAMETERS))
        curvature = np.zeros((count * solve, PARAMETERS, PARAMETERS))
        for start in range(0, count, BATCH):
            batch = slice(start, start + BATCH)
            places, slopes = project_with_slopes(cameras[batch], model.points)
            found = (view.points, view.unit, self._nearest, float(reach))
            _accumulate(
                view.to_pixels(places), slopes, model.steps, *found,
                scores[batch], curvature[batch], gradient[batch],
            )  # fmt: skip
        return scores, curvature, gradient


def _nearest_points(view: View) -> Array:
    """For each cell of the picture and each direction, the nearest line point that runs about that way."""
    rows, columns = (-(-side // CELL) for side in view.turf.shape)
    nearest = np.full((rows, columns, DIRECTIONS), -1, np.int32)
    cells = np.clip(view.points // CELL, 0, (columns - 1, rows - 1)).astype(int)
    heading = np.arctan2(view.normals[:, 1], view.normals[:, 0])
    for direction in range(DIRECTIONS):
        turn = heading - (direction + 0.5) * np.pi / DIRECTIONS
        chosen = np.flatnonzero(np.abs(np.sin(turn)) < np.sin(1.3 * np.pi / DIRECTIONS))
        if len(chosen):
            x, y = cells[chosen].T
            empty = np.ones((rows, columns), np.uint8)
            empty[y, x] = 0
            _, labels = cv2.distanceTransformWithLabels(empty, cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL)
            point_of = np.zeros(labels.max() + 1, np.int32)
            point_of[labels[y, x].astype(int)] = chosen
            nearest[..., direction] = point_of.take(labels.astype(int))
    return nearest


@njit(cache=True, nogil=True, error_model="numpy")
def _accumulate(
    pixels: Array,
    slopes: Array,
    steps: Array,
    points: Array,
    unit: float,
    nearest: Array,
    reach: float,
    scores: Array,
    curvature: Array,
    gradient: Array,
) -> None:
    """Each camera's score and, if `curvature` has room, the normal equations of its misses across lines."""
    for c in range(pixels.shape[0]):
        for p in range(pixels.shape[1]):
            x, y = pixels[c, p, 0], pixels[c, p, 1]
            if not (0 <= x < nearest.shape[1] * CELL and 0 <= y < nearest.shape[0] * CELL):
                continue
            # Moving along the line changes the picture as moving the camera back along it does.
            slope = slopes[c, p]
            across_x = slope[1, X] * steps[p, 0] + slope[1, Y] * steps[p, 1]
            across_y = -(slope[0, X] * steps[p, 0] + slope[0, Y] * steps[p, 1])
            length = math.sqrt(across_x * across_x + across_y * across_y) + 1e-12
            direction = int((math.atan2(across_y, across_x) / math.pi + 1) * DIRECTIONS) % DIRECTIONS
            match = nearest[int(y / CELL), int(x / CELL), direction]
            worth = math.sqrt(length)  # between counting metres and counting pixels
            scores[c] -= MISS * worth
            if match < 0:
                continue
            off_x, off_y = points[match, 0] - x, points[match, 1] - y
            miss = (off_x * across_x + off_y * across_y) / length
            slide = (off_x * across_y - off_y * across_x) / length
            closeness = 1 / (1 + (miss * miss + 0.3 * slide * slide) / (reach * reach))
            scores[c] += (1 + MISS) * worth * closeness
            if len(curvature):
                row = slope[0]
                for i in range(PARAMETERS):
                    row[i] = (slope[0, i] * across_x + slope[1, i] * across_y) * (unit / length)
                for i in range(PARAMETERS):
                    weighted = row[i] * closeness * closeness
                    gradient[c, i] += weighted * miss
                    for j in range(PARAMETERS):
                        curvature[c, i, j] += weighted * row[j]
