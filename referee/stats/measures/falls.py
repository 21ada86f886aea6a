"""Falls, and getting up."""

from referee.stats.measure import Samples, measure
from referee.stats.play import Play
from referee.stats.timeline import TICK


@measure("count")
def falls(play: Play) -> Samples:
    """Times that a robot was seen standing and then lay for at least 1 s, a keeper's dives included."""
    return Samples.of_robots(play, [fall.first for fall in play.falls])


@measure("s", "mean")
def time_to_get_up(play: Play) -> Samples:
    """The mean time from going down to standing again for 1 s, of the falls that ended without a person."""
    ended, ticks = [fall for fall in play.falls if fall.got_up], play.robots.tick
    seconds = [(ticks[fall.last] + 1 - ticks[fall.first]) * TICK for fall in ended]
    return Samples.of_robots(play, [fall.first for fall in ended], seconds)
