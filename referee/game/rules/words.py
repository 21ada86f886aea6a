"""What the referee says."""

from referee.geometry.records import CallKind, Colour, Side

_NAMES = {"goal": "Goal", "kick_in": "Kick-in", "corner_kick": "Corner kick", "goal_kick": "Goal kick"}


def words(kind: CallKind, team: Colour | None, side: Side) -> str:
    """The rule book's words. A team whose colour is not known is named by the end that it defends."""
    return f"{_NAMES[kind]} {team or f'{side} team'}"
