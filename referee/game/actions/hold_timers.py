"""An official controller's undo also takes back the time that has passed since."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState


@dataclass(frozen=True)
class HoldTimers(Change):
    until: float
    type: Literal["hold_timers"] = "hold_timers"

    def is_legal(self, state: GameState) -> bool:
        return self.until > state.time

    def execute(self, state: GameState) -> GameState:
        return replace(state, time=self.until)
