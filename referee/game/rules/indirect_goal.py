"""A goal that comes too directly from a restart does not count."""

import math
from dataclasses import replace

from referee.game.places import CENTRE
from referee.game.watch import Watch
from referee.game.watch.restart import Restart
from referee.game.watch.touches import MEMORY_SECONDS, Touch
from referee.geometry.records import Call, Side, opposite

FULL_TEAM = 3  # robots on the field, below which the HSL lets one robot play a kick-off twice


def checked_goal(watch: Watch, goal: Call) -> Call:
    """Disallowed if too few robots even came near the ball; proposed if too few were seen to play it."""
    state, scorers = watch.state, goal.side
    restart = next((each for each in reversed(watch.restarts) if each.awarded < goal.time), None)
    if state.mode == "practice" or state.period == "shoot_out" or restart is None or scorers is None:
        return goal
    if restart.place is None and state.mode == "follow":  # we only supposed that there was one
        return goal
    start = min(restart.taken - 1, max(restart.placed, restart.began))
    if goal.time - start > MEMORY_SECONDS or start > goal.time:
        return goal
    touches = [
        touch for touch in watch.touches.between(start, goal.time - 0.05) if touch.robot in watch.tracks
    ]
    if not touches or not _is_too_direct(watch, restart, scorers, touches):
        return goal
    near = watch.touches.might_have(start, goal.time) & watch.tracks.keys()
    unseen = [touches[-1]._replace(robot=key, deflection=False) for key in near]
    unseen = [touch for touch in unseen if all(touch.robot != own.robot or own.deflection for own in touches)]
    taker = watch.tracks[touches[0].robot or 0]
    plain = taker.colour_is_sure and _is_too_direct(
        watch, restart, scorers, touches + unseen + touches[-1:] * bool(unseen)
    )
    origin = restart.kind.replace("_", " ").replace("k off", "k-off").replace("k in", "k-in")
    if not plain:
        reason = f"{goal.reason} It may have come too directly from the {origin}."
        return replace(goal, status="proposed", confidence=0.5 * goal.confidence, reason=reason)
    reason = f"Not indirect: too few robots played the ball after the {origin}. {goal.reason}"
    if taker.side != scorers and state.book.indirect_goals == "by_restart":
        return replace(goal, kind="corner_kick", reason=reason)
    return replace(goal, kind="goal_kick", side=opposite(scorers), reason=reason)


def _is_too_direct(watch: Watch, restart: Restart, scorers: Side, touches: list[Touch]) -> bool:
    rule, sides = (
        watch.state.book.indirect_goals,
        {touch.robot: watch.tracks[touch.robot or 0].side for touch in touches},
    )
    first, own = sides[touches[0].robot], [robot for robot, side in sides.items() if side in (scorers, None)]
    # Once a free kick has expired untaken, the defenders may shoot at once.
    if (
        rule == "none"
        or restart.kind == "penalty_kick"
        or (restart.expired and first != restart.takers and restart.kind != "kick_off")
    ):
        return False
    if rule == "by_restart":
        if restart.takers is None or first != restart.takers or len(sides) > 1:
            return False
        if first != scorers or restart.kind in ("kick_in", "indirect_free_kick"):
            return True
        if restart.kind != "kick_off":
            return False
        again = any(math.dist(touch.place, CENTRE) > watch.field.circle_radius for touch in touches[1:])
        return len(watch.team(scorers)) >= FULL_TEAM or not again
    if sides[touches[-1].robot] == opposite(scorers) and not touches[-1].deflection:
        return False  # an own goal
    if rule == "fallback":
        return restart.kind != "kick_off" and first == scorers == restart.takers and len(touches) < 2
    return len({touch.robot for touch in touches if touch.robot in own and not touch.deflection}) < 2
