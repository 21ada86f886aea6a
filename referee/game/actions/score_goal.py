"""A goal. The other team kicks off, unless the lead ends the match."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.actions.start_set_play import readied
from referee.game.result import is_merciless
from referee.game.state import GameState
from referee.geometry.records import Call, Side, opposite


@dataclass(frozen=True)
class ScoreGoal(Change):
    side: Side
    type: Literal["score_goal"] = "score_goal"

    def is_legal(self, state: GameState) -> bool:
        return state.stage == "playing" and (state.period != "shoot_out" or self.side == state.kicking)

    def entry(self, state: GameState) -> Call | None:
        return self._call("goal", self.side)

    def execute(self, state: GameState) -> GameState:
        if state.period == "shoot_out":
            return replace(state.entering("finished"), kicking=state.kicking)
        if is_merciless(state):
            return state.entering("finished")
        return readied(state, "kick_off", opposite(self.side))
