"""The deliberate delays, by which the leagues make robots listen for the whistle and watch the referee."""

from dataclasses import replace

from referee.game.state import GameState
from referee.geometry.records import SIDES


class Delays:
    def __init__(self) -> None:
        self._before: GameState | None = None  # the event that is being hidden
        self._until = 0.0

    def update(self, before: GameState, after: GameState) -> None:
        if seconds := _delay(before, after):
            self._before, self._until = before, after.time + seconds
        elif _is_news(before, after):
            self._before = None

    def told(self, state: GameState, time: float) -> GameState:
        """What robots are to believe. They hear of penalties at once."""
        state, before = state.at(time), self._before
        if before and time < self._until:
            left, right = (state.team(state.side_of(before.team(side).home)) for side in SIDES)
            state = replace(before.at(time), left=left, right=right)
        hides = state.book.hides_kicking_team and state.set_play not in (None, "kick_off")
        return replace(state, kicking=None) if hides else state


def _delay(before: GameState, after: GameState) -> float:
    book, change = after.book, (before.stage, after.stage)
    if before.stopped or after.stopped:
        return 0
    if change == ("playing", "ready") and _goals(after) > _goals(before):
        return book.goal_delay_seconds
    delays = {("set", "playing"): book.playing_delay_seconds, ("standby", "ready"): book.ready_delay_seconds}
    return delays.get(change, 0)


def _is_news(before: GameState, after: GameState) -> bool:
    """Whatever cannot happen in the old state ends the delay, but for "ball free"."""
    is_award = after.set_play and (after.set_play, after.kicking) != (before.set_play, before.kicking)
    was, now = ((each.stage, each.stopped, each.held, _goals(each)) for each in (before, after))
    return bool(is_award) or was != now


def _goals(state: GameState) -> int:
    return sum(map(state.score, SIDES))
