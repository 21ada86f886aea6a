"""The game's state on an even grid of times, whatever the frame rate."""

from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from referee.game.actions import Change
from referee.game.log import GameLog
from referee.game.record import SAME_EVENT_SECONDS
from referee.game.state import COUNTED, GameState, Period
from referee.geometry.records import Array, Call

TICK = 0.1  # seconds
PLAIN_TICKS = 20  # of walking, which no late stop explains
FIRST_LOOK_TICKS = 50  # in which a follower finds out that its video began in a stoppage
PERIODS: tuple[Period, ...] = get_args(Period)
HOME, AWAY, UNKNOWN, NEITHER = range(4)  # the home team is the one that began on the left

History = Sequence[tuple[float, GameState]]


def changes(log: GameLog) -> Iterator[tuple[Change, GameState, GameState]]:
    """Each action that stands, with the states before and after it."""
    state = GameState.opening(log.state.book, log.state.mode)
    for action in list(log.standing.values()):
        before, state = state, action.apply(state.at(action.time))
        yield action, before, state


def history_of(log: GameLog) -> History:
    opening = GameState.opening(log.state.book, log.state.mode)
    return [(-np.inf, opening), *((action.time, after) for action, _, after in changes(log))]


def team_of(call: Call) -> int:
    return NEITHER if call.home is None else HOME if call.home else AWAY


class Timeline:
    """Each array has an entry for each tick."""

    def __init__(self, history: History, start: float, stop: float) -> None:
        self.state = last = history[-1][1]
        self.times = start + TICK * np.arange(round((stop - start) / TICK) + 1)
        self.teams = last.name(last.side_of(True)), last.name(last.side_of(False)), "unknown", ""
        # A log may begin before its video.
        self.calls = [call for call in last.calls if call.status != "rejected" and call.decided >= start]
        since = np.maximum.accumulate([time for time, _ in history])
        current = np.maximum(np.searchsorted(since, self.times, "right") - 1, 0)
        states = [state for _, state in history]
        self.playing = np.array([state.in_play for state in states])[current]
        self.period = np.array([PERIODS.index(state.period) for state in states])[current]
        self._home_is_left = np.array([state.left.home for state in states])[current]
        self._stopped = np.array([state.stopped and state.stage == "playing" for state in states])[current]
        if last.mode == "follow":
            self._reopen(np.array([state.stage == "ready" for state in states])[current])
            self._drop_first_guess()
        for call in self.calls:  # the state changed only when the referee knew, or the operator had clicked
            first, known, clicked = 1 + self.tick(
                (call.time, call.decided, call.decided + SAME_EVENT_SECONDS)
            )
            if call.kind == "kick_off":
                self.playing[first:known] = True
            elif call.kind in ("goal", "half_end") and not (until := self.playing[first:clicked]).all():
                until[: until.argmin()] = False

    def __len__(self) -> int:
        return len(self.times)

    def tick(self, time: ArrayLike) -> Array:
        return np.clip(np.rint(np.subtract(time, self.times[0]) / TICK), 0, len(self) - 1).astype(int)

    def forward(self, tick: ArrayLike, team: ArrayLike) -> Array:
        """The sign of x in the half that a team attacks."""
        return np.where(self._home_is_left[np.asarray(tick)] == np.equal(team, HOME), 1, -1)

    def _reopen(self, is_ready: Array) -> None:
        """If play goes on after a doubtful goal with no kick-off being set up, it never stopped."""
        doubts = [call for call in self.state.calls if call.kind == "goal" and call.status not in COUNTED]
        ticks = self.tick([call.decided + TICK for call in doubts])
        for start, stop in runs(is_ready):
            if stop < len(self) and self.playing[stop] and ((start <= ticks) & (ticks < stop)).any():
                self.playing[start:stop] = True

    def _drop_first_guess(self) -> None:
        """A follower takes play to be going on until it has seen otherwise."""
        stop = int(self.playing[:FIRST_LOOK_TICKS].argmin())
        has_cause = self._stopped[stop] or any(call.decided <= self.times[stop] for call in self.calls)
        if self.times[0] < TICK and not has_cause:
            self.playing[:stop] = False

    def overrule_stops(self, walking: Array) -> None:
        """Where a stop was only read from the picture: robots that obey one do not walk."""
        for start, stop in runs(walking):
            self.playing[start:stop] |= self._stopped[start:stop] & (stop - start >= PLAIN_TICKS)

    def settle_ends(self) -> None:
        """A log's left may be the camera's right, which is seen only later in each half."""
        for period in np.unique(self.period[self.playing]):
            during = self.period == period
            self._home_is_left[during] = self._home_is_left[during & self.playing][-1]


def runs(flags: Array, pieces: Array | None = None) -> Array:
    """Rows of start and stop of each stretch of True. None reaches from one piece into the next."""
    goes_on = np.zeros(len(flags) + 1, bool)
    goes_on[1:-1] = flags[1:] & flags[:-1] & (True if pieces is None else pieces[1:] == pieces[:-1])
    return np.column_stack([np.flatnonzero(flags & ~goes_on[:-1]), np.flatnonzero(flags & ~goes_on[1:]) + 1])


def latest(flags: Array) -> Array:
    """For each entry, the index of the last True up to it, or -1."""
    return np.maximum.accumulate(np.where(flags, np.arange(len(flags)), -1))
