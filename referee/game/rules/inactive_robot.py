"""A robot that does nothing. One that only moves its head is active, so standing alone proves little."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from referee.game.rules.offences import Suspicion
from referee.game.watch import Tracked, Watch
from referee.geometry.records import Point

PATIENCE = 3  # times the rule book's time, for a robot that may have no need to move
TRAVELLED = 1.5  # metres of the ball, after which any player would have shifted
STRAY = 0.3  # metres; a passer-by draws a track aside
BUSY_SECONDS = 3.0


@dataclass
class _Idleness:
    place: Point
    ball: Point
    seconds: float = 0.0  # in which others moved
    travelled: float = 0.0


class InactiveRobots:
    def __init__(self) -> None:
        self._idle: dict[int, _Idleness] = {}
        self._time = 0.0

    def __call__(self, watch: Watch) -> Iterator[Suspicion]:
        state, ball = watch.state, watch.ball
        seconds, self._time = min(watch.time - self._time, 1), watch.time
        if not state.in_play or ball.position is None or state.period == "shoot_out":
            return
        # If all stand, the game has been stopped or is stuck, and no one robot is to blame.
        if all(robot.still_for >= BUSY_SECONDS for robot in watch.players):
            return
        limit, earlier, self._idle = state.book.limits.inactive_seconds, self._idle, {}
        for robot in watch.players:
            idle = earlier.get(robot.key)
            if (
                idle is None
                or math.dist(idle.place, robot.position) > STRAY
                or robot.fallen
                or watch.is_keeper(robot)
            ):
                idle = _Idleness(robot.position, ball.position)
            self._idle[robot.key] = idle
            idle.seconds += seconds
            if idle.seconds < limit / 2:  # it may have stopped for where the ball was going
                idle.ball, idle.travelled = ball.position, 0
            idle.travelled = max(idle.travelled, math.dist(idle.ball, ball.position))
            if idle.seconds >= PATIENCE * limit and idle.travelled > TRAVELLED:
                yield Suspicion(
                    robot, "inactive_robot", f"It has stood still for {idle.seconds:.0f} s of play.", 0
                )
            elif min(idle.seconds, robot.still_for) >= limit and _ignores_ball(watch, robot, limit):
                reason = f"It has stood still for {idle.seconds:.0f} s, though the ball lies free before it."
                yield Suspicion(robot, "inactive_robot", reason, 0)


def _ignores_ball(watch: Watch, robot: Tracked, seconds: float) -> bool:
    ball, (distance, nearest) = watch.ball, watch.nearest(watch.ball.rest)
    lies = watch.state.set_play is None and ball.seen - max(ball.rest_since, watch.since) >= seconds
    return (
        lies
        and nearest is robot
        and watch.state.book.limits.local_stuck_distance + 0.1 < distance < 2 * robot.height
    )
