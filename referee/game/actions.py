"""Everything that can happen to a game, from the rules and the operator alike."""

from dataclasses import dataclass, replace
from typing import Literal

from referee.game.rules import words
from referee.game.state import GameState
from referee.geometry.records import Call, CallKind, Sides, opposite

Verdict = Literal["accept", "flip", "reject"]

# Over a goal line, the other last touch also means the other restart.
FLIPPED_KIND: dict[CallKind, CallKind] = {"corner_kick": "goal_kick", "goal_kick": "corner_kick"}


@dataclass(frozen=True, slots=True)
class NameTeams:
    time: float
    sides: Sides
    type: Literal["name_teams"] = "name_teams"

    def is_legal(self, state: GameState) -> bool:
        return self.sides not in (state.sides, Sides())

    def execute(self, state: GameState) -> GameState:
        return replace(state, sides=self.sides, calls=tuple(map(self._named, state.calls)))

    def _named(self, call: Call) -> Call:
        team = self.sides.team(call.side)
        if team is None or self.sides.side_of(call.team):
            return call
        return replace(call, team=team, words=words(call.kind, team, call.side))


@dataclass(frozen=True, slots=True)
class MakeCall:
    time: float
    call: Call
    type: Literal["make_call"] = "make_call"

    def is_legal(self, state: GameState) -> bool:
        return state.in_play  # in a stoppage it is people who move the ball

    def execute(self, state: GameState) -> GameState:
        return replace(state, calls=(*state.calls, self.call), stopped=state.mode == "lead")


@dataclass(frozen=True, slots=True)
class Review:
    """The operator's verdict on the call at `index`. To flip is to accept it for the other team."""

    time: float
    index: int
    verdict: Verdict
    type: Literal["review"] = "review"

    def is_legal(self, state: GameState) -> bool:
        if not 0 <= self.index < len(state.calls):
            return False
        status = state.calls[self.index].status
        return status == "proposed" if self.verdict == "accept" else status != "rejected"

    def execute(self, state: GameState) -> GameState:
        calls = list(state.calls)
        call = _flipped(calls[self.index], state) if self.verdict == "flip" else calls[self.index]
        calls[self.index] = replace(call, status="rejected" if self.verdict == "reject" else "accepted")
        return replace(state, calls=tuple(calls))


def _flipped(call: Call, state: GameState) -> Call:
    kind, side = FLIPPED_KIND.get(call.kind, call.kind), opposite(call.side)
    team = state.sides.team(opposite(state.present_side(call)))
    return replace(call, kind=kind, side=side, team=team, words=words(kind, team, side))


@dataclass(frozen=True, slots=True)
class Play:
    time: float
    type: Literal["play"] = "play"

    def is_legal(self, state: GameState) -> bool:
        return not state.in_play

    def execute(self, state: GameState) -> GameState:
        return replace(state, started=self.time if state.started is None else state.started, stopped=False)


@dataclass(frozen=True, slots=True)
class StopPlay:
    time: float
    type: Literal["stop_play"] = "stop_play"

    def is_legal(self, state: GameState) -> bool:
        return state.in_play

    def execute(self, state: GameState) -> GameState:
        return replace(state, stopped=True)


@dataclass(frozen=True, slots=True)
class Undo:
    """Takes back the last review that still stands. It never sets robots moving."""

    time: float
    type: Literal["undo"] = "undo"


Change = NameTeams | MakeCall | Review | Play | StopPlay
Action = Change | Undo
