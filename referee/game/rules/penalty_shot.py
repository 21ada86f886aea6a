"""How an attempt in a shoot-out ends, and the keeper's duty at any penalty."""

import math
from dataclasses import replace

from referee.game.places import beyond_lines
from referee.game.rules.boundary import centimetres
from referee.game.rules.calls import seen
from referee.game.watch import Watch
from referee.geometry.records import Call, Miss, opposite

OFF_THE_LINE = 0.45  # robot heights from the goal line to its centre: no foot is on the line
LASTING_SECONDS = 0.6


class PenaltyShot:
    def __init__(self, watch: Watch) -> None:
        self._watch, self._lawful = watch, 0.0
        self._judged = -math.inf  # the award of the last penalty that got a call
        self._looked = 0.0

    def update(self) -> Call | None:
        watch, state, restart = self._watch, self._watch.state, self._watch.restart
        is_on = state.in_play and (state.period == "shoot_out" or state.set_play == "penalty_kick")
        if not is_on or restart is None or restart.takers is None:
            self._lawful = watch.time
            return None
        call = None
        if restart.taken == math.inf and restart.awarded != self._judged:
            call = self._keeper_breach()
            self._judged = restart.awarded if call else self._judged
        return call or (self._ending() if state.period == "shoot_out" else None)

    def missed(self, out: Call) -> Call:
        """In a shoot-out, a ball that leaves the field anywhere but in the takers' goal."""
        takers = self._watch.state.kicking
        if out.kind == "goal" and out.side == takers:
            return out
        miss = self._how() or ("other" if out.kind == "kick_in" else "wide")
        return replace(out, kind="missed_shot", side=takers, miss=miss, status="called")

    def _keeper_breach(self) -> Call | None:
        watch, takers = self._watch, self._watch.state.kicking
        keeper = watch.keeper(opposite(takers)) if takers else None
        off = watch.field.half_length - abs(keeper.position[0]) if keeper else 0
        waiting = watch.ball.is_resting and watch.time - watch.ball.seen < 0.3
        if keeper is None or not waiting or not (keeper.fallen or off > OFF_THE_LINE * keeper.height):
            self._lawful = watch.time
            return None
        is_shot = watch.state.period == "shoot_out"
        if watch.time - self._lawful < LASTING_SECONDS or not (
            is_shot or watch.state.book.limits.penalty_kick_behind_mark
        ):
            return None
        breach = "went down" if keeper.fallen else f"stood {centimetres(off)} off its line"
        # A goal from no ball is a grave call, and in a game that others run it is theirs.
        return seen(
            watch,
            "goal",
            takers,
            f"The keeper {breach} before the ball was touched.",
            watch.state.mode == "lead",
        )

    def _ending(self) -> Call | None:
        watch, restart, ball = self._watch, self._watch.restart, self._watch.ball
        assert restart is not None
        taken = restart.taken < math.inf
        miss: Miss = "other" if taken else "no_kick"
        if watch.state.mode != "lead":
            return None
        if watch.state.clock_at(watch.time) <= 0:
            reason = "The time for the attempt is up."
        elif taken and ball.is_resting and ball.now and beyond_lines(watch.field, ball.rest) < 0:
            reason = "The ball has come to rest."
        elif taken and self._touched_twice():
            reason = "The striker touched the ball a second time."
        else:
            return None
        return replace(seen(watch, "missed_shot", restart.takers, reason), miss=self._how() or miss)

    def _touched_twice(self) -> bool:
        watch, restart = self._watch, self._watch.restart
        if restart is None or watch.time - self._looked < 0.5:
            return False
        self._looked = watch.time
        touches = [
            t
            for t in watch.touches.between(restart.taken + 0.7, watch.time)
            if t.plain and len(t.others) == 1
        ]
        return any(watch.tracks[t.robot].side == restart.takers for t in touches if t.robot in watch.tracks)

    def _how(self) -> Miss | None:
        watch, restart = self._watch, self._watch.restart
        if restart is None or restart.taken == math.inf:
            return None
        touches = watch.touches.between(restart.taken, watch.time)
        if any(watch.tracks[t.robot].side != restart.takers for t in touches if t.robot in watch.tracks):
            return "saved"
        return "post" if watch.touches.met_post(restart.taken, watch.time) else None
