"""A verdict on a call, at any time after it."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.actions.make_call import enforced
from referee.game.actions.stop_play import StopPlay
from referee.game.places import OTHER_LAST_TOUCH
from referee.game.record import BALL_CALLS
from referee.game.state import COUNTED, GameState
from referee.game.words import worded
from referee.geometry.records import JERSEYS, OFFENCES, OUTS, Call, CallKind, opposite

Verdict = Literal["accept", "flip", "turn", "reject", "lapse"]

_TURNED: dict[CallKind, CallKind] = {"goal": "goal_kick", "goal_kick": "goal"}
LATE_SECONDS = 30.0  # after which a verdict changes the record and the score, but penalises nobody


@dataclass(frozen=True)
class Review(Change):
    """To flip is to accept for the other team. To turn makes a goal of a wide ball, and the reverse."""

    index: int
    verdict: Verdict
    player: int | None = None  # the offender's number, if it was unknown or wrong
    type: Literal["review"] = "review"

    def is_legal(self, state: GameState) -> bool:
        if not 0 <= self.index < len(state.calls):
            return False
        call = state.calls[self.index]
        if self.player is not None:
            return (
                call.kind in OFFENCES and 1 <= self.player <= JERSEYS and self.verdict in ("accept", "flip")
            )
        if self.verdict == "flip":
            return (
                call.side is not None
                and call.status != "rejected"
                and call.kind not in ("kick_off", "ball_free")
                and not call.shot
            )
        if self.verdict == "turn":
            return (
                call.kind in ("goal", "goal_kick", "corner_kick", "missed_shot") and call.status != "rejected"
            )
        if self.verdict == "lapse":
            return call.status == "proposed"
        return call.status not in (COUNTED if self.verdict == "accept" else ("rejected",))

    def execute(self, state: GameState) -> GameState:
        old = state.calls[self.index]
        new = worded(state, self._judged(old))
        state = state.with_call(self.index, new)
        if new.track is not None and self.player:
            state = replace(state, numbers={**state.numbers, new.track: self.player})
        if state.mode != "lead" or self.verdict == "lapse":
            return state
        after = self._enforced(state, old, new)
        if state.robots_move or not after.robots_move or new.kind == "kick_off":
            return after
        # People may be on the field by now, so a verdict never sets robots moving.
        if (state.stage, after.stage) == ("set", "ready"):
            return replace(after, stage="set", countdown=None)
        return replace(after, stopped=True) if state.book.stop_play else StopPlay(self.time).execute(after)

    def _enforced(self, state: GameState, old: Call, new: Call) -> GameState:
        if old.kind in OUTS and self.verdict == "accept" and old.status != "rejected":
            return state  # its restart has begun already
        if old.kind in OFFENCES and old.status in COUNTED:
            state = _pardoned(state, old)
        if state.cause == self.index and state.period != "shoot_out":  # play has not gone on since
            open_play = state.entering("playing")
            if new.status == "rejected":
                return open_play
            return replace(enforced(open_play, new, self.time), cause=self.index)
        is_fresh = self.time - old.decided <= LATE_SECONDS and new.kind not in BALL_CALLS
        return enforced(state, new, self.time) if is_fresh and new.status == "accepted" else state

    def _judged(self, call: Call) -> Call:
        if self.verdict in ("reject", "lapse"):
            return replace(call, status="rejected" if self.verdict == "reject" else "lapsed")
        if self.verdict == "turn" and (call.shot or call.kind == "corner_kick"):
            call = replace(call, kind="missed_shot" if call.kind == "goal" else "goal", miss=None)
        elif self.verdict != "accept" and call.side:
            kind = (_TURNED if self.verdict == "turn" else OTHER_LAST_TOUCH).get(call.kind, call.kind)
            call = replace(call, kind=kind, side=opposite(call.side), home=not call.home, player=None)
        return replace(call, status="accepted", player=self.player or call.player)


def _pardoned(state: GameState, call: Call) -> GameState:
    side = state.present_side(call)
    if side is None or call.player is None or call.kind not in state.book.penalties:
        return state
    team = state.team(side)
    player = team.players[call.player - 1]
    cautions = max(player.cautions - (call.kind == "yellow_card"), 0)
    if player.penalty == call.kind or (call.kind == "yellow_card" and player.cautions > 1):
        player = player.released()
    offences = max(team.offences - state.book.penalties[call.kind].counts, 0)
    team = team.with_player(call.player, replace(player, cautions=cautions))
    return state.with_team(side, replace(team, offences=offences))
