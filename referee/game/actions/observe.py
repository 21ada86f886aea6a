"""The state that the people who run a game are seen to have put it in."""

from dataclasses import dataclass, field, replace
from typing import Literal

from referee.game.actions.base import Author, Change
from referee.game.state import UNDER_WAY, GameState, Period, Stage
from referee.geometry.records import (
    SetPlay,
    Side,
)


@dataclass(frozen=True)
class Observe(Change):
    stage: Stage
    set_play: SetPlay | None = None
    kicking: Side | None = None
    stopped: bool = False
    period: Period | None = None  # if it changes
    by: Author = field(default="rules", kw_only=True)
    type: Literal["observe"] = "observe"

    def is_legal(self, state: GameState) -> bool:
        if state.mode != "follow" or (self.stopped and self.stage not in UNDER_WAY):
            return False
        if (self.period or state.period) == "shoot_out":
            return (
                self.set_play is None and self.kicking is not None and self.stage not in ("standby", "ready")
            )
        if self.stage in ("ready", "set"):
            return self.set_play == "kick_off" or (
                self.set_play == "penalty_kick" and self.kicking is not None
            )
        if self.stage == "playing":
            return (self.set_play is None) == (self.kicking is None)
        return self.set_play is None

    def execute(self, state: GameState) -> GameState:
        if self.period not in (None, state.period):
            seconds = (
                state.book.extra_half_seconds if "extra" in str(self.period) else state.book.half_seconds
            )
            state = replace(state, period=self.period or state.period, clock=seconds, whistled=False)
        # Before a half's first whistle, whatever our clock has counted was not the game.
        elif self.stage == "initial":
            state = replace(state, clock=state.book.half_seconds, whistled=False)
        if self.stage == "playing" and self.kicking and not state.whistled:
            state = replace(state, opener=state.team(self.kicking).home)
        return replace(
            state.entering(self.stage),
            set_play=self.set_play,
            kicking=self.kicking,
            stopped=self.stopped,
            held=False,
            suspended=False,
            time=self.time,  # a log begins before its video does
            place=self.position or state.place,
            whistled=state.whistled or self.stage == "playing",
        )
