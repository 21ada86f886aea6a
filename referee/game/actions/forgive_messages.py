"""A team that broke the rule on messages gets its score back, and a fresh budget."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Side


@dataclass(frozen=True)
class ForgiveMessages(Change):
    side: Side
    type: Literal["forgive_messages"] = "forgive_messages"

    def is_legal(self, state: GameState) -> bool:
        return state.has_forfeited(self.side)

    def execute(self, state: GameState) -> GameState:
        team = state.team(self.side)
        budget = team.messages + state.book.messages
        return state.with_team(self.side, replace(team, given_score=None, budget=budget))
