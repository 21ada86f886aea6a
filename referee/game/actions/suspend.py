"""A match is taken up again, after a crash or another controller: robots and timers wait for a person."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import UNDER_WAY, GameState


@dataclass(frozen=True)
class Suspend(Change):
    """Unlike a stop it halts the clock, and unlike a timeout it keeps the penalties."""

    type: Literal["suspend"] = "suspend"

    def is_legal(self, state: GameState) -> bool:
        return True

    def execute(self, state: GameState) -> GameState:
        is_under_way = state.stage in UNDER_WAY
        return replace(state, stopped=is_under_way, held=True, suspended=is_under_way)
