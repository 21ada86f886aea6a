"""A ball that turns up in the net settles what was only proposed about it."""

from dataclasses import replace

from referee.game.actions import Review
from referee.game.places import beyond_lines, end_at
from referee.game.rules.boundary import CLEAR
from referee.game.rules.indirect_goal import checked_goal
from referee.game.watch import Watch
from referee.geometry.records import opposite

LASTING_SECONDS = 0.25  # at one place, so that it is not in the air


def second_look(watch: Watch) -> Review | None:
    state, ball, field = watch.state, watch.ball, watch.field
    if ball.now is None or ball.seen - ball.rest_since < LASTING_SECONDS or ball.lifted >= ball.rest_since:
        return None
    (x, y), (across, along), back = map(abs, ball.rest), ball.now.spread, field.post[0] + field.goal.depth
    if (
        beyond_lines(field, ball.rest) - ball.now.radius < CLEAR * across
        or y > field.post[1] - CLEAR * along
        or x > back
    ):
        return None
    for index, call in list(enumerate(state.calls))[-3:]:
        open_here = call.status == "proposed" and end_at(call.position) == end_at(ball.rest)
        if (
            not open_here
            or ball.lifted > call.time
            or watch.time - call.decided > state.book.proposal_seconds
        ):
            continue
        goal = replace(call, kind="goal", side=opposite(end_at(ball.rest)), status="called")
        if call.kind == "goal" and checked_goal(watch, goal) == goal:
            return Review(watch.time, index, "accept", by="rules")
        # A ball just behind the net looks much the same, so only one well inside overturns an out.
        if (
            call.kind in ("goal_kick", "corner_kick")
            and x < back - CLEAR * across
            and checked_goal(watch, goal) == goal
        ):
            return Review(watch.time, index, "turn", by="rules")
    return None
