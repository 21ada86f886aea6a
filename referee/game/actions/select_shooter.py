"""The one robot that plays for its team in a shoot-out, as striker or keeper."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.game.team import Player
from referee.geometry.records import (
    Side,
)


@dataclass(frozen=True)
class SelectShooter(Change):
    side: Side
    player: int
    type: Literal["select_shooter"] = "select_shooter"

    def is_legal(self, state: GameState) -> bool:
        player = state.team(self.side).player(self.player)
        return (
            state.period == "shoot_out"
            and state.stage != "playing"
            and player is not None
            and player.penalty != "red_card"
        )

    def execute(self, state: GameState) -> GameState:
        team = state.team(self.side)
        benched = tuple(
            player if player.penalty == "red_card" else Player("substitute", cautions=player.cautions)
            for player in team.players
        )
        team = replace(team, players=benched, keeper=self.player)
        return state.with_team(self.side, team.with_player(self.player, benched[self.player - 1].released()))
