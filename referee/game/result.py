"""Whether the match is decided, and for whom."""

from typing import get_args

from referee.game.state import COUNTED, GameState
from referee.geometry.records import SIDES, Miss, Side

_RANKS = ("goal", *get_args(Miss))


def shots(state: GameState, side: Side) -> list[int]:
    """The rank of each attempt in the shoot-out: 0 for a goal, and the worse the higher."""
    ranks = [_RANKS.index("other")] * state.team(side).shots
    for call in state.calls_for(side):
        if call.shot and call.shot <= len(ranks) and call.status in COUNTED:
            ranks[call.shot - 1] = _RANKS.index("goal" if call.kind == "goal" else call.miss or "other")
    return ranks


def leader(state: GameState) -> Side | None:
    """In a shoot-out, only a team that can no longer be caught."""
    if state.period != "shoot_out":
        return _ahead(state.score("left") - state.score("right"))
    regular = state.book.shoot_out.shots
    left, right = (shots(state, side) for side in SIDES)
    lead = left[:regular].count(0) - right[:regular].count(0)
    if abs(lead) > max(regular - len(right if lead > 0 else left), 0):
        return _ahead(lead)
    sudden_death = zip(left[regular:], right[regular:], strict=False)
    return next((_ahead(theirs - ours) for ours, theirs in sudden_death if ours != theirs), None)


def is_over(state: GameState) -> bool:
    if state.stage != "finished":
        return False
    book = state.book
    if state.period == "shoot_out":
        most = book.shoot_out.shots + book.shoot_out.sudden_death
        return leader(state) is not None or min(state.left.shots, state.right.shots) >= most
    if state.period in ("first_half", "first_extra_half"):
        return is_merciless(state)
    return leader(state) is not None or not book.needs_winner


def is_merciless(state: GameState) -> bool:
    return 0 < state.book.mercy_lead <= abs(state.score("left") - state.score("right"))


def _ahead(lead: int) -> Side | None:
    return "left" if lead > 0 else "right" if lead < 0 else None
