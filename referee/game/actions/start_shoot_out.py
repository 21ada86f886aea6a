"""Penalty shots after a draw. The team that began on the left shoots first."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.actions.switch_half import new_period
from referee.game.result import leader
from referee.game.state import GameState
from referee.geometry.records import Side, opposite


@dataclass(frozen=True)
class StartShootOut(Change):
    goal: Side = "right"  # at which all shots are taken
    type: Literal["start_shoot_out"] = "start_shoot_out"

    def is_legal(self, state: GameState) -> bool:
        return (
            state.stage == "finished"
            and state.period in ("second_half", "second_extra_half")
            and leader(state) is None
        )

    def execute(self, state: GameState) -> GameState:
        state = new_period(state, "shoot_out", state.book.shoot_out.seconds)
        state = state.with_ends_changed() if state.team(self.goal).home else state
        return replace(state, kicking=opposite(self.goal), countdown=None)
