"""A kick-off, a penalty kick or a free kick is awarded."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Call, SetPlay, Side


@dataclass(frozen=True)
class StartSetPlay(Change):
    set_play: SetPlay
    side: Side | None  # the takers; none makes a kick-off a dropped ball
    type: Literal["start_set_play"] = "start_set_play"

    def is_legal(self, state: GameState) -> bool:
        if state.period == "shoot_out":
            return False
        if self.set_play == "kick_off":
            return state.stage in ("initial", "standby", "timeout") and self._may_start(state)
        return state.stage == "playing" and self.side is not None

    def entry(self, state: GameState) -> Call | None:
        # A kick-off goes on record at its whistle.
        return None if self.set_play == "kick_off" else self._call(self.set_play, self.side)

    def execute(self, state: GameState) -> GameState:
        if self.set_play == "kick_off":  # which ends any hold
            return readied(replace(state, held=False), "kick_off", self.side)
        if self.set_play == "penalty_kick":
            return readied(state, self.set_play, self.side)
        return replace(
            state.entering("playing", state.book.set_plays[self.set_play].seconds),
            set_play=self.set_play,
            kicking=self.side,
            place=self.position or state.place,
            stopped=state.stopped or state.book.stop_play,  # while the ball is placed
        )


def readied(state: GameState, set_play: SetPlay, side: Side | None) -> GameState:
    ready = state.entering("ready", state.book.set_plays[set_play].ready)
    stopped = state.held or (state.stopped and state.mode == "lead")  # a person may be placing the ball
    return replace(ready, set_play=set_play, kicking=side, clock_at_ready=state.clock, stopped=stopped)
