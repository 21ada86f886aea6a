"""The teams change ends for a second half."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState, Period
from referee.game.team import Player


@dataclass(frozen=True)
class SwitchHalf(Change):
    type: Literal["switch_half"] = "switch_half"

    def is_legal(self, state: GameState) -> bool:
        return (
            state.stage == "finished"
            and state.period in ("first_half", "first_extra_half")
            and not state.over
        )

    def execute(self, state: GameState) -> GameState:
        if state.period == "first_half":
            return new_period(state, "second_half", state.book.half_seconds)
        return new_period(state, "second_extra_half", state.book.extra_half_seconds)


def new_period(state: GameState, period: Period, seconds: float) -> GameState:
    """The team that did not kick off last time does so now."""
    changed = state.entering("initial", state.countdown).with_ends_changed()
    kicking = changed.side_of(state.opener is False)
    released = changed.with_teams(lambda team: team.with_serving(Player.released))
    return replace(
        released, period=period, clock=seconds, whistled=False, kicking=kicking, opener=state.opener is False
    )
