"""Before a half, SPL robots stand and watch for the referee's signal."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState


@dataclass(frozen=True)
class StandBy(Change):
    type: Literal["stand_by"] = "stand_by"

    def is_legal(self, state: GameState) -> bool:
        return (
            state.stage in ("initial", "timeout")
            and state.period != "shoot_out"
            and state.book.standby_seconds > 0
            and self._may_start(state)
        )

    def execute(self, state: GameState) -> GameState:
        return replace(state.entering("standby"), kicking=state.kicking, held=False)
