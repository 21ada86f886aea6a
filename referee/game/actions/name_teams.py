"""The jersey colours become known."""

from dataclasses import dataclass, field, replace
from typing import Literal

from referee.game.actions.base import Author, Change
from referee.game.state import GameState
from referee.game.words import worded
from referee.geometry.records import SIDES, Sides, opposite


@dataclass(frozen=True)
class NameTeams(Change):
    sides: Sides
    misread: bool = False  # the earlier names were wrong, and no team has moved
    by: Author = field(default="rules", kw_only=True)
    type: Literal["name_teams"] = "name_teams"

    def is_legal(self, state: GameState) -> bool:
        return self.sides not in (state.sides, Sides())

    def execute(self, state: GameState) -> GameState:
        # A colour that turns up at the other end takes its goals along. Led teams are where we put them.
        moved = any(state.sides.side_of(self.sides.team(side)) == opposite(side) for side in SIDES)
        if moved and state.mode != "lead" and not self.misread:
            state = state.with_ends_changed()
        state = replace(state, sides=self.sides)
        return replace(state, calls=tuple(worded(state, call) for call in state.calls))
