"""A team's timeout, in a stoppage, or the referee's, at any time."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Side, opposite


@dataclass(frozen=True)
class TakeTimeout(Change):
    side: Side | None = None  # none for the referee
    type: Literal["take_timeout"] = "take_timeout"

    def is_legal(self, state: GameState) -> bool:
        if self.side is None:
            return state.stage != "finished"
        stoppage = state.stage not in ("playing", "finished") and state.set_play in (None, "kick_off")
        return stoppage and state.team(self.side).timeouts > 0

    def execute(self, state: GameState) -> GameState:
        book, kicking = state.book, state.kicking
        seconds = book.timeout_seconds if self.side else book.referee_timeout_seconds
        if state.stage in ("initial", "timeout"):  # it adds to a break that is running
            seconds += max(state.countdown or 0, 0)
        if state.period == "shoot_out":
            if kicking and state.stage in ("set", "playing"):  # the shot is taken again
                state = state.with_team(
                    kicking, replace(state.team(kicking), shots=state.team(kicking).shots - 1)
                )
        elif self.side:
            kicking = opposite(self.side)
        elif state.stage == "playing" or state.set_play == "penalty_kick":
            kicking = None  # no kick-off is pending, so the ball will be dropped
        if self.side:
            team = state.team(self.side)
            state = state.with_team(self.side, replace(team, timeouts=team.timeouts - 1))
        return replace(
            state.entering("timeout", seconds).with_teams(lambda team: team.excused()),
            kicking=kicking,
            clock=state.clock if state.clock_at_ready is None else state.clock_at_ready,
            held=state.held or self.side is None,
        )
