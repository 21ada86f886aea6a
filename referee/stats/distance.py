"""Distance walked, free of tracking jitter."""

import math
from dataclasses import dataclass, field

from referee.geometry.records import Point, Robot

AVERAGED_OVER = 0.5  # seconds: about a step, over which the body's sway cancels
STRIDE = 0.25  # metres that a robot must get from where it was last counted
TOP_SPEED = 3.0  # metres a second; anything faster is a track that jumped


@dataclass(slots=True)
class Distance:
    """Of one robot. Lying, getting up and being out of sight add nothing."""

    value: float = 0.0
    _places: list[Point] = field(default_factory=list)
    _since: float = 0.0
    _last: tuple[float, Point] | None = None
    _anchor: Point | None = None

    def add(self, time: float, robot: Robot) -> None:
        if robot.fallen or self._jumped(time, robot.position):
            self._places, self._anchor = [], None
        self._last = time, robot.position
        if not self._places:
            self._since = time
        self._places.append(robot.position)
        if time - self._since >= AVERAGED_OVER:
            x, y = (sum(values) / len(values) for values in zip(*self._places, strict=True))
            self._places = []
            self._reach((x, y))

    def _jumped(self, time: float, place: Point) -> bool:
        if self._last is None:
            return False
        then, before = self._last
        return math.dist(place, before) > 2 * STRIDE + TOP_SPEED * min(time - then, AVERAGED_OVER)

    def _reach(self, place: Point) -> None:
        if self._anchor is None:
            self._anchor = place
        elif (step := math.dist(place, self._anchor)) >= STRIDE:
            self.value, self._anchor = self.value + step, place
