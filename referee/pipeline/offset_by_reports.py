"""A log's offset, as the one at which the robots are where they say that they are."""

import numpy as np

from referee.game.controller.script import Script
from referee.geometry.records import Array
from referee.pipeline.offset_by_signs import APART, Offset
from referee.stats.play import Play
from referee.stats.timeline import TICK

MOMENTS = 40  # of the video, against which every report is tried
NEAR, WALKED = 0.3, 0.3  # metres: by which a report is usually off; that a robot must go round its report
LEAD = 1.25  # times the fit of any other offset
SLIDING = 20  # ticks on each side of the rough offset


def by_reports(script: Script, play: Play, fewest: int) -> Offset | None:
    """Nobody knows yet which goal a team attacks, so a report may fit either way round."""
    times = np.array([report.time for report in script.reports])
    places = np.array([complex(*report.position) for report in script.reports])
    rough = _rough(play, times, places)
    if rough is None:
        return None
    robots, timeline, misses = play.robots, play.timeline, []
    slides = np.arange(-SLIDING, SLIDING + 1)
    is_filmed = (timeline.times[0] <= times - rough) & (times - rough <= timeline.times[-1])
    for time, place in zip(times[is_filmed] - rough, places[is_filmed], strict=True):
        if not len(rows := robots.at(tick := int(timeline.tick(time)))):
            continue
        gaps = _gaps(robots.place[rows], place)
        row = rows[gaps.argmin()]
        around = np.clip(row + slides, 0, len(robots.place) - 1)
        path = robots.place[around]
        is_whole = (robots.tick[around] == tick + slides).all() and robots.piece[around[0]] == robots.piece[
            around[-1]
        ]
        if is_whole and gaps.min() < 3 * NEAR and abs(path[-1] - path[0]) > WALKED:
            then = np.interp(slides + (time - timeline.times[tick]) / TICK, slides, path)
            misses.append(
                np.log1p((_gaps(then, place) / NEAR) ** 2)
            )  # a lost robot must not outvote the rest
    if len(misses) < fewest:
        return None
    cost = np.mean(misses, axis=0)
    if not 0 < (least := int(cost.argmin())) < len(cost) - 1:
        return None
    before, at, after = cost[least - 1 : least + 2]
    slide = slides[least] + (before - after) / (2 * (before - 2 * at + after))
    return Offset(
        float(rough - slide * TICK),
        f"by the robots' own reports ({len(misses)})",
        True,
    )


def _gaps(seen: Array, said: Array | complex) -> Array:
    return np.minimum(np.abs(seen - said), np.abs(seen + said))


def _rough(play: Play, times: Array, places: Array) -> float | None:
    """To the second."""
    now, robots = play.timeline.times, play.robots
    lowest = times.min() - now[-1]
    fits, counts = np.zeros((2, int(times.max() - now[0] - lowest) + 2))
    for tick in np.linspace(0, len(now) - 1, MOMENTS, dtype=int):
        if len(rows := robots.at(tick)):
            seconds = np.rint(times - now[tick] - lowest).astype(int)
            fit = np.exp(-((_gaps(robots.place[rows, None], places).min(axis=0) / NEAR) ** 2) / 2)
            fits += np.bincount(seconds, fit, len(fits))
            counts += np.bincount(seconds, minlength=len(fits))
    fits /= np.maximum(counts, max(counts.max() / 2, 1))
    others = np.abs(np.arange(len(fits)) - fits.argmax()) > APART
    return float(lowest + fits.argmax()) if fits.max() > LEAD * fits[others].max(initial=0) else None
