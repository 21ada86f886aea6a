"""Who played the ball: the robot that was at it when its course changed. Worked out only when asked."""

import math
from collections import deque
from collections.abc import Iterator
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from referee.game.watch.course import Kink, emergence, kinks
from referee.geometry.field import Field
from referee.geometry.records import Array, Flight, Point

MEMORY_SECONDS = 90.0
# In robot heights from the robot's middle to the ball's surface.
REACH, CONTACT, LYING_EXTRA, CLEARLY_NEARER = 0.6, 0.2, 0.25, 0.15
PULLING = 0.12  # added for a robot that the ball turned towards: nobody pulls a ball
LEG = 0.3  # within which a robot can play the ball any way
MERGING_SECONDS = 0.5
NEAR_SECONDS = 0.15  # by which the moment of a touch may be off
HIDDEN_SECONDS = 3.0  # for which a robot that is out of sight may still be where it was
LONG_GAP = 0.5  # seconds unseen, in which the ball may have been played more than once
ROLLING = 0.3  # m/s
PLAIN = 1.3  # a kink's strength
POST_METRES = 0.25
FLIGHT_STEPS = 8
BOUNCING = 1.5  # m/s above which the turf itself may change a ball's course


class Touch(NamedTuple):
    time: float
    place: Point
    robot: int | None  # None: nobody was seen there
    others: frozenset[int]  # who else it may have been
    plain: bool  # the ball's course did change
    by_person: bool = False
    deflection: bool = False  # the ball only lost speed


class Stand(NamedTuple):
    key: int  # of the robot
    position: Point
    height: float
    fallen: bool


class _Look(NamedTuple):
    time: float
    robots: list[Stand]
    ball: Point | None  # as last seen
    handled: bool


