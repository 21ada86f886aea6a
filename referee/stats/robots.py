"""Every robot's place at each tick."""

from functools import cached_property

import numpy as np
from scipy.ndimage import median_filter

from referee.game.watch.people import REACH
from referee.geometry.field import Field
from referee.geometry.records import COLOURS, Array
from referee.match.foreign import FALLEN, ID, NONE, PLAYER, TEAM, TIME, X, Y
from referee.stats.timeline import AWAY, HOME, TICK, UNKNOWN, Timeline, latest

LONGEST_GAP = 2.05  # seconds unseen, over which a track is taken to have gone straight
JUMP, TOP_SPEED = 0.35, 3.0  # metres, and metres a second: more is a hand, or another robot's track
SUDDEN = 0.15  # metres
WALKING, PACE_TICKS = 0.15, 5  # metres a second; on each side of a speed
ON_THE_LINE = 0.25  # metres outside the lines within which a robot still takes part


def places_of(table: Array) -> Array:
    """As complex numbers."""
    return table[:, X] + 1j * table[:, Y]


def beyond_lines(field: Field, places: Array) -> Array:
    return np.maximum(np.abs(places.real) - field.half_length, np.abs(places.imag) - field.half_width)


class Robots:
    """Each array has a row for each track and tick, track by track. A `piece` is an unbroken stretch."""

    def __init__(self, table: Array, people: Array, timeline: Timeline, field: Field) -> None:
        # What never comes onto the field is a spare robot, or a bag behind a goal.
        players = table[beyond_lines(field, places_of(table)) < ON_THE_LINE, ID]
        table = table[np.isin(table[:, ID], np.unique(players))]
        table = table[np.argsort(table[:, ID], kind="stable")]
        self.piece, self.tick, self.place, sources = _on_ticks(table, timeline)
        rows, teams = table[sources], {timeline.teams[team]: team for team in (HOME, AWAY)}
        by_colour = np.array([*(teams.get(colour, UNKNOWN) for colour in COLOURS), UNKNOWN])
        self.id, self.fallen = rows[:, ID].astype(int), rows[:, FALLEN] > 0
        self.team = by_colour[rows[:, TEAM].astype(int)]
        self.player = self._numbers(rows[:, PLAYER].astype(int), timeline)
        self._timeline = timeline
        self.on_field = beyond_lines(field, self.place) < ON_THE_LINE
        self.handled = is_reached(people, timeline, self.tick, self.place)

    @cached_property
    def playing(self) -> Array:
        return self._timeline.playing[self.tick]

    @cached_property
    def pace(self) -> Array:
        """At each tick, the speed of the second fastest: one alone may be a false start, or carried."""
        reach, pace = 2 * PACE_TICKS, np.zeros(len(self._timeline))
        rows = np.flatnonzero((self.piece[reach:] == self.piece[:-reach]) & ~self.handled[reach:])
        ticks, ways = self.tick[rows + PACE_TICKS], np.abs(self.place[rows + reach] - self.place[rows])
        order = np.lexsort((-ways, ticks))
        seen, firsts, counts = np.unique(ticks[order], return_index=True, return_counts=True)
        pace[seen] = ways[order][firsts + (counts > 1)] / (reach * TICK)
        return pace

    def at(self, tick: int, last: int | None = None) -> Array:
        """The rows of one tick, or of all up to `last`."""
        order, ticks = self._in_time
        return order[
            np.searchsorted(ticks, tick) : np.searchsorted(ticks, tick if last is None else last, "right")
        ]

    @cached_property
    def _in_time(self) -> tuple[Array, Array]:
        order = np.argsort(self.tick, kind="stable")
        return order, self.tick[order]

    def _numbers(self, given: Array, timeline: Timeline) -> Array:
        """A number also holds before it was learnt, as far back as its track had that team. 0 is unknown."""
        if not len(given):
            return given
        following = len(given) - 1 - latest(given[::-1] != NONE)[::-1]
        following = np.minimum(following, len(given) - 1)
        is_same = (self.id[following] == self.id) & (self.team[following] == self.team)
        numbers = np.where(is_same, np.maximum(given[following], 0), 0)
        for track, number in timeline.state.numbers.items():  # the operator's word stands
            numbers[np.searchsorted(self.id, track) : np.searchsorted(self.id, track, "right")] = number
        return numbers


def _on_ticks(table: Array, timeline: Timeline) -> tuple[Array, Array, Array, Array]:
    """For each track and tick: its piece, the tick, its place, and the last row of `table` on it."""
    times, places = table[:, TIME], places_of(table)
    seconds = np.diff(times, prepend=-np.inf)
    is_new = (np.diff(table[:, ID], prepend=-np.inf) != 0) | (seconds > LONGEST_GAP)
    pieces = np.cumsum(is_new | _jumps(seconds, np.abs(np.diff(places, prepend=0))))
    # The pieces are laid end to end on one axis, so that all are averaged and interpolated at once.
    span = len(timeline) + 2
    seen, firsts, groups, counts = np.unique(
        pieces * span + timeline.tick(times), return_index=True, return_inverse=True, return_counts=True
    )
    exact = pieces * span + (times - timeline.times[0]) / TICK
    at, x, y = (np.bincount(groups, values) / counts for values in (exact, places.real, places.imag))
    is_first, is_last = np.diff(seen // span, prepend=-1) != 0, np.diff(seen // span, append=-1) != 0
    lengths = np.where(is_last, 1, np.diff(seen, append=0))
    source = np.repeat(np.arange(len(seen)), lengths)
    keys = seen[source] + np.arange(len(source)) - (np.cumsum(lengths) - lengths)[source]
    even = np.interp(keys, np.where(is_first | is_last, seen, at), x + 1j * y) if len(keys) else places
    return keys // span, keys % span, even, firsts[source]


def _jumps(seconds: Array, metres: Array) -> Array:
    """Steps that no leg makes, or that stand alone among small ones, as when neighbours swap tracks."""
    is_sudden = (metres > SUDDEN + 3 * median_filter(metres, 5)) & (seconds < 2.5 * TICK)
    return is_sudden | (metres > JUMP + TOP_SPEED * np.minimum(seconds, 0.5))


def is_reached(people: Array, timeline: Timeline, ticks: Array, places: Array) -> Array:
    """Whether a person is at each place at its tick."""
    reached, seen = np.zeros(len(ticks), bool), timeline.tick(people[:, TIME])
    first, stop = np.searchsorted(seen, ticks), np.searchsorted(seen, ticks, "right")
    stands, rows = places_of(people), np.flatnonzero(first < stop)
    while len(rows):
        reached[rows] |= np.abs(stands[first[rows]] - places[rows]) < REACH
        first[rows] += 1
        rows = rows[first[rows] < stop[rows]]
    return reached
