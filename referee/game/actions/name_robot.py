"""A track's jersey number, as the operator gives it."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import JERSEYS


@dataclass(frozen=True)
class NameRobot(Change):
    track: int
    player: int
    type: Literal["name_robot"] = "name_robot"

    def is_legal(self, state: GameState) -> bool:
        return 1 <= self.player <= JERSEYS and state.numbers.get(self.track) != self.player

    def execute(self, state: GameState) -> GameState:
        return replace(state, numbers={**state.numbers, self.track: self.player})
