"""What all actions share."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Literal

from referee.game.differences import compared
from referee.game.record import confirmed, recorded
from referee.game.result import is_over
from referee.game.state import GameState
from referee.geometry.records import Call, CallKind, Point, Side

# link: a monitored controller. referee: the same, where it tells a person's decision at once and in full.
Author = Literal["operator", "rules", "log", "link", "referee"]
_REASONS = {
    "operator": "The operator's decision.",
    "rules": "Its time is up.",
    "log": "From the log.",
    "link": "From the controller.",
    "referee": "The referee's decision.",
}


@dataclass(frozen=True)
class Change:
    time: float
    _: KW_ONLY
    by: Author = "operator"
    position: Point | None = None  # of the ball

    def is_legal(self, state: GameState) -> bool:
        raise NotImplementedError

    def execute(self, state: GameState) -> GameState:
        raise NotImplementedError

    def entry(self, state: GameState) -> Call | None:
        """What it puts on record."""
        return None

    def apply(self, state: GameState) -> GameState:
        call = self.entry(state)
        if call is None:
            noted = state
        elif self.by in ("operator", "rules"):
            noted = recorded(state, call)
        else:
            noted = confirmed(state, call, "log" if self.by == "log" else "referee")
        after = self.execute(noted)
        if self.by == "referee":
            after = compared(state, after)
        if len(noted.calls) > len(state.calls) and after.cause is None and _has_stopped(state, after):
            after = replace(after, cause=len(state.calls))
        return replace(after, over=is_over(after))

    def _may_start(self, state: GameState) -> bool:
        """What a person has stopped, the rules do not start."""
        return not (state.held and self.by == "rules")

    def _call(self, kind: CallKind, side: Side | None, player: int | None = None) -> Call:
        place, reason = self.position or (0.0, 0.0), _REASONS[self.by]
        return Call(self.time, self.time, kind, side, None, place, "called", 1.0, reason, "", player)


def _has_stopped(before: GameState, after: GameState) -> bool:
    if before.stage != "playing":
        return False
    renewed = after.set_play is not None and (after.set_play, after.kicking, after.countdown) != (
        before.set_play,
        before.kicking,
        before.countdown,
    )
    return after.stage != "playing" or renewed
