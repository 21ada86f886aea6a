"""A ball that stays under a robot. The body's outline is not known, so it is never more than proposed."""

import math
from collections.abc import Iterator

from referee.game.rules.offences import Suspicion
from referee.game.watch import Watch

UNDER = 0.2  # robot heights from its centre to the ball's: about the body's radius


def holders(watch: Watch) -> Iterator[Suspicion]:
    ball, limits = watch.ball, watch.state.book.limits
    if not watch.ball_is_live or not ((ball.now and ball.is_resting) or ball.is_covered(watch.time)):
        return
    for robot in watch.players:
        if not robot.fallen and math.dist(robot.position, ball.rest) < UNDER * robot.height:
            seconds = limits.keeper_holding_seconds if watch.is_keeper(robot) else limits.holding_seconds
            yield Suspicion(
                robot, "ball_holding", f"The ball has been under it for {seconds:.0f} s.", seconds, False
            )
