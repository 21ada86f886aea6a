"""Team messages are counted. One too many, or one too long, costs a team its score for good."""

from dataclasses import dataclass, field, replace
from typing import Literal

from referee.game.actions.base import Author, Change
from referee.game.state import GameState


@dataclass(frozen=True)
class CountMessages(Change):
    home: bool
    total: int  # since the match began
    oversized: bool = False
    by: Author = field(default="rules", kw_only=True)
    type: Literal["count_messages"] = "count_messages"

    def is_legal(self, state: GameState) -> bool:
        return state.mode != "follow" and self.total >= state.team(state.side_of(self.home)).messages

    def forfeits(self, state: GameState) -> bool:
        budget = state.team(state.side_of(self.home)).budget
        return state.mode == "lead" and (self.oversized or self.total > budget)

    def execute(self, state: GameState) -> GameState:
        side = state.side_of(self.home)
        team = replace(state.team(side), messages=self.total)
        return state.with_team(side, replace(team, given_score=0) if self.forfeits(state) else team)
