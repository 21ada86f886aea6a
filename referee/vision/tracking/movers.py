"""Small things that move through the picture. A ball in the air is a blur before anything at all."""

from collections import deque
from collections.abc import Sequence

import cv2
import numpy as np

from referee.geometry.records import Array, Box
from referee.vision.picture import Picture

WIDEST = 1280  # columns; a larger picture is halved
AGES = (0.1, 0.2)  # seconds. What differs from the frames of both ages is here now, and is no ghost.
CHANGE, LEAST_CHANGE = 0.12, 9  # of white over turf; and in levels
LARGEST = 0.04  # of the picture's width
MOST_PATCHES, MOST_MOVERS = 400, 12  # more than the first is a change of light
FILLED = 0.4  # of its box, by a blurred ball


class Movers:
    def __init__(self) -> None:
        self._earlier: deque[Picture] = deque()

    def remember(self, picture: Picture) -> None:
        self._earlier.append(picture)
        while len(self._earlier) > 1 and picture.frame.time - self._earlier[1].frame.time >= AGES[1]:
            self._earlier.popleft()

    def find(self, beside: Sequence[Box]) -> Array:
        """In the latest picture: rows of a pixel's x and y, and the breadth in pixels."""
        picture = self._earlier[-1]
        octave, levels = max(int(np.ceil(np.log2(picture.frame.size[0] / WIDEST))), 0), picture.levels
        ages = np.array([picture.frame.time - own.frame.time for own in self._earlier])
        thens = (self._earlier[int(np.abs(ages - age).argmin())] for age in AGES)
        first, second = (cv2.absdiff(picture.planes(octave)[0], then.planes(octave)[0]) for then in thens)
        least = max(CHANGE * (levels.white - levels.y), LEAST_CHANGE)
        mask = cv2.threshold(cv2.blur(cv2.min(first, second), (3, 3)), least, 1, cv2.THRESH_BINARY)[1]
        outlines, scale = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], 2**octave
        if not 0 < len(outlines) <= MOST_PATCHES:
            return np.empty((0, 3))
        rectangles = np.array([cv2.boundingRect(outline) for outline in outlines])
        areas = np.array([np.count_nonzero(mask[y : y + h, x : x + w]) for x, y, w, h in rectangles.tolist()])
        sides, boxes = rectangles[:, 2:], np.reshape(beside, (-1, 4))
        middles = scale * (rectangles[:, :2] + sides / 2)
        offsets = middles[:, None] - boxes[:, :2]
        free = ~((offsets >= 0) & (offsets <= boxes[:, 2:])).all(axis=-1).any(axis=1)
        fits = (sides.min(axis=1) >= 3) & (sides.max(axis=1) <= LARGEST * mask.shape[1])
        kept = np.flatnonzero(free & fits & (areas >= FILLED * sides.prod(axis=1)))
        kept = kept[np.argsort(-areas[kept])[:MOST_MOVERS]]
        return np.column_stack([middles[kept] - 0.5, scale * sides[kept].min(axis=1)])
