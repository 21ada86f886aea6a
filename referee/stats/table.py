"""Every statistic by team, player and half, with how much of it was seen."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from referee.geometry.records import JERSEYS, Array
from referee.stats.measure import NO_TICK, Measure, Samples
from referee.stats.measures import MEASURES
from referee.stats.play import Play
from referee.stats.timeline import AWAY, HOME, NEITHER, PERIODS, UNKNOWN

WHOLE, ALL = len(PERIODS), 0  # where the whole match and the whole team stand, among periods and players
USUALLY = 0.95  # a team is as large as the number of its robots that are seen at its best moments
_SHAPE = (WHOLE + 1, NEITHER + 1, JERSEYS + 1)


class Row(NamedTuple):
    statistic: str
    team: str  # empty for the match as a whole
    player: int | None
    half: str | None  # None for the whole match
    value: float
    unit: str
    ball_seen: float  # percent of the time in play
    robots_seen: float  # likewise, for this robot or the robots of this team


def tabulate(play: Play) -> list[Row]:
    """The whole match comes first, and in it each team before its players."""
    timeline, robots = play.timeline, play.robots
    playing = np.bincount(timeline.period[timeline.playing], minlength=WHOLE)
    periods = [WHOLE, *np.flatnonzero(playing)]
    ball_seen, robots_seen = _ball_seen(play), _robots_seen(play)
    present = _sums(play, Samples.of_robots(play, np.arange(len(robots.tick))))[WHOLE] > 0
    return [
        Row(
            measure.name,
            timeline.teams[team],
            player or None,
            None if period == WHOLE else PERIODS[period],
            round(value, 2),
            measure.unit,
            round(float(ball_seen[period]), 1),
            round(float(robots_seen[period, team, player]), 1),
        )
        for measure in MEASURES
        for period, team, player, value in _cells(play, measure, periods, present)
    ]


def _cells(
    play: Play, measure: Measure, periods: list[int], present: Array
) -> Iterator[tuple[int, int, int, float]]:
    samples = measure.samples(play)
    values, counts = _sums(play, samples), _sums(play, samples._replace(value=np.ones(len(samples.tick))))
    if measure.combined == "mean":
        values = _ratio(values, counts)
    elif measure.combined == "share":
        counts[:, UNKNOWN] = 0
        values = 100 * _ratio(values, values[:, (HOME, AWAY), ALL].sum(axis=1)[:, None, None])
    is_given = counts > 0
    if measure.combined != "mean" and not measure.is_rare:
        is_given[:, (NEITHER,) if measure.of == "match" else (HOME, AWAY), ALL] = True
        is_given[:, :UNKNOWN] |= present[:UNKNOWN] & (measure.of == "players")
    if measure.combined == "share":
        is_given[~counts.any(axis=(1, 2))] = False
    is_given[:, UNKNOWN if measure.of == "players" else 0 :, ALL + 1 :] = False
    for period in periods:
        for team, player in sorted(np.argwhere(is_given[period]).tolist(), key=lambda cell: cell[1] > ALL):
            yield period, team, player, float(values[period, team, player])


def _sums(play: Play, samples: Samples) -> Array:
    """By period, team and player."""
    periods = np.where(samples.tick == NO_TICK, WHOLE, play.timeline.period[samples.tick])
    cells = np.ravel_multi_index((periods, samples.team, samples.player), _SHAPE, "clip")
    sums = np.bincount(cells, samples.value, np.prod(_SHAPE)).reshape(_SHAPE).astype(float)
    sums[..., ALL] = sums.sum(axis=2)
    sums[WHOLE] = sums.sum(axis=0)
    return sums


def _ratio(part: Array, whole: Array) -> Array:
    return part / np.where(whole > 0, whole, np.inf)


def _ticks(play: Play, flags: Array) -> Array:
    """How many are set in each period."""
    return _sums(play, Samples.of(np.flatnonzero(flags), NEITHER))[:, NEITHER, ALL]


def _ball_seen(play: Play) -> Array:
    return 100 * _ratio(
        _ticks(play, play.timeline.playing & play.ball.seen), _ticks(play, play.timeline.playing)
    )


def _robots_seen(play: Play) -> Array:
    robots, playing = play.robots, play.timeline.playing
    seen = _sums(play, Samples.of_robots(play, np.flatnonzero(robots.playing)))
    wanted, ticks = np.ones(_SHAPE[1:]), np.flatnonzero(playing)
    for team in (HOME, AWAY) if len(ticks) else ():
        counts = np.bincount(robots.tick[robots.team == team], minlength=len(playing))[ticks]
        wanted[team, ALL] = size = max(np.quantile(counts, USUALLY, method="higher"), 1)
        seen[:, team, ALL] = _sums(play, Samples.of(ticks, team, value=np.minimum(counts, size)))[
            :, team, ALL
        ]
    seen[:, UNKNOWN:, ALL] = seen[:, :UNKNOWN, ALL].sum(axis=1, keepdims=True)
    wanted[UNKNOWN:, ALL] = wanted[:UNKNOWN, ALL].sum()
    return np.minimum(100 * _ratio(seen, _ticks(play, playing)[:, None, None] * wanted), 100)
