"""Shots and saves."""

from referee.match.foreign import NONE
from referee.stats.measure import Samples, measure
from referee.stats.play import Play


@measure("count")
def shots(play: Play) -> Samples:
    """Kicks that score, or head for the other goal within 1 m of a post, hard enough to roll to within
    0.5 m of its line."""
    return Samples.of_robots(play, [kick.kicker for kick in play.kicks if kick.is_shot])


@measure("count")
def shots_on_target(play: Play) -> Samples:
    """Shots that score, or head between the posts."""
    return Samples.of_robots(play, [kick.kicker for kick in play.kicks if kick.on_target])


@measure("count")
def saves(play: Play) -> Samples:
    """Shots on target that the team's rearmost robot stops or turns in its penalty area, with no goal in
    the next 3 s."""
    return Samples.of_robots(play, [kick.keeper for kick in play.kicks if kick.keeper != NONE])
