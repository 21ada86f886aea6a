"""Later evidence on a call: a ball that turns up in the net, and the restart that people give."""

import math
from dataclasses import replace

from referee.game.actions import Review, Verdict
from referee.game.formation import at_the_ball, takers
from referee.game.places import OTHER_LAST_TOUCH, end_at, spot_for
from referee.game.record import BALL_CALLS
from referee.game.rules.boundary import lies_in_net
from referee.game.rules.indirect_goal import checked_goal
from referee.game.watch import Watch
from referee.game.watch.restart import Restart
from referee.geometry.records import Call, opposite

RECENT_SECONDS = 20.0


def second_look(watch: Watch) -> Review | None:
    state, ball = watch.state, watch.ball
    if not lies_in_net(watch):
        return None
    for index, call in list(enumerate(state.calls))[-6:]:
        # One that has lapsed can still be put right, while its restart has not been taken.
        pending = state.cause == index and call.status in ("proposed", "lapsed")
        is_open = pending or (call.status == "proposed" and watch.time - call.decided < RECENT_SECONDS)
        if call.kind not in BALL_CALLS or not is_open or ball.lifted > call.time:
            continue
        if watch.people.on_field > call.time:  # who may have put it there unseen
            continue
        goal = replace(call, kind="goal", side=opposite(end_at(ball.rest)), status="called")
        if (
            call.kind != "kick_in"
            and end_at(call.position) == end_at(ball.rest)
            and checked_goal(watch, goal) == goal
        ):
            return Review(watch.time, index, "accept" if call.kind == "goal" else "turn", by="rules")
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
