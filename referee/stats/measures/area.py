"""Where the robots stand."""

import numpy as np

from referee.geometry.records import Array
from referee.stats.measure import Samples, measure
from referee.stats.play import Play
from referee.stats.timeline import UNKNOWN

CELLS, EVERY = (24, 16), 10  # along and across the field; ticks


@measure("%", "share")
def controlled_area(play: Play) -> Samples:
    """The share of the field that is nearer to one of the team's upright robots than to any opponent."""
    robots, field = play.robots, play.field
    x, y = ((np.arange(count) + 0.5) / count * 2 - 1 for count in CELLS)
    cells = np.add.outer(field.half_length * x, 1j * field.half_width * y).ravel()
    counts, is_counted = np.zeros(len(robots.tick)), _taking_part(play) & ~robots.fallen
    for tick in range(0, len(play.timeline), EVERY):
        rows = robots.at(tick)
        if len(rows := rows[is_counted[rows]]):
            nearest = np.abs(robots.place[rows, None] - cells).argmin(axis=0)
            counts[rows] = np.bincount(nearest, minlength=len(rows))
    return Samples.of_robots(play, np.flatnonzero(counts), counts[counts > 0])


@measure("m", "mean")
def distance_from_goal(play: Play) -> Samples:
    """The mean distance of the robots on the field from the middle of their own goal."""
    robots, rows = play.robots, np.flatnonzero(_taking_part(play))
    goals = -play.field.half_length * play.timeline.forward(robots.tick[rows], robots.team[rows])
    return Samples.of_robots(play, rows, np.abs(robots.place[rows] - goals))


def _taking_part(play: Play) -> Array:
    return play.robots.playing & play.robots.on_field & (play.robots.team != UNKNOWN)
