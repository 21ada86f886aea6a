"""How far and how fast the robots walk."""

import numpy as np

from referee.stats.measure import Samples, measure
from referee.stats.play import Play
from referee.stats.timeline import TICK

WALKING = 0.05  # metres a second


@measure("m")
def distance(play: Play) -> Samples:
    """Metres walked upright and unaided, without the tracking's jitter and jumps."""
    rows = np.flatnonzero(play.robots.playing & (play.strides > 0))
    return Samples.of_robots(play, rows, play.strides[rows])


@measure("m/s", "mean")
def speed(play: Play) -> Samples:
    """The mean speed while walking at 0.05 m/s or more."""
    rows = np.flatnonzero(play.robots.playing & (play.strides >= WALKING * TICK))
    return Samples.of_robots(play, rows, play.strides[rows] / TICK)
