"""Global game stuck: a kick-off for neither team."""

from dataclasses import dataclass
from typing import Literal

from referee.game.actions.base import Change
from referee.game.actions.start_set_play import readied
from referee.game.state import GameState
from referee.geometry.records import Call


@dataclass(frozen=True)
class DropBall(Change):
    type: Literal["drop_ball"] = "drop_ball"

    def is_legal(self, state: GameState) -> bool:
        return state.stage == "playing" and state.period != "shoot_out"

    def entry(self, state: GameState) -> Call | None:
        return self._call("global_game_stuck", None)

    def execute(self, state: GameState) -> GameState:
        return readied(state, "kick_off", None)
