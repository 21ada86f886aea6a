"""A set play is over: it has been taken, or its time is up."""

from dataclasses import dataclass
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Call


@dataclass(frozen=True)
class FreeBall(Change):
    type: Literal["free_ball"] = "free_ball"

    def is_legal(self, state: GameState) -> bool:
        return state.stage == "playing" and state.set_play is not None

    def entry(self, state: GameState) -> Call | None:
        return self._call("ball_free", state.kicking)

    def execute(self, state: GameState) -> GameState:
        return state.entering("playing")
