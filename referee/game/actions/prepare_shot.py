"""The next attempt of a shoot-out. The teams change ends, so that one goal serves both."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.game.team import Player


@dataclass(frozen=True)
class PrepareShot(Change):
    type: Literal["prepare_shot"] = "prepare_shot"

    def is_legal(self, state: GameState) -> bool:
        return (
            state.period == "shoot_out"
            and state.stage in ("initial", "timeout", "finished")
            and not state.over
            and self._may_start(state)
        )

    def execute(self, state: GameState) -> GameState:
        kicking = state.kicking or "left"
        state = state.with_ends_changed() if state.stage == "finished" else state
        state = state.with_team(kicking, replace(state.team(kicking), shots=state.team(kicking).shots + 1))
        released = state.entering("set").with_teams(lambda team: team.with_serving(Player.released))
        return replace(released, kicking=kicking, clock=state.book.shoot_out.seconds, held=False)
