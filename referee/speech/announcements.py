"""What is said when the game changes."""

from itertools import zip_longest

from referee.game.state import GameState
from referee.geometry.records import Call


def announcements(before: GameState, after: GameState) -> list[str]:
    lines = []
    for old, new in zip_longest(before.calls, after.calls):
        if old is None or (old.kind, old.side, old.status) != (new.kind, new.side, new.status):
            lines.append(("Correction. " if old and old.status != "proposed" else "") + _spoken(new))
    if before.in_play != after.in_play:
        lines.append("Playing" if after.in_play else "Stop play")
    return lines


def _spoken(call: Call) -> str:
    if call.status == "rejected":
        return f"No {call.kind.replace('_', ' ')}"
    return f"Possible {call.words.lower()}" if call.status == "proposed" else call.words
