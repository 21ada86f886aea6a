"""Which robot a track is of. Tracks end, begin and swap; a robot's timers must run on through that."""

import math
from itertools import combinations, count

from referee.game.watch.robots import Tracked
from referee.game.watch.touches import MEMORY_SECONDS
from referee.geometry.records import Robot, Scene

LOST_SECONDS, SAME_PLACE = 5.0, 0.4  # the latter in robot heights


class Identities:
    def __init__(self) -> None:
        self.known: dict[int, Tracked] = {}  # by their keys, which never change
        self._by_track: dict[int, Tracked] = {}
        self._keys = count()

    def match(self, scene: Scene) -> list[tuple[Robot, Tracked]]:
        time, by_track = scene.time, self._by_track
        for gone in [each for each in self.known.values() if time - each.seen > MEMORY_SECONDS]:
            del self.known[gone.key], by_track[gone.id]
        slipped = [
            robot for robot in scene.robots if robot.id in by_track and by_track[robot.id].slips(robot, time)
        ]
        for one, other in combinations(slipped, 2):
            first, second = by_track[one.id], by_track[other.id]
            if not first.slips(other, time) and not second.slips(one, time):
                first.id, second.id, by_track[one.id], by_track[other.id] = other.id, one.id, second, first
        return [(robot, by_track.get(robot.id) or self._adopt(robot, scene)) for robot in scene.robots]

    def _adopt(self, robot: Robot, scene: Scene) -> Tracked:
        """A new track where one has just ended is the same robot."""
        present = {each.id for each in scene.robots}
        lost = (
            each
            for each in self.known.values()
            if each.id not in present
            and scene.time - each.seen < LOST_SECONDS
            and robot.team in (None, each.colour)
        )
        tracked = min(lost, key=lambda each: math.dist(each.position, robot.position), default=None)
        if tracked is None or math.dist(tracked.position, robot.position) > SAME_PLACE * robot.height:
            tracked = Tracked(robot, scene.time, next(self._keys))
        self._by_track.pop(tracked.id, None)
        tracked.id, tracked.number_is_sure = robot.id, False
        self.known[tracked.key] = self._by_track[robot.id] = tracked
        return tracked
