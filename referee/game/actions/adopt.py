"""What a monitored controller says, taken as it stands. `Observe` takes its stage."""

from dataclasses import dataclass, field, replace
from typing import Literal

from referee.game.actions.base import Author, Change
from referee.game.state import GameState
from referee.game.team import Player
from referee.geometry.records import Call, CallKind, Side


@dataclass(frozen=True)
class _Adoption(Change):
    by: Author = field(default="link", kw_only=True)

    def is_legal(self, state: GameState) -> bool:
        return state.mode == "follow"


@dataclass(frozen=True)
class AdoptDecision(_Adoption):
    """It goes on record, and settles our own call on the same event."""

    kind: CallKind
    side: Side | None
    player: int | None = None
    type: Literal["adopt_decision"] = "adopt_decision"

    def entry(self, state: GameState) -> Call | None:
        return self._call(self.kind, self.side, self.player)

    def execute(self, state: GameState) -> GameState:
        return state


@dataclass(frozen=True)
class AdoptTimers(_Adoption):
    clock: float
    countdown: float | None
    clock_runs: bool | None = None  # where the controller's clock does not do as our rules say
    type: Literal["adopt_timers"] = "adopt_timers"

    def execute(self, state: GameState) -> GameState:
        return replace(state, clock=self.clock, countdown=self.countdown, clock_runs=self.clock_runs)


@dataclass(frozen=True)
class AdoptTeam(_Adoption):
    side: Side
    score: int
    keeper: int
    shots: int
    type: Literal["adopt_team"] = "adopt_team"

    def execute(self, state: GameState) -> GameState:
        team = replace(state.team(self.side), given_score=self.score, keeper=self.keeper, shots=self.shots)
        return state.with_team(self.side, team)


@dataclass(frozen=True)
class AdoptPlayer(_Adoption):
    side: Side
    number: int
    player: Player
    type: Literal["adopt_player"] = "adopt_player"

    def is_legal(self, state: GameState) -> bool:
        return super().is_legal(state) and state.team(self.side).player(self.number) is not None

    def execute(self, state: GameState) -> GameState:
        return state.with_team(self.side, state.team(self.side).with_player(self.number, self.player))
