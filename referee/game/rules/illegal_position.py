"""Robots where they may not be. A centre inside a forbidden area puts a whole foot in it."""

import math
from collections.abc import Iterator

from referee.game.places import (
    CENTRE,
    beyond_lines,
    depth_in,
    direction,
    goal_area,
    is_waiting_place,
    penalty_area,
)
from referee.game.rules.boundary import centimetres
from referee.game.rules.offences import Suspicion
from referee.game.watch import Tracked, Watch
from referee.game.watch.restart import Restart
from referee.geometry.records import FREE_KICKS, Point, Side, opposite

MARGIN = 0.05  # metres, for the error of a steadied place
HEEL, FOOT = 0.13, 0.25  # robot heights from its centre to the nearest edge of its feet, and the farthest
SETTLING_SECONDS, ARRIVED_SECONDS = 1.0, 2.0
OPERATOR_SECONDS = 2.0  # by which the end of a set play that others run may come before our reckoning

Breach = tuple[Tracked, float, str]  # how many metres, and where


def illegal_positions(watch: Watch) -> Iterator[Suspicion]:
    state, restart = watch.state, watch.restart
    if state.stage not in ("set", "playing") or state.stopped or state.period == "shoot_out":
        return
    for robot, depth, where in _breaches(watch, restart) if restart and state.set_play else ():
        on_its_way = state.stage == "set" and not watch.knows_stage and robot.still_for < ARRIVED_SECONDS
        lying = (robot.height / 2 if state.stage == "set" else math.inf) if robot.fallen else 0
        if depth > max(MARGIN, robot.noise) + lying and not on_its_way:
            lasting = 0.3 if state.stage == "set" and robot.still_for >= ARRIVED_SECONDS else 1.0
            sure = restart is not None and restart.is_sure and depth > MARGIN + HEEL * robot.height
            sure &= watch.knows_stage or state.stage != "set"  # it may still be ready
            yield Suspicion(robot, "illegal_position", f"It is {centimetres(depth)} {where}.", lasting, sure)
    yield from _crowding(watch)


def _breaches(watch: Watch, restart: Restart) -> Iterator[Breach]:
    state, time = watch.state, watch.time
    if state.stage == "set":
        # When others run the game, only the placed ball proves that robots are no longer on their way.
        if (time - watch.since < SETTLING_SECONDS) if watch.knows_stage else restart.place is None:
            return
    else:
        spare = 0 if state.mode == "lead" else OPERATOR_SECONDS
        over = time - restart.began > state.book.set_plays[restart.kind].seconds - spare
        if over or restart.taken < math.inf or not (restart.is_sure or restart.kind == "kick_off"):
            return
    if restart.kind == "kick_off":
        yield from _at_kick_off(watch, restart)
    elif restart.kind == "penalty_kick":
        yield from _at_penalty_kick(watch, restart)
    elif (
        restart.kind in FREE_KICKS
        and restart.place
        and (
            time - max(restart.placed, restart.began) >= state.book.limits.clearing_seconds
            and time - watch.ball.seen < 1
        )
    ):
        yield from _at_free_kick(watch, restart, restart.place)


def _at_kick_off(watch: Watch, restart: Restart) -> Iterator[Breach]:
    field, in_set = watch.field, watch.state.stage == "set"
    _, striker = watch.nearest(CENTRE, watch.team(restart.takers))
    # With the ball out of sight, the kick may have been taken.
    if not in_set and watch.time - watch.ball.seen > 0.5:
        return
    for robot in watch.players:
        if robot.side is None:
            continue
        takes = robot.side == restart.takers
        in_circle = field.circle_radius - math.dist(robot.position, CENTRE)
        if not takes and (restart.is_sure or restart.takers):
            yield robot, in_circle, "inside the centre circle"
        may_cross = in_circle > -FOOT * robot.height and (
            robot is striker or not (restart.is_sure or restart.takers)
        )
        if not may_cross and (in_set or not takes) and not _is_misread(watch, robot, robot.side):
            # A sideline camera looks along this line, so here a foot over it can be told.
            yield (
                robot,
                HEEL * robot.height - direction(robot.side) * robot.position[0],
                "inside the other half",
            )
        in_goal = abs(robot.position[1]) < field.post[1] and abs(robot.position[0]) > field.half_length
        if in_set and not in_goal and not is_waiting_place(field, robot.position):
            yield robot, beyond_lines(field, robot.position) - FOOT * robot.height, "off the field"


def _is_misread(watch: Watch, robot: Tracked, side: Side) -> bool:
    """Deep in the other half, or alone in its goal, a robot more likely belongs there than has strayed."""
    other = opposite(side)
    in_goal = depth_in(watch.field, penalty_area(watch.field), other, robot.position) > 0
    is_deep = direction(other) * robot.position[0] > robot.height
    return (is_deep and not robot.colour_is_sure) or (in_goal and watch.keeper(other) is None)


def _at_penalty_kick(watch: Watch, restart: Restart) -> Iterator[Breach]:
    if restart.takers is None:
        return
    field, end = watch.field, opposite(restart.takers)
    mark = direction(end) * field.penalty_mark_x, 0.0
    allowed = watch.keeper(end), watch.nearest(mark, watch.team(restart.takers))[1]
    for robot in watch.players:
        if robot not in allowed:
            yield robot, depth_in(field, penalty_area(field), end, robot.position), "inside the penalty area"
            if watch.state.book.limits.penalty_kick_behind_mark:
                yield robot, direction(end) * (robot.position[0] - mark[0]), "ahead of the penalty mark"
                yield robot, field.circle_radius - math.dist(robot.position, mark), "too near the ball"


def _at_free_kick(watch: Watch, restart: Restart, ball: Point) -> Iterator[Breach]:
    if restart.takers is None:
        return
    field, limits, defenders = watch.field, watch.state.book.limits, opposite(restart.takers)
    for robot in watch.team(defenders):
        x, y = robot.position
        on_own_line = (
            direction(defenders) * x > field.half_length - FOOT * robot.height and abs(y) < field.post[1]
        )
        # Only clear violations count, and a robot that is on its way out commits none.
        leaving = math.dist(robot.position, ball) > math.dist(robot.trail[0][1], ball) + 2 * MARGIN
        if not on_own_line and not leaving:
            near = (limits.free_kick_distance or field.circle_radius) - math.dist(robot.position, ball)
            yield robot, near - MARGIN, "too near the ball, at least"
            if restart.kind == "goal_kick" and limits.goal_kick_clears_area:
                yield (
                    robot,
                    depth_in(field, penalty_area(field), restart.takers, robot.position),
                    "inside the penalty area",
                )


def _crowding(watch: Watch) -> Iterator[Suspicion]:
    """The robot that came last into a full goal area. It gets the grace of one that was pushed in."""
    field, limits = watch.field, watch.state.book.limits
    if len(watch.players) <= limits.goal_area_robots:
        return
    area = goal_area(field)
    for side in ("left", "right"):
        inside = [
            robot
            for robot in watch.team(side)
            if robot.colour_is_sure
            and robot.seen == watch.time
            and depth_in(field, area, side, robot.position) > 0
        ]
        if len(inside) > limits.goal_area_robots:
            last = max(inside, key=lambda robot: robot.in_goal_area_since)
            reason = f"It was the last of {len(inside)} to enter its own goal area."
            yield Suspicion(last, "illegal_position", reason, limits.goal_area_seconds)
