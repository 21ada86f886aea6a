"""A robot that does nothing. One that only moves its head is active, so standing alone proves little."""

import math
from collections.abc import Iterator

from referee.game.rules.offences import Suspicion
from referee.game.watch import Watch

PATIENCE = 3  # times the rule book's time, for a robot that has no need to move
BUSY_SECONDS = 3.0


def inactive_robots(watch: Watch) -> Iterator[Suspicion]:
    state, ball = watch.state, watch.ball
    if not state.in_play or state.set_play or ball.position is None or state.period == "shoot_out":
        return
    limit = state.book.limits.inactive_seconds
    # If all stand, the game has been stopped or is stuck, and no one robot is to blame.
    if watch.time - watch.since < limit or not any(robot.still_for < BUSY_SECONDS for robot in watch.players):
        return
    for robot in watch.players:
        still = robot.seen - max(robot.still_since, robot.posture_since, watch.since)
        if still < limit or robot.fallen or watch.is_keeper(robot):
            continue
        distance = math.dist(robot.position, ball.position)
        waiting = ball.is_resting and ball.seen - ball.rest_since >= limit
        near = state.book.limits.local_stuck_distance < distance < 2 * robot.height
        if waiting and near and watch.nearest(ball.position, watch.team(robot.side))[1] is robot:
            reason = f"It has stood still for {still:.0f} s, though the ball lies {distance:.1f} m from it."
            yield Suspicion(robot, "inactive_robot", reason, 0)
        if still >= PATIENCE * limit and ball.rest_since > watch.time - still / 2:
            yield Suspicion(robot, "inactive_robot", f"It has stood still for {still:.0f} s of play.", 0)
