"""A robot that the detector no longer knows, such as a black one seen from the side, is still no person."""

from collections.abc import Sequence

import numpy as np

from referee.geometry.field import Field
from referee.geometry.records import Box, Obstacle, Robot

SLACK = 0.2  # of a robot's box
PATIENCE_SECONDS = 3.0  # for which its place may be empty
EDGE = 0.1  # metres of carpet that must show beyond it, or it may be a person's legs


class Leftovers:
    def __init__(self, field: Field) -> None:
        self._carpet = np.subtract(field.carpet, EDGE)
        self._boxes: dict[int, tuple[Box, float]] = {}  # of each track, and when something last filled it

    def others(
        self, time: float, robots: Sequence[Robot], obstacles: Sequence[Obstacle]
    ) -> tuple[Obstacle, ...]:
        """The obstacles, less those that stand wholly within the box of a track that has ended."""
        boxes = {id: own for id, own in self._boxes.items() if time - own[1] < PATIENCE_SECONDS}
        ended, kept = boxes.keys() - {robot.id for robot in robots}, []
        for obstacle in obstacles:
            if (id := next((id for id in ended if self._fits(obstacle, boxes[id][0])), None)) is None:
                kept.append(obstacle)
            else:
                boxes[id] = boxes[id][0], time
        self._boxes = boxes | {robot.id: (robot.box, time) for robot in robots}
        return tuple(kept)

    def _fits(self, obstacle: Obstacle, box: Box) -> bool:
        slack, start = SLACK * max(box[2:]), np.subtract(obstacle.box[:2], box[:2])
        is_within = (start > -slack).all() and (start + obstacle.box[2:] < np.add(box[2:], slack)).all()
        return bool(is_within and (np.abs(obstacle.hidden) < self._carpet).all())
