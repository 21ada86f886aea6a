"""Our calls beside those of the GameController's log."""

from typing import Literal, NamedTuple

from referee.game.actions import MakeCall
from referee.game.record import BALL_CALLS
from referee.game.words import worded
from referee.geometry.records import OFFENCES, Call
from referee.match.folder import Match
from referee.stats.timeline import changes

Result = Literal["agreed", "differed", "only ours", "only official"]
COMPARED = (*BALL_CALLS, *OFFENCES, "global_game_stuck")  # with a log, the rest is not sought in the picture


class Pairing(NamedTuple):
    time: float
    ours: str | None
    proposed: bool  # ours was only a proposal
    official: str | None
    lead: float | None  # seconds by which we decided before the controller's operator
    result: Result


def compare(match: Match) -> list[Pairing]:
    """In order of time, as far as both the video and the log reach. Empty without a log."""
    ours: dict[int, Call] = {}
    theirs: dict[int, tuple[float, Call]] = {}
    logged_until = -1.0
    for action, before, after in changes(match.log):
        if isinstance(action, MakeCall):
            ours[len(before.calls)] = after.calls[-1]
        elif action.by == "log":
            logged_until = action.time
            if action.entry(before):  # it adds a call, or settles one of ours
                settled = (at for at, call in enumerate(before.calls) if call is not after.calls[at])
                at = next(settled, len(before.calls))
                theirs[at] = action.time, after.calls[at]
    pairings = []
    for at in ours.keys() | theirs.keys():
        own, (clicked, official) = ours.get(at), theirs.get(at, (0.0, None))
        call, result = own or theirs[at][1], _result(own, official)
        if call.kind in COMPARED and 0 <= call.time <= logged_until:
            said, given = (worded(match.state, each).words if each else None for each in (own, official))
            lead = round(clicked - own.decided, 1) if own and official else None
            pairings.append(Pairing(call.time, said, call.status == "proposed", given, lead, result))
    return sorted(pairings, key=lambda pairing: pairing.time)


def _result(own: Call | None, official: Call | None) -> Result:
    if own is None or official is None:
        return "only ours" if own else "only official"
    # The controllers have one penalty for a robot that is fallen or inactive.
    kind = "fallen_robot" if own.kind == "inactive_robot" else own.kind
    return "agreed" if (kind, own.home) == (official.kind, official.home) else "differed"
