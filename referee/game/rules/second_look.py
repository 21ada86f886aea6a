"""Later evidence on a call: a ball that turns up in the net, and the restart that people give."""

import math
from dataclasses import replace

from referee.game.actions import Review, Verdict
from referee.game.formation import at_the_ball, takers
from referee.game.places import OTHER_LAST_TOUCH, beyond_lines, end_at, spot_for
from referee.game.rules.boundary import CLEAR
from referee.game.rules.indirect_goal import checked_goal
from referee.game.watch import Watch
from referee.game.watch.restart import Restart
from referee.geometry.records import Call, opposite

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


def verdict_of_restart(watch: Watch, call: Call, restart: Restart) -> Verdict | None:
    """Where the ball is put tells a corner from a goal kick; who goes to it, whose kick-in it is."""
    if restart.place is None or restart.is_unseen or call.status == "accepted":
        return None
    if call.kind in OTHER_LAST_TOUCH:
        agrees = (
            math.dist(spot_for(watch.field, restart.kind, restart.takers, restart.place), restart.place) < 1
        )
        return "flip" if not agrees else "accept" if call.status == "proposed" else None
    walking_up = at_the_ball(watch, restart) if (call.kind, call.status) == ("kick_in", "proposed") else None
    return None if walking_up is None else "accept" if walking_up == restart.takers else "flip"


def verdict_of_kick_off(watch: Watch, goal: Call, restart: Restart) -> Verdict | None:
    """For a dropped ball, nobody would stand in the circle."""
    is_set = watch.state.stage == "set" and restart.place is not None
    return "accept" if goal.status == "proposed" and is_set and takers(watch) == restart.takers else None
