"""What the voice is given."""

from enum import IntEnum
from typing import NamedTuple

SHORT, LONG = 0.35, 1.1  # seconds, of a whistle's blast
ONE_WHISTLE, HALF_TIME, FULL_TIME = (0.5,), (SHORT, SHORT), (SHORT, SHORT, LONG)


class Rank(IntEnum):
    """A line goes before those of a later rank, and cuts them off."""

    WHISTLE = 0
    PLAY = 1  # calls on the ball, and stopping and resuming
    CALL = 2  # on robots, and notices
    STAGE = 3
    COMMENTARY = 4


class Line(NamedTuple):
    words: str
    rank: Rank = Rank.CALL
    blasts: tuple[float, ...] = ()  # of the whistle, before the words
    topic: str | None = None  # a later line on it makes this one stale
