"""Falls. They go by place as well as by track, because a track often breaks when its robot goes down."""

from dataclasses import dataclass

import numpy as np

from referee.geometry.records import Array
from referee.stats.robots import Robots
from referee.stats.timeline import UNKNOWN, runs

SETTLED = 10  # ticks that a posture must last; a stumble or a failed attempt to get up is shorter
LOST = 50  # ticks for which a robot that is not seen is taken to be still there
SAME_PLACE = 0.6  # metres


@dataclass
class Fall:
    """`first` and `last` are rows in `Robots`."""

    first: int
    last: int
    lay: int = 0  # ticks for which it was seen down
    got_up: bool = False  # by itself


def find_falls(robots: Robots) -> list[Fall]:
    """In order of time. A robot that is first seen lying has not been seen to fall."""
    falls: list[Fall] = []
    recent: list[Fall] = []
    for start, stop in sorted(
        runs(robots.fallen, robots.piece).tolist(), key=lambda run: robots.tick[run[0]]
    ):
        recent = [fall for fall in recent if robots.tick[start] - robots.tick[fall.last] <= LOST]
        fall = next((fall for fall in reversed(recent) if _goes_on(robots, fall, start)), None)
        if fall is None:
            falls.append(fall := Fall(start, start))
            recent.append(fall)
        after = slice(stop, stop + SETTLED)
        stands = (robots.id[after] == robots.id[start]) & ~robots.fallen[after]
        fall.last, fall.lay = stop - 1, fall.lay + stop - start
        fall.got_up = int(stands.sum()) == SETTLED and not robots.handled[stop - 1 : stop + SETTLED].any()
    return [fall for fall in falls if fall.lay >= SETTLED and _was_standing(robots, fall.first)]


def _goes_on(robots: Robots, fall: Fall, row: int) -> bool:
    unseen = robots.tick[row] - robots.tick[fall.last]
    if unseen < 0 or not _is_alike(robots, np.array([fall.last]), row)[0]:
        return False
    return unseen <= SETTLED or not fall.got_up


def _was_standing(robots: Robots, row: int) -> bool:
    rows = robots.at(robots.tick[row] - LOST, robots.tick[row] - 1)
    return bool((_is_alike(robots, rows, row) & ~robots.fallen[rows]).any())


def _is_alike(robots: Robots, rows: Array, row: int) -> Array:
    teams, team = robots.team[rows], robots.team[row]
    same_team = (teams == team) | (teams == UNKNOWN) | (team == UNKNOWN)
    return same_team & (np.abs(robots.place[rows] - robots.place[row]) < SAME_PLACE)
