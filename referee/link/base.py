"""What control and monitor share."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import NamedTuple

from referee.game.controller.post import Post
from referee.game.controller.replies import Reply, reply_of
from referee.game.state import GameState
from referee.geometry.records import Side
from referee.link.ear import Ear
from referee.link.others import Other
from referee.link.roll import RobotLink, Roll

Tell = Callable[[str, str | None], None]  # a sentence to show, and any few words to speak

MOST_OTHERS = 8  # controllers that are warned of


class Status(NamedTuple):
    words: str
    is_well: bool


class Link(ABC):
    def __init__(self, state: GameState, post: Post, clock: Callable[[], float], tell: Tell) -> None:
        self._state, self._post, self._clock, self._tell = state, post, clock, tell
        self._ear, self._roll = Ear(), Roll(post)
        self._others: set[Other] = set()

    @property
    @abstractmethod
    def status(self) -> Status: ...

    @property
    def state(self) -> GameState:
        return self._state

    @property
    def robots(self) -> list[RobotLink]:
        state = self._state
        return self._roll.links(state, self._sides(state))

    def update(self, state: GameState) -> None:
        self._state = state

    def close(self) -> None:
        self._ear.close()

    @abstractmethod
    def _sides(self, state: GameState) -> dict[int, Side]:
        """The teams' ends, by their numbers."""

    def _take_reply(self, data: bytes) -> Reply | None:
        state, reply = self._state, reply_of(data)
        if reply and (side := self._sides(state).get(reply.team)):
            self._roll.hear(reply, state.team(side).home, self._clock())
        return reply

    def _warn_of(self, other: Other, advice: str) -> None:
        if other not in self._others and len(self._others) < MOST_OTHERS:
            self._others.add(other)
            self._tell(f"Another controller is on this network: {other}. {advice}", None)
