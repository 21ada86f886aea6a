"""A team's part of the game's state."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Literal

from referee.game.book import RuleBook
from referee.geometry.records import JERSEYS, Offence

MOST_PLAYERS = 7  # where neither the rules nor a division say


@dataclass(frozen=True, slots=True)
class Player:
    penalty: Offence | Literal["substitute"] | None = None
    timer: float | None = None  # seconds left, once it has been started
    owed: float = 0.0  # the seconds of a penalty whose timer waits for the robot to be placed
    cautions: int = 0
    in_set: bool = False  # the offence was, for which the SPL's packet has a number of its own

    @property
    def is_serving(self) -> bool:
        """It is penalised, and will come back."""
        return self.penalty not in (None, "substitute", "red_card")

    def released(self) -> "Player":
        return Player(cautions=self.cautions)


@dataclass(frozen=True, slots=True)
class Team:
    home: bool  # it began on the left
    players: tuple[Player, ...]  # by jersey number, from 1
    timeouts: int
    keeper: int = 1
    offences: int = 0  # those that count towards the surcharge
    shots: int = 0  # begun in the shoot-out
    budget: int = 0  # the team messages that it may send in all
    messages: int = 0  # and those that it has sent
    given_score: int | None = None  # whatever its goals: an official controller's, or 0 for illegal messages

    @classmethod
    def opening(cls, home: bool, book: RuleBook) -> "Team":
        size = book.players or MOST_PLAYERS
        players = (Player(),) * size + (Player("substitute"),) * (JERSEYS - size)
        return cls(home, players, book.timeouts, budget=book.messages)

    def player(self, number: int | None) -> Player | None:
        return self.players[number - 1] if number is not None and 1 <= number <= JERSEYS else None

    def with_player(self, number: int, player: Player) -> "Team":
        return replace(self, players=(*self.players[: number - 1], player, *self.players[number:]))

    def with_serving(self, change: Callable[[Player], Player]) -> "Team":
        """Changes each player that is serving a penalty."""
        if not any(player.is_serving for player in self.players):
            return self
        return replace(
            self, players=tuple(change(each) if each.is_serving else each for each in self.players)
        )

    def with_more_messages(self, count: int) -> "Team":
        return replace(self, budget=self.budget + count)

    def excused(self) -> "Team":
        """With no time left to serve, as after a half and in a timeout."""
        return self.with_serving(lambda player: replace(player, timer=None, owed=0.0))
