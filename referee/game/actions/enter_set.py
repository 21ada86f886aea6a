"""Ready ends: robots stand, and the ball is placed."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState


@dataclass(frozen=True)
class EnterSet(Change):
    type: Literal["enter_set"] = "enter_set"

    def is_legal(self, state: GameState) -> bool:
        return state.stage == "ready"

    def execute(self, state: GameState) -> GameState:
        return replace(state, stage="set", countdown=None)
