"""Any number may keep the goal."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Side


@dataclass(frozen=True)
class SelectKeeper(Change):
    side: Side
    player: int
    type: Literal["select_keeper"] = "select_keeper"

    def is_legal(self, state: GameState) -> bool:
        player = state.team(self.side).player(self.player)
        return player is not None and player.penalty not in ("substitute", "red_card")

    def execute(self, state: GameState) -> GameState:
        return state.with_team(self.side, replace(state.team(self.side), keeper=self.player))
