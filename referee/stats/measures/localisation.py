"""How well the robots know where they are."""

import numpy as np

from referee.geometry.records import JERSEYS
from referee.stats.measure import Samples, measure
from referee.stats.play import Play
from referee.stats.timeline import AWAY, HOME, NEITHER, TICK


@measure("m", "mean")
def localisation_error(play: Play) -> Samples:
    """The mean distance between where a robot reported itself and where its numbered track was."""
    robots, timeline = play.robots, play.timeline
    times, home, player, x, y = play.reports[play.reports[:, 0] < timeline.times[-1] + TICK].T
    ticks, teams = timeline.tick(times), np.where(home, HOME, AWAY)
    rows = np.flatnonzero(robots.playing & robots.on_field & (robots.player > 0))
    shape = len(timeline), NEITHER, JERSEYS + 1
    said = np.ravel_multi_index((ticks, teams, player.astype(int)), shape, "clip")
    seen = np.ravel_multi_index((robots.tick[rows], robots.team[rows], robots.player[rows]), shape, "clip")
    _, reports, found = np.intersect1d(said, seen, return_indices=True)
    places = (timeline.forward(ticks, teams) * (x + 1j * y))[reports]
    return Samples.of_robots(play, rows[found], np.abs(places - robots.place[rows[found]]))
