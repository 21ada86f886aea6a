"""What a referee tells the robots and the assistants, and what a faultless one would have called."""

from dataclasses import dataclass
from typing import Literal

from referee.geometry.records import Colour, Point, Side, Sides

League = Literal["spl", "hsl"]
Shirt = tuple[Colour | None, int]  # a team and a number


@dataclass(frozen=True, slots=True)
class Orders:
    """In the GameController's words."""

    sides: Sides
    stage: str = "playing"
    stopped: bool = False
    set_play: str | None = None
    kicking: Side | None = None  # the end that the takers defend
    spot: Point | None = None  # where the ball has still to be put
    removed: frozenset[Shirt] = frozenset()
    held: frozenset[Shirt] = frozenset()  # penalised where they stand

    @property
    def in_play(self) -> bool:
        return self.stage == "playing" and not self.stopped and self.spot is None

    def end_of(self, team: Colour | None) -> int:
        """The sign of x in a team's own half."""
        return -1 if team == self.sides.left else 1

    @property
    def takers(self) -> Colour | None:
        return self.sides.team(self.kicking) if self.kicking else None


@dataclass(slots=True)
class Incident:
    """It may be called from `time` to `until`, and must be if it is `due`."""

    time: float
    kind: str
    team: Colour | None  # that scores or gets the ball, or the offender's
    position: Point
    until: float
    due: bool = True
    player: int | None = None
