"""What is said when the game changes."""

from referee.game.record import BALL_CALLS
from referee.game.state import COUNTED, UNDER_WAY, GameState
from referee.game.words import placing, situation, team_words, title
from referee.geometry.records import OFFENCES, OUTS, SIDES, Call
from referee.speech.lines import FULL_TIME, HALF_TIME, ONE_WHISTLE, Line, Rank

SITUATION = "situation"


def announcements(before: GameState, after: GameState) -> list[Line]:
    lines = [
        Line(words, _rank(new or old))
        for old, new in _changes(before, after)
        if (words := _spoken(after, old, new))
    ]
    if after.mode == "follow":  # the people who run it say the rest, and have the whistle
        return lines
    lines += _situation(before, after)
    lines += [Line(words) for words in (*_returns(before, after), *forfeits(before, after))]
    if blasts := _whistle(before, after):
        lines[0] = lines[0]._replace(rank=Rank.WHISTLE, blasts=blasts)
    return lines


def advice(before: GameState, after: GameState) -> list[Line]:
    """Beside a human referee: only our own calls, as they are made."""
    return [
        Line(f"Advice: {'possible ' * (call.status == 'proposed')}{call.words.lower()}", _rank(call))
        for call in after.calls[len(before.calls) :]
        if call.status in ("called", "proposed") and call.kind not in ("kick_off", "ball_free", "half_end")
    ]


def _rank(call: Call | None) -> Rank:
    return Rank.PLAY if call and call.kind not in OFFENCES else Rank.CALL


def _whistle(before: GameState, after: GameState) -> tuple[float, ...]:
    """Robots act on a whistle, so a goal that is accepted later gets none."""
    if before.stage == "set" and after.in_play:
        return ONE_WHISTLE
    if before.stage not in UNDER_WAY or before.stage == after.stage:
        return ()
    if after.over or (after.stage == "finished" and after.period != "shoot_out"):
        return FULL_TIME if after.over else HALF_TIME
    is_goal = any(call.kind == "goal" and call.status in COUNTED for call in after.calls[len(before.calls) :])
    return ONE_WHISTLE if is_goal and after.book.goal_whistle else ()


def _situation(before: GameState, after: GameState) -> list[Line]:
    told = [("Stop play", Rank.PLAY)] if after.stopped and not before.stopped else []
    has_moved_on = (before.stage, before.period) != (after.stage, after.period)
    if has_moved_on or (before.stopped and not after.stopped):
        rank = Rank.PLAY if after.stage == "timeout" else Rank.STAGE  # with no stop flag, that is the stop
        if after.stage != "playing":
            told.append((situation(after), rank))
        elif after.in_play:
            told.append(("Playing", Rank.PLAY))
    if after.stage == "set" and (ball := placing(after)) and ball != placing(before):
        told.append((ball, Rank.STAGE))
    return [Line(words, rank, topic=SITUATION) for words, rank in told]


def forfeits(before: GameState, after: GameState) -> list[str]:
    return [
        f"Illegal communication {team_words(after, side)}. Its goals do not count"
        for side in SIDES
        if after.has_forfeited(side) and not before.has_forfeited(before.side_of(after.team(side).home))
    ]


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
