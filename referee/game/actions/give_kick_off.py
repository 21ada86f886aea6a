"""The toss: who kicks off when the robots next get ready."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Side


@dataclass(frozen=True)
class GiveKickOff(Change):
    side: Side
    type: Literal["give_kick_off"] = "give_kick_off"

    def is_legal(self, state: GameState) -> bool:
        return (
            state.stage in ("initial", "standby", "timeout")
            and state.period != "shoot_out"
            and state.kicking != self.side
        )

    def execute(self, state: GameState) -> GameState:
        return replace(state, kicking=self.side)
