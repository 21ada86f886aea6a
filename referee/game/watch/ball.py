"""The ball in play: where it is, whether it rests, and whether a person is at it."""

import math
from collections import deque

from referee.game.places import beyond_lines, is_in_goal
from referee.game.watch.people import People
from referee.geometry.field import Field
from referee.geometry.records import Ball, Point, Scene

FASTEST, JUMP = 10.0, 0.5  # m/s and metres: a ball that gets farther is another ball, or was moved
SAME_PLACE = 0.3  # metres
RESTING_METRES, RESTING_SPREADS = 0.06, 2.5
RESTING_SECONDS = 0.8
STRAYS = 3  # sightings in a row away from its place, before a ball has left it
FREE_SECONDS, HIDDEN_SECONDS = 3.0, 10.0
MISSED_SECONDS = 1.0  # after which a ball that turns up in a net is taken for the one in play
PACE_SECONDS = 0.3


class BallWatch:
    def __init__(self, field: Field) -> None:
        self._field = field
        self.now: Ball | None = None  # in this frame, unless it is a spare one
        self.position: Point | None = None  # as last seen
        self.slack = RESTING_METRES  # how far it may seem to move while it rests
        self.seen = self.handled = self.jumped = -math.inf
        self.reached = -math.inf  # when a person last was at it, as it lay on the field
        self.lifted = -math.inf  # when it last changed its place with a person at it
        self.rest: Point = (0.0, 0.0)  # the mean of its sightings since `rest_since`
        self.rest_since = math.inf
        self.last_rest: tuple[float, Point] | None = None  # when it left the place where it last lay
        self.last_free: tuple[float, Point] | None = None  # when and where it last was plainly in play
        self._in_sight_since = self._began = math.inf
        self._count = self._strays = 0
        self._rested = -math.inf
        self._spares: deque[Point] = deque(maxlen=8)
        self._trail: deque[tuple[float, Point]] = deque()

    @property
    def is_resting(self) -> bool:
        """As last seen."""
        return self.seen - self.rest_since >= RESTING_SECONDS

    @property
    def velocity(self) -> Point:
        if len(self._trail) < 2:
            return 0.0, 0.0
        (then, start), (now, stop) = self._trail[0], self._trail[-1]
        seconds = max(now - then, 1e-3)
        return (stop[0] - start[0]) / seconds, (stop[1] - start[1]) / seconds

    def is_covered(self, time: float) -> bool:
        """It lay, and has lately gone out of sight with no person at it. So a robot stands before it."""
        return self.is_resting and 0 < time - self.seen < HIDDEN_SECONDS and self.handled < self.rest_since

    def rests_at(self, place: Point, within: float) -> bool:
        return self.is_resting and self.seen > self.handled and math.dist(self.rest, place) <= within

    def update(self, scene: Scene, people: People) -> None:
        time, ball = scene.time, scene.ball
        self._began = min(self._began, time)
        self.now = ball = None if ball is None or (not ball.flight and self._is_spare(time, ball)) else ball
        if ball:
            self._follow(time, ball)
        if (
            self.position
            and time - self.seen < (HIDDEN_SECONDS if self.is_resting else 2)
            and people.may_hold(self.position)
        ):
            self.handled = time
            if self.is_resting and beyond_lines(self._field, self.rest) < 0:
                self.reached = time
            if self.rest_since == time:
                self.lifted = time
        if (
            ball
            and time - max(self._in_sight_since, self.jumped) > FREE_SECONDS / 2
            and time - self.handled > FREE_SECONDS
        ):
            self.last_free = time, ball.position

    def _is_leap(self, time: float, place: Point) -> bool:
        return self.position is None or math.dist(self.position, place) > JUMP + FASTEST * (time - self.seen)

    def _is_spare(self, time: float, ball: Ball) -> bool:
        """It lies beside the field, and has not been seen to get there."""
        place = ball.position
        if beyond_lines(self._field, place) <= ball.radius:
            return False
        if self.position and math.dist(self.position, place) < JUMP:
            return False
        if any(math.dist(spare, place) < SAME_PLACE for spare in self._spares):
            return True
        is_missed = time - max(self.seen, self._began) > MISSED_SECONDS
        if self._is_leap(time, place) and not (is_missed and is_in_goal(self._field, place)):
            self._spares.append(place)
            return True
        return False

    def _follow(self, time: float, ball: Ball) -> None:
        place = ball.position
        if self.position and not ball.flight and self._is_leap(time, place):
            self.jumped = time
            self._trail.clear()
        if time - self.seen > FREE_SECONDS:
            self._in_sight_since = time
        self.position, self.seen = place, time
        self._trail.append((time, place))
        while len(self._trail) > 2 and time - self._trail[1][0] >= PACE_SECONDS:
            self._trail.popleft()
        self.slack = max(RESTING_METRES, RESTING_SPREADS * max(ball.spread))
        if self._count and math.dist(self.rest, place) <= self.slack:
            self._count, self._strays = self._count + 1, 0
            x, y = self.rest
            self.rest = x + (place[0] - x) / self._count, y + (place[1] - y) / self._count
            self._rested = time
            return
        self._strays += 1
        if self._count < STRAYS or self._strays >= STRAYS:
            if self._count and self._rested - self.rest_since >= RESTING_SECONDS:
                self.last_rest = self._rested, self.rest
            self.rest, self.rest_since, self._rested, self._count, self._strays = place, time, time, 1, 0
