"""What the link hands to the referee's mind, which takes it up with the next scene."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from referee.game.actions import CountMessages
from referee.game.state import Period, Stage
from referee.game.team import Player
from referee.game.watch.roster import Report
from referee.geometry.records import JERSEYS, Colour, SetPlay, Side, Sides, opposite

Item = TypeVar("Item")


class TeamNews(NamedTuple):
    number: int
    colour: Colour | None  # none for the second of two that are alike
    score: int
    keeper: int
    shots: int
    players: tuple[Player, ...]


class Bulletin(NamedTuple):
    """An official controller's packet in our words."""

    period: Period
    stage: Stage
    set_play: SetPlay | None
    kicking: int | None  # a team's number
    stopped: bool
    clock: int
    countdown: int | None
    teams: tuple[TeamNews, TeamNews]  # the left one first
    is_true: bool  # and not what robots are told, which may be late or hide a team

    def sides(self, known: Sides) -> dict[int, Side]:
        """Each team's end. The controller's operator may face the camera, so colours come before order."""
        first, second = self.teams
        is_mirrored = known.side_of(first.colour) == "right" or known.side_of(second.colour) == "left"
        side: Side = "right" if is_mirrored else "left"
        return {first.number: side, second.number: opposite(side)}


@dataclass(frozen=True)
class Post:
    """Filled by the link's threads. Where there is a limit, the oldest give way."""

    reports: deque[Report] = field(default_factory=lambda: deque(maxlen=2 * JERSEYS))
    bulletins: deque[Bulletin] = field(default_factory=lambda: deque(maxlen=20))
    counts: deque[CountMessages] = field(default_factory=deque)


def taken(waiting: deque[Item]) -> Iterator[Item]:
    """Only those that wait now, so that no flood holds up the game."""
    for _ in range(len(waiting)):
        yield waiting.popleft()