class Touches:
    def __init__(self, field: Field) -> None:
        self._field, self._radius = field, field.ball_diameter / 2
        self._sightings: deque[tuple[float, float, float]] = deque()
        self._looks: deque[_Look] = deque()

    def see_ball(self, time: float, place: Point, radius: float) -> None:
        self._radius = radius
        self._sightings.append((time, *place))
        while time - self._sightings[0][0] > MEMORY_SECONDS:
            self._sightings.popleft()

    def see_flight(self, time: float, place: Point, flight: Flight) -> None:
        """Until it was known to be in the air, the ball seemed to be elsewhere."""
        while self._sightings and self._sightings[-1][0] >= flight.start:
            self._sightings.pop()
        course = np.linspace((flight.start, *flight.origin), (time, *place), FLIGHT_STEPS)
        self._sightings.extend(map(tuple, course.tolist()))

    def see_robots(self, time: float, robots: list[Stand], ball: Point | None, handled: bool) -> None:
        self._looks.append(_Look(time, robots, ball, handled))
        while time - self._looks[0].time > MEMORY_SECONDS:
            self._looks.popleft()

    def latest(self, seconds: float) -> Array:
        """Rows of time, x and y, up to the last sighting."""
        since = self._sightings[-1][0] - seconds
        return np.array([*takewhile(lambda row: row[0] >= since, reversed(self._sightings))][::-1])

    def between(self, start: float, stop: float) -> list[Touch]:
        return [touch for kink in self._kinks(start, stop) if (touch := self._touch(kink))]

    def last(self, start: float, stop: float) -> Touch | None:
        """Robots that the ball then all but met are among the others that it may have been."""
        touch = next(filter(None, map(self._touch, reversed(self._kinks(start, stop)))), None)
        seen = max((time for time, *_ in self._sightings if time <= stop), default=stop)
        if stop - seen > LONG_GAP and (touch is None or touch.time < seen):
            gaps = self.approaches(seen, stop)  # whoever reached a hidden ball may have played it
            rows = self.latest(LONG_GAP)
            if touch and math.dist(rows[0, 1:], rows[-1, 1:]) > ROLLING * LONG_GAP:  # it probably rolled on
                return touch._replace(others=touch.others | set(gaps))
            if gaps:
                return Touch(
                    seen,
                    self._looks[-1].ball or (0, 0),
                    min(gaps, key=gaps.__getitem__),
                    frozenset(gaps),
                    False,
                )
        if touch is None:
            return None
        passed = {
            id for id, gap in self.approaches(touch.time + 2 * NEAR_SECONDS, stop).items() if gap < CONTACT
        }
        # So soon after a touch, a second one would merge with it.
        passed |= {
            id
            for id, gap in self.approaches(touch.time, min(touch.time + MERGING_SECONDS, stop)).items()
            if gap < LEG
        }
        touch = touch._replace(others=touch.others | passed)
        return touch._replace(robot=self._grazed(touch)) if len(touch.others) > 1 else touch

    def _grazed(self, touch: Touch) -> int | None:
        """Of several at the ball, the last to touch it is the one that its final course leads back to."""
        rows = np.array([row[1:] for row in self._sightings if 2 * NEAR_SECONDS < row[0] - touch.time < 1.2])
        if len(rows) < 3 or (length := math.dist(rows[0], rows[-1])) < ROLLING / 2:
            return touch.robot
        (x, y), middle = (rows[-1] - rows[0]) / length, rows.mean(axis=0)
        asides: dict[int, list[float]] = {}
        for look in self._during(touch.time - NEAR_SECONDS, touch.time + NEAR_SECONDS):
            for robot in look.robots:
                if robot.key in touch.others and self._gap(robot, touch.place) < REACH:
                    asides.setdefault(robot.key, []).append(
                        float((robot.position - middle) @ (-y, x)) / robot.height
                    )
        return min(asides, key=lambda key: abs(np.mean(asides[key])), default=touch.robot)

    def might_have(self, start: float, stop: float) -> set[int]:
        """Who could have played the ball unnoticed: it met them, or was slow or hidden beside them."""
        looks = [look for look in self._during(start, stop) if look.ball]
        robots = {key for key, gap in self.approaches(start, stop).items() if gap < CONTACT / 2}
        for before, look in zip(looks, looks[3:], strict=False):
            if (
                before.ball
                and look.ball
                and math.dist(before.ball, look.ball) < ROLLING * (look.time - before.time)
            ):
                robots |= {r.key for r in look.robots if self._gap(r, look.ball) < REACH - CLEARLY_NEARER}
        return robots

    def approaches(self, start: float, stop: float) -> dict[int, float]:
        """How near each robot that could have reached the ball came to it."""
        gaps: dict[int, float] = {}
        before: Point | None = None
        for look in self._during(start, stop):
            if look.ball:
                for robot in look.robots:
                    gap = self._gap(robot, nearest_on(before or look.ball, look.ball, robot.position))
                    if gap < gaps.get(robot.key, REACH):
                        gaps[robot.key] = gap
            before = look.ball
        return gaps

    def met_post(self, start: float, stop: float) -> bool:
        return any(map(self._is_at_post, self._kinks(start, stop)))

    def _is_at_post(self, kink: Kink) -> bool:
        return math.dist(np.abs(kink.place), self._field.post) < POST_METRES

    def _kinks(self, start: float, stop: float) -> list[Kink]:
        rows = np.array([row for row in self._sightings if row[0] >= start - 1]).reshape(-1, 3)
        found = [*emergence(rows[:, 0], rows[:, 1:]), *kinks(rows[:, 0], rows[:, 1:])]
        return [kink for kink in found if start <= kink.unseen[1] and kink.time <= stop]

    def _during(self, start: float, stop: float) -> Iterator[_Look]:
        return (look for look in self._looks if start <= look.time <= stop)

    def _gap(self, robot: Stand, place: Point) -> float:
        return (math.dist(robot.position, place) - self._radius) / robot.height - LYING_EXTRA * robot.fallen

    def _kicker(self, kink: Kink) -> Touch:
        """Of a ball that came rolling out of hiding: the robot that its course leads back to."""
        gaps: dict[int, float] = {}
        looks = list(self._during(kink.unseen[0], kink.time))
        for robot in (robot for look in looks for robot in look.robots):
            gap = self._gap(robot, nearest_on(*kink.ends, robot.position))
            if gap < gaps.get(robot.key, REACH):
                gaps[robot.key] = gap
        nearest = min(gaps, key=gaps.__getitem__, default=None)
        others = frozenset(
            key for key, gap in gaps.items() if gap < max(min(gaps.values()) + CLEARLY_NEARER, LEG)
        )
        by_person = not gaps and any(look.handled for look in looks)
        return Touch(kink.time, kink.place, nearest, others, bool(gaps), by_person)

    def _touch(self, kink: Kink) -> Touch | None:
        if kink.has_emerged:
            return self._kicker(kink)
        unseen = kink.unseen[1] - kink.unseen[0] > LONG_GAP
        start, stop = kink.unseen if unseen else (kink.time, kink.time)
        near = list(self._during(start - NEAR_SECONDS, stop + NEAR_SECONDS))
        gaps: dict[int, float] = {}
        others: set[int] = set()
        for robot in (robot for look in near for robot in look.robots):
            if (gap := self._gap(robot, kink.place)) < REACH:
                gaps[robot.key] = min(
                    gap + PULLING * _pulling(robot, kink) * min(max(gap, 0) / CONTACT, 1),
                    gaps.get(robot.key, math.inf),
                )
            if unseen and self._gap(robot, nearest_on(*kink.ends, robot.position)) < REACH - CLEARLY_NEARER:
                others.add(robot.key)
        in_sight = {robot.key for look in near for robot in look.robots}
        for look in self._during(start - HIDDEN_SECONDS, stop + HIDDEN_SECONDS):
            others |= {
                r.key for r in look.robots if r.key not in in_sight and self._gap(r, kink.place) < REACH
            }
        by_person = any(look.handled for look in near)
        if not gaps:
            is_slight = kink.strength < 2 * PLAIN or kink.speed < 0.1 or kink.speed_before > BOUNCING
            if self._is_at_post(kink) or (is_slight and not by_person and not others):
                return None  # the post, the turf or noise
            return Touch(
                kink.time, kink.place, min(others, default=None), frozenset(others), False, by_person
            )
        nearest, deflection = (
            min(gaps, key=gaps.__getitem__),
            not unseen and kink.speed < kink.speed_before > ROLLING,
        )
        others |= {id for id, gap in gaps.items() if gap < gaps[nearest] + CLEARLY_NEARER}
        return Touch(
            kink.time, kink.place, nearest, frozenset(others), kink.strength >= PLAIN, deflection=deflection
        )


def _pulling(robot: Stand, kink: Kink) -> float:
    """0 if the ball was pushed straight away from the robot, and 2 if straight towards it."""
    x, y = kink.place[0] - robot.position[0], kink.place[1] - robot.position[1]
    return 1 - (x * kink.push[0] + y * kink.push[1]) / (math.hypot(x, y) * math.hypot(*kink.push) + 1e-9)


def nearest_on(start: Point, stop: Point, place: Point) -> Point:
    x, y = stop[0] - start[0], stop[1] - start[1]
    share = min(max(((place[0] - start[0]) * x + (place[1] - start[1]) * y) / (x * x + y * y + 1e-12), 0), 1)
    return start[0] + share * x, start[1] + share * y
