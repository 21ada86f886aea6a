"""Putting a call on record."""

from dataclasses import replace

from referee.game.state import GameState
from referee.game.words import worded
from referee.geometry.records import OUTS, Call

SAME_EVENT_SECONDS = 15.0  # by which an official controller's operator may trail what we saw
BALL_CALLS = ("goal", *OUTS)
_ALIKE = (BALL_CALLS, ("fallen_robot", "inactive_robot"))


def recorded(state: GameState, call: Call) -> GameState:
    return state.with_call(len(state.calls), _completed(state, call))


def confirmed(state: GameState, official: Call, source: str) -> GameState:
    """An official decision settles our own call on the same event. If we made none, it is added."""
    official = _completed(state, replace(official, status="accepted"))
    kinds = next((family for family in _ALIKE if official.kind in family), (official.kind,))
    for index, own in reversed(list(enumerate(state.calls))):
        if official.time - own.decided > SAME_EVENT_SECONDS:
            break
        same_robot = own.home == official.home and own.player in (None, official.player)
        if own.kind in kinds and own.status in ("called", "proposed") and (kinds is BALL_CALLS or same_robot):
            agree = (own.kind, own.home) == (official.kind, official.home)
            reason = f"{own.reason} The {source} {'agrees' if agree else 'decides otherwise'}."
            seen = replace(official, time=own.time, decided=own.decided, position=own.position)
            return state.with_call(index, worded(state, replace(seen, reason=reason, track=own.track)))
    return state.with_call(len(state.calls), official)


def _completed(state: GameState, call: Call) -> Call:
    team = call.side and state.team(call.side)
    is_shot = state.period == "shoot_out" and call.kind in ("goal", "missed_shot")
    shot = team.shots if team and is_shot else None
    return worded(state, replace(call, home=team.home if team else None, shot=shot))
