"""What a statistic is: samples taken from the play, and the way in which they are combined."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from referee.geometry.records import Array
from referee.stats.play import Play

NO_TICK = -1  # for a sample that counts for the match, but for neither half


class Samples(NamedTuple):
    tick: Array
    team: Array  # HOME, AWAY, UNKNOWN or NEITHER
    player: Array  # 0 if unknown
    value: Array

    @classmethod
    def of(cls, tick: ArrayLike, team: ArrayLike, player: ArrayLike = 0, value: ArrayLike = 1.0) -> "Samples":
        """A single number holds for every tick."""
        ticks, teams, players, values = np.broadcast_arrays(tick, team, player, value)
        return cls(ticks.astype(int), teams.astype(int), players.astype(int), values.astype(float))

    @classmethod
    def of_robots(cls, play: Play, rows: ArrayLike, value: ArrayLike = 1.0) -> "Samples":
        robots, rows = play.robots, np.asarray(rows, int)
        return cls.of(robots.tick[rows], robots.team[rows], robots.player[rows], value)


@dataclass(frozen=True)
class Measure:
    """A `share` is a sum, in percent of the sum of both teams."""

    name: str
    unit: str
    definition: str
    samples: Callable[[Play], Samples]
    combined: Literal["sum", "mean", "share"] = "sum"
    of: Literal["players", "teams", "match"] = "players"  # the finest that it is given for
    is_rare: bool = False  # it has no row where it is 0


def measure(
    unit: str,
    combined: Literal["sum", "mean", "share"] = "sum",
    of: Literal["players", "teams", "match"] = "players",
) -> Callable[[Callable[[Play], Samples]], Measure]:
    """The function's name is the statistic's, and its docstring the definition that users read."""
    return lambda samples: Measure(
        samples.__name__, unit, " ".join((samples.__doc__ or "").split()), samples, combined, of
    )
