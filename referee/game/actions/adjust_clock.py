"""Time is added to the half, or taken from it."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState

LONGEST = 3600  # seconds


@dataclass(frozen=True)
class AdjustClock(Change):
    seconds: float
    type: Literal["adjust_clock"] = "adjust_clock"

    def is_legal(self, state: GameState) -> bool:
        return state.stage != "finished" and 0 < abs(self.seconds) <= LONGEST

    def execute(self, state: GameState) -> GameState:
        at_ready = None if state.clock_at_ready is None else state.clock_at_ready + self.seconds
        more = round(max(self.seconds, 0) / 60 * state.book.messages_per_added_minute)
        state = state.with_teams(lambda team: team.with_more_messages(more))
        return replace(state, clock=state.clock + self.seconds, clock_at_ready=at_ready)
