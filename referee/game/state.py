"""Where a game stands. Only actions change it."""

from dataclasses import dataclass, field
from typing import Literal

from referee.geometry.records import Call, Side, Sides

# follow: people run the game. practice: open play throughout. lead: robots wait for the operator.
Mode = Literal["follow", "practice", "lead"]
COUNTED = ("called", "accepted")


@dataclass(frozen=True, slots=True)
class GameState:
    mode: Mode = "follow"
    started: float | None = 0.0  # when play began; None while it is waited for
    stopped: bool = False
    sides: Sides = field(default_factory=Sides)
    calls: tuple[Call, ...] = ()

    @classmethod
    def opening(cls, mode: Mode) -> "GameState":
        return cls(mode, started=None if mode == "lead" else 0.0)

    @property
    def in_play(self) -> bool:
        return self.started is not None and not self.stopped

    def name(self, side: Side) -> str:
        """The team's colour, or its end of the field while that is unknown."""
        return self.sides.team(side) or side

    def present_side(self, call: Call) -> Side:
        """The end that a call's team defends now: a team takes its goals along when it changes ends."""
        return self.sides.side_of(call.team) or call.side

    def score(self, side: Side) -> int:
        return sum(goal.status in COUNTED for goal in self._goals(side))

    def unconfirmed(self, side: Side) -> int:
        return sum(goal.status == "proposed" for goal in self._goals(side))

    def _goals(self, side: Side) -> list[Call]:
        return [call for call in self.calls if call.kind == "goal" and self.present_side(call) == side]
