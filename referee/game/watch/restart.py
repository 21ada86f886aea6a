"""The latest restart: whether the ball has been placed for it, and played."""

import math
from dataclasses import dataclass

from referee.geometry.records import Point, SetPlay, Side


@dataclass
class Restart:
    kind: SetPlay
    takers: Side | None
    awarded: float
    place: Point | None = None  # where the ball lies for it
    placed: float = math.inf
    began: float = math.inf  # from when it could be taken
    taken: float = math.inf
    freed: float = math.inf  # when the set play ended, taken or not
    is_sure: bool = True  # of its takers

    @property
    def expired(self) -> bool:
        return self.taken > self.freed + 1
