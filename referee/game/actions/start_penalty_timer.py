"""In the HSL a penalty's time runs from when the robot stands beside the field."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Side


@dataclass(frozen=True)
class StartPenaltyTimer(Change):
    side: Side
    player: int
    type: Literal["start_penalty_timer"] = "start_penalty_timer"

    def is_legal(self, state: GameState) -> bool:
        player = state.team(self.side).player(self.player)
        return player is not None and player.owed > 0

    def execute(self, state: GameState) -> GameState:
        """A second time, as when the handler has touched the robot, it starts afresh."""
        team = state.team(self.side)
        player = team.players[self.player - 1]
        return state.with_team(self.side, team.with_player(self.player, replace(player, timer=player.owed)))
