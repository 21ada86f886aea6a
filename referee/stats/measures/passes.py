"""Passes."""

from referee.stats.measure import Samples, measure
from referee.stats.play import Play


@measure("count")
def passes(play: Play) -> Samples:
    """Kicks, other than shots, that a team mate gets next, or that head within 20° of one and end with an
    opponent or out of play."""
    return Samples.of_robots(play, [kick.kicker for kick in play.kicks if kick.is_pass])


@measure("count")
def passes_completed(play: Play) -> Samples:
    """Passes that a team mate gets next."""
    return Samples.of_robots(play, [kick.kicker for kick in play.kicks if kick.completed])
