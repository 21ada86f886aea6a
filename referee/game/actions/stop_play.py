"""All robots stop, at once."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.actions.take_timeout import TakeTimeout
from referee.game.state import UNDER_WAY, GameState


@dataclass(frozen=True)
class StopPlay(Change):
    type: Literal["stop_play"] = "stop_play"

    def is_legal(self, state: GameState) -> bool:
        return not state.held

    def execute(self, state: GameState) -> GameState:
        if state.stage not in UNDER_WAY:  # they stand already, and hands-free must leave them so
            return replace(state, held=True)
        if state.book.stop_play or state.mode != "lead":
            return replace(state, stopped=True, held=True)
        return TakeTimeout(self.time).execute(state)
