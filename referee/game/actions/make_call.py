"""A call from the picture. It has consequences only in a game that we lead."""

from dataclasses import dataclass, field, replace
from typing import Literal

from referee.game.actions.base import Author, Change
from referee.game.actions.drop_ball import DropBall
from referee.game.actions.finish_half import FinishHalf
from referee.game.actions.free_ball import FreeBall
from referee.game.actions.miss_shot import MissShot
from referee.game.actions.penalize import Penalize
from referee.game.actions.score_goal import ScoreGoal
from referee.game.actions.start_set_play import StartSetPlay
from referee.game.actions.whistle import Whistle
from referee.game.record import BALL_CALLS
from referee.game.state import COUNTED, UNDER_WAY, GameState
from referee.geometry.records import (
    OFFENCES,
    OUTS,
    Call,
    Side,
)


@dataclass(frozen=True)
class MakeCall(Change):
    call: Call
    by: Author = field(default="rules", kw_only=True)
    type: Literal["make_call"] = "make_call"

    def is_legal(self, state: GameState) -> bool:
        call = self.call
        if call.status not in ("called", "proposed"):
            return False
        if call.kind in BALL_CALLS and not state.in_play:
            return False  # in a stoppage it is people who move the ball
        if state.mode == "practice":
            return call.kind in BALL_CALLS
        if call.kind in OFFENCES and (state.mode == "follow" or call.player is None):
            unnumbered = call.player is None and call.status == "called"
            return call.side is not None and not unnumbered and state.stage in ("standby", *UNDER_WAY)
        if state.mode == "follow" and call.kind == "kick_off":
            return state.stage == "set"
        action = consequence(call, call.side, self.time)
        return action is not None and action.is_legal(state)

    def entry(self, state: GameState) -> Call | None:
        return self.call

    def execute(self, state: GameState) -> GameState:
        return enforced(state, state.calls[-1], self.time) if state.mode == "lead" else state


def consequence(call: Call, side: Side | None, time: float) -> Change | None:
    """The action that the operator would take for the same decision."""
    kind, place = call.kind, call.position
    plain = {
        "kick_off": Whistle,
        "ball_free": FreeBall,
        "global_game_stuck": DropBall,
        "half_end": FinishHalf,
    }
    if kind in plain:
        return plain[kind](time)
    if kind == "missed_shot":
        return MissShot(time)
    if side is None:
        return None
    if kind == "goal":
        return ScoreGoal(time, side)
    if kind in OFFENCES:
        return Penalize(time, side, call.player, kind, call.restart, position=place) if call.player else None
    return StartSetPlay(time, kind, side, position=place)  # type: ignore[arg-type]


def enforced(state: GameState, call: Call, time: float) -> GameState:
    """Robots never play on with the ball out, so a proposal starts the restart that it would lapse to."""
    action = consequence(call, state.present_side(call), time)
    if call.status not in COUNTED and call.kind == "goal":
        action = MissShot(time) if state.period == "shoot_out" else DropBall(time)
    elif call.status not in COUNTED and call.kind not in OUTS:
        return state
    if action is None or not action.is_legal(state):
        return state
    after = action.execute(state)
    waits = call.status == "proposed" and state.book.stop_play and after.stage in UNDER_WAY
    return replace(after, stopped=True) if waits else after
