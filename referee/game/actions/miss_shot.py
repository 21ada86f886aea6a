"""An attempt in a shoot-out ends with no goal."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Call, Miss


@dataclass(frozen=True)
class MissShot(Change):
    miss: Miss = "other"
    type: Literal["miss_shot"] = "miss_shot"

    def is_legal(self, state: GameState) -> bool:
        return state.period == "shoot_out" and state.stage == "playing"

    def entry(self, state: GameState) -> Call | None:
        return replace(self._call("missed_shot", state.kicking), miss=self.miss)

    def execute(self, state: GameState) -> GameState:
        return replace(state.entering("finished"), kicking=state.kicking)
