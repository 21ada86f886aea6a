"""Who played the ball last: the robot that was at it when its course changed."""

import math
from collections import deque
from typing import NamedTuple

import numpy as np

from referee.geometry.records import Colour, Point, Robot, Scene

WINDOW_SECONDS = 0.25
CHANGE = 0.25  # m/s; a smaller change of velocity within the window is noise
STRONGEST_FRICTION = 1.0  # m/s^2
# In robot heights from the robot's middle to the ball's surface.
REACH, LYING_EXTRA, CLEARLY_NEARER = 0.55, 0.25, 0.15


class Touch(NamedTuple):
    team: Colour | None
    sure: bool


class _Moment(NamedTuple):
    time: float
    velocity: Point | None  # None while the ball is hidden
    gaps: dict[int, float]  # of the robots within reach


class LastTouch:
    def __init__(self) -> None:
        self._moments: deque[_Moment] = deque(maxlen=2000)
        self._gaps: dict[int, float] = {}  # at the last change of course
        self._robots: dict[int, Robot] = {}  # as last seen

    def update(self, scene: Scene) -> None:
        if scene.ball:
            place, radius, velocity = scene.ball.position, scene.ball.radius, scene.ball.velocity
        elif scene.hidden_ball:
            x, y = np.median(scene.hidden_ball.places[::8], axis=0)
            place, radius, velocity = (x, y), scene.hidden_ball.radius, None
        else:
            return
        gaps = {
            robot.id: (math.dist(robot.position, place) - radius) / robot.height - LYING_EXTRA * robot.fallen
            for robot in scene.robots
        }
        moments = self._moments
        moments.append(_Moment(scene.time, velocity, {id: gap for id, gap in gaps.items() if gap < REACH}))
        if velocity is not None:
            self._compare(moments[-1], velocity)
        self._robots = {id: robot for id, robot in self._robots.items() if id in self._gaps}
        self._robots |= {robot.id: robot for robot in scene.robots}

    def _compare(self, now: _Moment, velocity: Point) -> None:
        """With the latest sighting that is at least a window ago."""
        moments = self._moments
        old = [i for i, m in enumerate(moments) if m.velocity and now.time - m.time >= WINDOW_SECONDS]
        for _ in range(old[-1] if old else 0):
            moments.popleft()
        before = moments[0]
        if not old or before.velocity is None:
            return
        speed = math.hypot(*before.velocity) + 1e-9
        slowest = max(0, speed - STRONGEST_FRICTION * (now.time - before.time))
        course = np.divide(before.velocity, speed)
        rolled = course * min(max(float(course @ velocity), slowest), speed)
        if math.dist(velocity, rolled) > CHANGE and (gaps := self._nearest_approaches()):
            self._gaps = gaps

    def _nearest_approaches(self) -> dict[int, float]:
        gaps: dict[int, float] = {}
        for moment in self._moments:
            gaps |= {id: min(gap, gaps.get(id, gap)) for id, gap in moment.gaps.items()}
        return gaps

    def touch(self) -> Touch | None:
        hidden = bool(self._moments) and self._moments[-1].velocity is None
        # Whoever reached a hidden ball may have played it.
        suspects = self._nearest_approaches() if hidden else {}
        gaps = suspects or self._gaps
        if not gaps:
            return None
        nearest = min(gaps, key=gaps.__getitem__)
        team = self._robots[nearest].team if nearest in self._robots else None
        mates = {id for id, robot in self._robots.items() if robot.team == team and not robot.team_in_doubt}
        rivals = (gap for id, gap in gaps.items() if id not in mates)
        return Touch(team, not suspects and min(rivals, default=math.inf) > gaps[nearest] + CLEARLY_NEARER)
