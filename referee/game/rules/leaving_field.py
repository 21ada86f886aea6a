"""A robot that walks off the carpet, or into a goal's post or net."""

import math
from collections.abc import Iterator

from referee.game.places import beyond_lines
from referee.game.rules.boundary import centimetres
from referee.game.rules.offences import Suspicion
from referee.game.watch import Watch
from referee.game.watch.robots import TRAIL_SECONDS

EDGE = 0.2  # robot heights from its centre to its toes; tracks end where the carpet does
OUTWARD = 0.15  # metres that it must just have come
CARRIED = 1.5  # robot heights in the same time; one in a person's arms also seems to move outwards
BALL_AWAY = 1.0  # metres; a robot may well follow the ball to a post


def robots_leaving(watch: Watch) -> Iterator[Suspicion]:
    if not watch.state.robots_move:
        return
    field = watch.field
    for robot in watch.players:
        outside = beyond_lines(field, robot.position)
        if outside < -robot.height or robot.fallen or not robot.entered:
            continue
        x, y = map(abs, robot.position)
        left = min(field.carpet[0] - x, field.carpet[1] - y)
        came = outside - beyond_lines(field, robot.trail[0][1])
        is_steady = watch.time - max(robot.first_seen, robot.slipped) > TRAIL_SECONDS
        if left < EDGE * robot.height and is_steady and OUTWARD < came < CARRIED * robot.height:
            reason = f"It has walked {centimetres(outside)} past the line, to the carpet's edge."
            yield Suspicion(robot, "leaving_field", reason, 0)
            continue
        at_post = math.dist((x, y), field.post) < field.goal.post_diameter / 2 + EDGE * robot.height
        in_net = y < field.post[1] and x > field.post[0] + field.goal.depth - 1.5 * EDGE * robot.height
        ball = watch.ball.position
        if (
            (in_net or (at_post and not watch.is_keeper(robot)))
            and ball
            and math.dist(ball, robot.position) > BALL_AWAY
        ):
            seconds = watch.state.book.limits.net_seconds
            reason = f"It has been against the {'net' if in_net else 'post'} for {seconds:.0f} s."
            yield Suspicion(robot, "leaving_field", reason, seconds, sure=False)
