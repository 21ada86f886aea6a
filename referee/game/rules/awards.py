"""What each way out of the field leads to. The SPL and the HSL agree on these."""

from typing import NamedTuple

from referee.game.rules.boundary import Exit
from referee.geometry.records import CallKind, Side, opposite


class Award(NamedTuple):
    kind: CallKind
    side: Side


def award(exit: Exit, toucher: Side | None) -> Award:
    """With no known toucher, the attackers are taken to have played it out, as they mostly have."""
    attackers = opposite(exit.end)
    if exit.in_goal:
        return Award("goal", attackers)
    receivers = opposite(toucher or attackers)
    if not exit.over_goal_line:
        return Award("kick_in", receivers)
    return Award("corner_kick" if receivers == attackers else "goal_kick", receivers)
