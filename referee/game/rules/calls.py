"""Making a call's record."""

from referee.game.watch import Watch
from referee.geometry.records import Call, CallKind, Point, Side


def seen(
    watch: Watch,
    kind: CallKind,
    side: Side | None,
    reason: str,
    sure: bool = True,
    time: float | None = None,
    position: Point | None = None,
) -> Call:
    """Left out, it happened now and at the ball. The record fills in the team's colour and the words."""
    place = position or watch.ball.position or (0.0, 0.0)
    when = watch.time if time is None else time
    if sure:
        return Call(when, watch.time, kind, side, None, place, "called", 0.95, reason, "")
    return Call(when, watch.time, kind, side, None, place, "proposed", 0.6, reason, "")
