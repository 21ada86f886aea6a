"""Two more halves after a draw."""

from dataclasses import dataclass
from typing import Literal

from referee.game.actions.base import Change
from referee.game.actions.switch_half import new_period
from referee.game.result import leader
from referee.game.state import GameState


@dataclass(frozen=True)
class StartExtraTime(Change):
    type: Literal["start_extra_time"] = "start_extra_time"

    def is_legal(self, state: GameState) -> bool:
        drawn = state.stage == "finished" and state.period == "second_half" and leader(state) is None
        return drawn and state.book.extra_half_seconds > 0

    def execute(self, state: GameState) -> GameState:
        more = state.book.messages_for_extra_time
        state = state.with_teams(lambda team: team.with_more_messages(more))
        return new_period(state, "first_extra_half", state.book.extra_half_seconds)
