"""Where we and the human referee differ."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import zip_longest

from referee.game.record import BALL_CALLS
from referee.game.state import Difference, GameState
from referee.geometry.records import Call

# Of the other decisions the picture tells nothing, so our silence on them is no opinion.
WATCHED = (
    *BALL_CALLS,
    "global_game_stuck",
    "local_game_stuck",
    "fallen_robot",
    "illegal_position",
    "leaving_field",
    "pushing",
    "ball_holding",
)


def compared(before: GameState, after: GameState) -> GameState:
    """`after` follows from a decision of the referee's, or from the lack of one."""
    return replace(after, differences=(*after.differences, *_differences(before, after)))


def _differences(before: GameState, after: GameState) -> Iterator[Difference]:
    for ours, theirs in zip_longest(before.calls, after.calls):
        if ours is None:
            if theirs.kind in WATCHED and after.book.policy(theirs.kind) != "off":
                yield Difference(theirs.time, None, theirs.words)
        elif ours.status == "called" and theirs.status == "rejected":
            yield Difference(ours.time, ours.words, None)
        elif ours.kind in BALL_CALLS and (ours.kind, ours.home) != (theirs.kind, theirs.home):
            yield Difference(ours.time, _opinion(ours), theirs.words)


def _opinion(call: Call) -> str:
    return f"Possible {call.words.lower()}" if call.status == "proposed" else call.words
