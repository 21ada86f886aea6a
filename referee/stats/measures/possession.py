"""Possession."""

import numpy as np

from referee.match.foreign import NONE
from referee.stats.measure import Samples, measure
from referee.stats.play import Play


@measure("%", "share")
def possession(play: Play) -> Samples:
    """The share of the time in which the team was the last to kick the ball, or to stand nearest to it
    within reach while it was slow."""
    owners = play.kicks.owners()
    ticks = np.flatnonzero(owners != NONE)
    return Samples.of(ticks, play.robots.team[owners[ticks]], play.robots.player[owners[ticks]])
