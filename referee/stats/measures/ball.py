"""What the ball does."""

import numpy as np

from referee.geometry.records import Array
from referee.match.foreign import NONE
from referee.stats.measure import Samples, measure
from referee.stats.play import Play
from referee.stats.timeline import AWAY, HOME, NEITHER, TICK, runs

ROLLING, SET_OFF = 0.1, 0.2  # metres a second; metres that it must get, which jitter does not


@measure("m", "mean", of="teams")
def ball_distance_from_goal(play: Play) -> Samples:
    """The ball's mean distance from the middle of the team's own goal."""
    known = np.flatnonzero(play.ball.live & np.isfinite(play.ball.place))
    ticks, teams = np.tile(known, 2), np.repeat((HOME, AWAY), len(known))
    goals = -play.field.half_length * play.timeline.forward(ticks, teams)
    return Samples.of(ticks, teams, value=np.abs(play.ball.place[ticks] - goals))


@measure("m")
def ball_distance(play: Play) -> Samples:
    """Metres that the ball rolled while the team had possession."""
    ticks = _rolling(play)
    return _by_owner(play, ticks, play.ball.speed[ticks] * TICK)


@measure("s")
def ball_moving_time(play: Play) -> Samples:
    """Seconds for which the ball rolled while the team had possession."""
    return _by_owner(play, (ticks := _rolling(play)), np.full(len(ticks), TICK))


@measure("s", of="match")
def ball_alone_time(play: Play) -> Samples:
    """Seconds for which the ball lay in play with no upright robot within reach."""
    ball = play.ball
    is_alone = ball.live & np.isfinite(ball.place) & (ball.holder == NONE)
    is_alone[_rolling(play)] = False
    return Samples.of(np.flatnonzero(is_alone), NEITHER, value=TICK)


@measure("s", of="match")
def ball_contested_time(play: Play) -> Samples:
    """Seconds for which the ball was in play within reach of upright robots of both teams."""
    ball, robots = play.ball, play.robots
    gaps = np.abs(robots.place - ball.place[robots.tick])
    is_near = (gaps < ball.reach) & ~robots.fallen & ball.live[robots.tick]
    ticks = np.intersect1d(*(robots.tick[is_near & (robots.team == team)] for team in (HOME, AWAY)))
    return Samples.of(ticks, NEITHER, value=TICK)


@measure("s", of="match")
def time_in_play(play: Play) -> Samples:
    """Seconds in which the game was playing and not stopped."""
    return Samples.of(np.flatnonzero(play.timeline.playing[:-1]), NEITHER, value=TICK)


def _rolling(play: Play) -> Array:
    ball = play.ball
    rolls = np.zeros(len(ball.live), bool)
    for start, stop in runs(ball.live & (ball.speed >= ROLLING)):
        rolls[start:stop] = (np.abs(ball.place[start:stop] - ball.place[start]) >= SET_OFF).any()
    return np.flatnonzero(rolls)


def _by_owner(play: Play, ticks: Array, values: Array) -> Samples:
    owners = play.kicks.owners()[ticks]
    rows = owners[owned := owners != NONE]
    return Samples.of(ticks[owned], play.robots.team[rows], play.robots.player[rows], values[owned])
