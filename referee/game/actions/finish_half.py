"""A half ends."""

from dataclasses import dataclass
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import UNDER_WAY, GameState
from referee.geometry.records import Call


@dataclass(frozen=True)
class FinishHalf(Change):
    type: Literal["finish_half"] = "finish_half"

    def is_legal(self, state: GameState) -> bool:
        return state.stage in UNDER_WAY and state.period != "shoot_out"

    def entry(self, state: GameState) -> Call | None:
        return self._call("half_end", None)

    def execute(self, state: GameState) -> GameState:
        rest = state.book.break_seconds if state.period == "first_half" else None
        return state.entering("finished", rest).with_teams(lambda team: team.excused())
