"""In a game that people run, where they put the ball tells of a goal or an out that we did not see."""

import math

from referee.game import formation
from referee.game.places import CENTRE, beyond_lines, end_at, spot_for
from referee.game.rules.boundary import on_line
from referee.game.rules.calls import seen
from referee.game.watch import Watch
from referee.geometry.records import Call, Out, Side, opposite

ON_THE_SPOT = 0.25  # metres
AT_THE_GOAL, DESERTED_SECONDS = 1.0, 6.0  # metres from the goal line; and the time unseen
FEWEST = 4  # field players that make a formation
NEAR_THE_LINE = 0.25  # of the field's length: from how far a ball may have gone out unseen


def deserted_goal(watch: Watch) -> Call | None:
    """The ball was lost before a goal, and instead of going for it both teams walk back to their halves."""
    field, ball, robots = watch.field, watch.ball, formation.on_field(watch)
    if ball.position is None or watch.time - ball.seen < DESERTED_SECONDS or ball.seen < watch.since:
        return None
    (x, y), outfield = ball.position, [robot for robot in robots if not watch.is_keeper(robot)]
    is_at_goal = field.half_length - abs(x) < AT_THE_GOAL and abs(y) < field.post[1] + ON_THE_SPOT
    if not is_at_goal or len(outfield) < FEWEST or not formation.in_own_halves(watch, robots):
        return None
    if watch.nearest(ball.position, outfield)[0] < AT_THE_GOAL or ball.handled > ball.seen - 1:
        return None
    scorers = opposite(end_at(ball.position))
    have_left = watch.nearest(ball.position, watch.team(scorers))[0] > 2 * field.half_length / 3
    if not have_left or sum(robot.is_walking for robot in watch.team(scorers)) < 2:
        return None
    reason = "The ball was last seen before the goal, and the teams have walked back to their halves."
    return seen(watch, "goal", scorers, reason, False, ball.seen, on_line(field, (2 * x, y)))


def unseen_stoppage(watch: Watch) -> Call | None:
    """For a ball that a person has just put down in what we took for open play."""
    field, ball = watch.field, watch.ball
    if ball.last_free is None:
        return None
    time, (x, y) = ball.last_free
    end, reach = end_at((x, y)), NEAR_THE_LINE * 2 * field.half_length
    # One that was seen lying well on the field until a person came has been picked up for a dropped ball.
    lay = (
        ball.last_rest is not None
        and ball.last_rest[0] > time
        and math.dist(ball.last_rest[1], (x, y)) < ON_THE_SPOT
    )
    if lay and beyond_lines(field, (x, y)) < -ON_THE_SPOT:
        return None
    near_goal_line = field.half_length - abs(x) < reach
    if near_goal_line and abs(y) < field.post[1] + reach / 2 and ball.rests_at(CENTRE, ON_THE_SPOT):
        reason = "The ball was last seen near the goal, and then put on the centre mark."
        return seen(watch, "goal", opposite(end), reason, False, time, on_line(field, (2 * x, y)))
    outs: list[tuple[Out, Side]] = (
        [("corner_kick", opposite(end)), ("goal_kick", end)] if near_goal_line else []
    )
    if field.half_width - abs(y) < reach and math.dist((x, y), ball.rest) < 2 * reach:
        touch = watch.touches.last(time - 10, time)
        toucher = watch.tracks.get(touch.robot) if touch and touch.robot is not None else None
        outs.append(("kick_in", opposite(toucher.side) if toucher and toucher.side else end))
    for kind, side in outs:
        if ball.rests_at(spot_for(field, kind, side, ball.rest), ON_THE_SPOT):
            reason = (
                f"The ball was not seen to go out, but a person has placed it for a {kind.replace('_', ' ')}."
            )
            return seen(watch, kind, side, reason, False, time, ball.rest)
    return None
