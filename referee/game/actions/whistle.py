"""The whistle that starts play."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.actions.base import Change
from referee.game.state import GameState
from referee.geometry.records import Call


@dataclass(frozen=True)
class Whistle(Change):
    type: Literal["whistle"] = "whistle"

    def is_legal(self, state: GameState) -> bool:
        return state.stage == "set" and not state.stopped

    def entry(self, state: GameState) -> Call | None:
        return (
            self._call("kick_off", state.kicking) if state.set_play == "kick_off" and state.kicking else None
        )

    def execute(self, state: GameState) -> GameState:
        playing = replace(state.entering("playing"), whistled=True)
        if state.kicking and not state.whistled:
            playing = replace(playing, opener=state.team(state.kicking).home)
        if state.kicking is None:  # a dropped ball is free at once
            return playing
        seconds = state.book.set_plays[state.set_play].seconds if state.set_play else None
        return replace(playing, set_play=state.set_play, kicking=state.kicking, countdown=seconds)
