"""A robot may play again."""

from dataclasses import dataclass
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Side


@dataclass(frozen=True)
class Unpenalize(Change):
    side: Side
    player: int
    early: bool = False  # though time is left to serve
    type: Literal["unpenalize"] = "unpenalize"

    def is_legal(self, state: GameState) -> bool:
        player = state.team(self.side).player(self.player)
        if player is None or not player.is_serving:
            return False
        return self.early or player.timer == 0 or (player.timer is None and not player.owed)

    def execute(self, state: GameState) -> GameState:
        team = state.team(self.side)
        return state.with_team(
            self.side, team.with_player(self.player, team.players[self.player - 1].released())
        )
