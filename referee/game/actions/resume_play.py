"""Robots may move again after a stop."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState


@dataclass(frozen=True)
class ResumePlay(Change):
    type: Literal["resume_play"] = "resume_play"

    def is_legal(self, state: GameState) -> bool:
        return state.stopped and self._may_start(state)

    def execute(self, state: GameState) -> GameState:
        return replace(state, stopped=False, held=False, suspended=False)
