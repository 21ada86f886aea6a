"""A fall with an opponent walking into the robot. That is only a hint, so it is never more than proposed."""

import math
from collections.abc import Iterator

from referee.game.places import depth_in, penalty_area
from referee.game.rules.offences import Suspicion
from referee.game.watch import Tracked, Watch
from referee.geometry.records import Point, SetPlay, opposite

CONTACT = 0.6  # robot heights between two centres
APPROACH = 0.12  # metres towards the other in the second before the fall
FRESH_SECONDS, LAG_SECONDS = 1.5, 0.3  # the latter of a steadied place


def pushes(watch: Watch) -> Iterator[Suspicion]:
    if not watch.state.robots_move:
        return
    for victim in watch.players:
        fell = victim.posture_since
        if (
            not victim.fallen
            or watch.time - fell > FRESH_SECONDS
            or fell == victim.first_seen
            or victim.side is None
        ):
            continue
        for robot in watch.team(opposite(victim.side)):
            here, there = _place(robot, fell + LAG_SECONDS), _place(victim, fell)
            if robot.fallen or math.dist(here, there) > CONTACT * max(robot.height, victim.height):
                continue
            if watch.ball.position and math.dist(watch.ball.position, here) < math.dist(there, here):
                continue  # it was playing the ball
            # Standing still is no push, nor is a meeting head-on; and a keeper dives.
            if _came(robot, there, fell) > APPROACH > _came(victim, here, fell) and not watch.is_keeper(
                victim
            ):
                reason = f"It walked into a robot in {victim.colour}, which fell."
                yield Suspicion(robot, "pushing", reason, 0, False, _restart(watch, robot, there))
                break


def _place(robot: Tracked, time: float) -> Point:
    return min(robot.trail, key=lambda entry: abs(entry[0] - time))[1]


def _came(robot: Tracked, towards: Point, until: float) -> float:
    return math.dist(_place(robot, until - 1), towards) - math.dist(_place(robot, until), towards)


def _restart(watch: Watch, offender: Tracked, place: Point) -> SetPlay | None:
    field, ball = watch.field, watch.ball.position
    reach = watch.state.book.limits.foul_distance or field.circle_radius
    if not watch.state.in_play or ball is None or offender.side is None or math.dist(ball, place) > reach:
        return None
    return (
        "penalty_kick"
        if depth_in(field, penalty_area(field), offender.side, place) > 0
        else "direct_free_kick"
    )
