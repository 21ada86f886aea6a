"""One robot takes another's place, and with it any penalty."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.actions.penalize import Penalize
from referee.game.state import UNDER_WAY, GameState
from referee.game.team import Player
from referee.geometry.records import (
    Side,
)


@dataclass(frozen=True)
class Substitute(Change):
    side: Side
    leaving: int
    entering: int
    type: Literal["substitute"] = "substitute"

    def is_legal(self, state: GameState) -> bool:
        leaving, entering = map(state.team(self.side).player, (self.leaving, self.entering))
        if leaving is None or entering is None or state.period == "shoot_out":
            return False
        return entering.penalty == "substitute" and leaving.penalty not in ("substitute", "red_card")

    def execute(self, state: GameState) -> GameState:
        team = state.team(self.side)
        leaving, entering = team.players[self.leaving - 1], team.players[self.entering - 1]
        if state.stage in UNDER_WAY and leaving.penalty is None:  # during play it counts as a pick-up
            pick_up = Penalize(self.time, self.side, self.leaving, "pick_up")
            if pick_up.is_legal(state):
                leaving = pick_up.execute(state).team(self.side).players[self.leaving - 1]
        team = team.with_player(self.entering, replace(leaving, cautions=entering.cautions))
        team = team.with_player(self.leaving, Player("substitute", cautions=leaving.cautions))
        keeper = self.entering if team.keeper == self.leaving else team.keeper
        return state.with_team(self.side, replace(team, keeper=keeper))
