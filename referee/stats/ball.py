"""The ball at each tick: where it is, whether it is in play, and who has it."""

from collections.abc import Iterator

import numpy as np

from referee.game.record import BALL_CALLS
from referee.game.watch.touches import REACH, Stand, Touch, Touches
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.match.foreign import NONE, TIME
from referee.stats.robots import Robots, beyond_lines, is_reached, places_of
from referee.stats.timeline import TICK, Timeline, latest, runs

SLOW = 0.3  # metres a second
PACE_TICKS = 2  # on each side, over which the speed is taken
SHORT_GAP, LONG_GAP, SAME_PLACE = 1.05, 30.0, 0.3  # a ball that shows again where it was has lain there
HIDDEN, FARTHEST_HIDDEN = 0.4, 2.0  # seconds out of sight; metres that it may roll meanwhile
STRETCH, MARGIN = 200, 30  # ticks that are searched for touches at once, and seen on either side
DIVING_TICKS = 10  # by which the tracker may see a dive late
NEARBY = 2.5  # robot heights from the ball, beyond which the search for touches needs no robot
ON_THE_LINE = 0.1  # metres beyond what the rules allow, for a ball that people have placed


class Ball:
    """`times` and `sightings` are as seen. The other arrays have an entry for each tick.

    `holder` is the row in `Robots` that touches the ball, or stands nearest to it within reach while it is
    slow; else NONE.
    """

    def __init__(self, table: Array, people: Array, robots: Robots, timeline: Timeline, field: Field) -> None:
        self._robots, self._timeline, self._field = robots, timeline, field
        self._height = float(np.mean(field.robot_height))
        self.reach = REACH * self._height
        self.times, self.sightings = table[:, TIME], places_of(table)
        self.seen, self.place, self._guess = self._on_ticks()
        ticks, padded = np.arange(len(timeline)), np.pad(self.place, PACE_TICKS, "edge")
        self.speed = np.abs(padded[2 * PACE_TICKS :] - padded[: -2 * PACE_TICKS]) / (2 * PACE_TICKS * TICK)
        self._handled = is_reached(people, timeline, ticks, self.place)
        self.holder, self.touched = self._nearest(), np.zeros(len(timeline), bool)
        is_placed = (self.holder != NONE) & ~self._handled
        is_placed[1:] |= timeline.playing[1:] > timeline.playing[:-1]
        stops = ~timeline.playing
        for touch in self._touches():
            tick = int(timeline.tick(touch.time))
            if (row := self._toucher(touch, tick)) != NONE:
                self.holder[tick], self.touched[tick] = row, True
                is_placed[tick] |= not (touch.by_person or self._handled[tick])
            elif touch.by_person:
                stops[tick] = True
        for call in timeline.calls:
            if call.kind in BALL_CALLS:
                stops[timeline.tick(call.time)] = True
        is_placed &= ~(beyond_lines(field, self.place) > field.ball_diameter / 2 + ON_THE_LINE)
        # After a stoppage the ball is people's, until play is restarted or a robot gets to it on the field.
        self.live = latest(is_placed & ~stops) >= latest(stops)
        self.holder[~self.live] = NONE

    def carried_on(self, rows: Array) -> Array:
        """Each tick's row, or else the last before it since the ball came into play."""
        last = latest(rows != NONE)
        return np.where(last > latest(~self.live), rows[last], NONE)

    def _on_ticks(self) -> tuple[Array, Array, Array]:
        """Whether it is seen; its place, or NaN; and a guess at that, straight across every gap."""
        times, now = self.times, self._timeline.times
        if len(times) < 2:
            nowhere = np.full(len(now), np.nan, complex)
            return np.zeros(len(now), bool), nowhere, nowhere
        _, groups, counts = np.unique(self._timeline.tick(times), return_inverse=True, return_counts=True)
        at, x, y = (
            np.bincount(groups, v) / counts for v in (times, self.sightings.real, self.sightings.imag)
        )
        guess = np.interp(now, at, x + 1j * y)
        after = np.clip(np.searchsorted(times, now), 1, len(times) - 1)
        nearest = np.minimum(np.abs(times[after] - now), np.abs(times[after - 1] - now))
        seen = nearest <= max(TICK, np.median(np.diff(times)))
        longest = np.where(np.abs(np.diff(self.sightings)) < SAME_PLACE, LONG_GAP, SHORT_GAP)
        bridged = (np.diff(times) < longest)[after - 1] & (times[0] < now) & (now < times[-1])
        place = np.where(seen | bridged, guess, np.nan)
        for last in np.flatnonzero((np.diff(times) > HIDDEN) & (np.diff(times) < LONG_GAP)):
            self._fill(place, int(last))
        return seen, place, guess

    def _fill(self, place: Array, last: int) -> None:
        """A slow ball that goes out of sight, and comes back rolling, lay there until it was kicked."""
        times, sightings, now = self.times, self.sightings, self._timeline.times
        first, stop = np.searchsorted(times, (times[last] - HIDDEN, times[last + 1] + HIDDEN))
        if first == last or stop <= last + 2:
            return
        before = abs(sightings[last] - sightings[first]) / max(times[last] - times[first], 1e-3)
        after = (sightings[stop - 1] - sightings[last + 1]) / max(times[stop - 1] - times[last + 1], 1e-3)
        way = sightings[last + 1] - sightings[last]
        if before < 2 * SLOW < abs(after) and abs(way) < FARTHEST_HIDDEN:
            kicked = max(times[last + 1] - abs(way / after), times[last])
            gap = slice(*np.searchsorted(now, times[last : last + 2]))
            place[gap] = np.interp(now[gap], (kicked, times[last + 1]), sightings[last : last + 2])

    def _nearest(self) -> Array:
        robots, holder = self._robots, np.full(len(self.place), NONE)
        gaps = np.abs(robots.place - self.place[robots.tick])
        rows = np.flatnonzero((gaps < self.reach) & ~robots.fallen & (self.speed[robots.tick] < SLOW))
        rows = rows[np.lexsort((gaps[rows], robots.tick[rows]))]
        ticks, firsts = np.unique(robots.tick[rows], return_index=True)
        holder[ticks] = rows[firsts]
        return holder

    def _toucher(self, touch: Touch, tick: int) -> int:
        robots = self._robots
        rows = robots.at(tick - PACE_TICKS, tick + PACE_TICKS)
        rows = rows[robots.id[rows] == touch.robot]
        return int(rows[np.abs(robots.tick[rows] - tick).argmin()]) if len(rows) else NONE

    def _touches(self) -> Iterator[Touch]:
        """As the rules find them, a stretch at a time."""
        robots, now = self._robots, self._timeline.times
        is_near = np.abs(robots.place - self._guess[robots.tick]) < NEARBY * self._height
        shown = np.arange(len(robots.tick))  # a robot that is about to be seen lying has dived already
        for down, _ in runs(robots.fallen, robots.id):
            before = shown[max(down - DIVING_TICKS, 0) : down]
            before[(robots.id[before] == robots.id[down]) & ~robots.fallen[before]] = down
        for first in range(0, len(now), STRETCH):
            if not self._timeline.playing[first : first + STRETCH].any():
                continue
            ticks = range(max(first - MARGIN, 0), min(first + STRETCH + MARGIN, len(now)))
            touches, stands = Touches(self._field), {tick: list[Stand]() for tick in ticks}
            seen = slice(*np.searchsorted(self.times, (now[ticks[0]], now[ticks[-1]] + TICK)))
            for time, place in zip(self.times[seen].tolist(), self.sightings[seen].tolist(), strict=True):
                touches.see_ball(time, (place.real, place.imag), self._field.ball_diameter / 2)
            rows = robots.at(ticks[0], ticks[-1])
            rows = rows[is_near[rows]]
            columns = (
                robots.tick[rows],
                robots.id[rows],
                robots.place[shown[rows]],
                robots.fallen[shown[rows]],
            )
            for tick, track, place, fallen in zip(*(column.tolist() for column in columns), strict=True):
                stands[tick].append(Stand(track, (place.real, place.imag), self._height, fallen))
            for tick, near in stands.items():
                touches.see_robots(float(now[tick]), near, None, self._handled[tick])
            start, stop = now[first], now[first] + STRETCH * TICK
            yield from (touch for touch in touches.between(start, stop) if start <= touch.time < stop)
