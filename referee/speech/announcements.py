"""What is said when the game changes."""

from referee.game.record import BALL_CALLS
from referee.game.state import COUNTED, GameState
from referee.game.words import placing, situation, title
from referee.geometry.records import OUTS, SIDES, Call


def announcements(before: GameState, after: GameState) -> list[str]:
    lines = [line for old, new in _changes(before, after) if (line := _spoken(after, old, new))]
    if after.mode == "follow":  # the people who run it say the rest
        return lines
    if after.stopped and not before.stopped:
        lines.append("Stop play")
    if (before.stage, before.period) != (after.stage, after.period):
        lines.append(situation(after) if after.stage != "playing" else "Playing")
    elif before.stopped and not after.stopped:
        lines.append("Playing" if after.in_play else situation(after))
    if after.mode == "lead" and placing(after) not in (None, placing(before)) and after.stage == "set":
        lines.append(placing(after) or "")
    return lines + _returns(before, after)


def _changes(before: GameState, after: GameState) -> list[tuple[Call | None, Call | None]]:
    """Each call as it was and as it is. An undo takes one away."""
    earlier, pairs = list(before.calls), []
    for new in after.calls:
        old = next((call for call in earlier if (call.time, call.decided) == (new.time, new.decided)), None)
        if old:
            earlier.remove(old)
        pairs.append((old, new))
    return [*((old, None) for old in earlier), *pairs]


def _spoken(state: GameState, old: Call | None, new: Call | None) -> str | None:
    correction = "Correction. " if old and old.status != "proposed" else ""
    if new is None or new.status == "rejected":
        return (
            f"{correction}No {title(state, old.kind).lower()}" if old and old.status != "rejected" else None
        )
    if old and _gist(old) == _gist(new):
        return None
    if new.status == "lapsed":
        return new.words if new.kind in OUTS else "No decision" if new.kind in BALL_CALLS else None
    if new.kind == "kick_off" and new.status != "proposed":
        return None  # its word is "Playing"
    disallowed = "Not indirect. " if new.reason.startswith("Not indirect") else ""
    return (
        correction + disallowed + (f"Possible {new.words.lower()}" if new.status == "proposed" else new.words)
    )


def _gist(call: Call) -> tuple[object, ...]:
    return call.kind, call.home, call.player, call.status in COUNTED or call.status


def _returns(before: GameState, after: GameState) -> list[str]:
    if before.period != after.period or before.left.home != after.left.home:
        return []
    return [
        f"{after.name(side).capitalize()} {number} may return"
        for side in SIDES
        for number, (old, new) in enumerate(
            zip(before.team(side).players, after.team(side).players, strict=True), 1
        )
        if old.is_serving
        and new.penalty is None
        and old.timer is not None
        and len(before.calls) == len(after.calls)
    ]
