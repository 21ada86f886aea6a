"""The game as a fold over an append-only list of actions."""

from collections.abc import Iterable

from referee.game.actions import Action, Change, Review, Undo
from referee.game.state import GameState, Mode


class GameLog:
    def __init__(self, mode: Mode = "follow", actions: Iterable[Action] = ()) -> None:
        self.state = GameState.opening(mode)
        self._standing: list[Change] = []
        for action in actions:
            self.append(action)

    def is_legal(self, action: Action) -> bool:
        if isinstance(action, Undo):
            return any(isinstance(change, Review) for change in self._standing)
        return action.is_legal(self.state)

    def append(self, action: Action) -> bool:
        """False, and nothing changes, if the action is not legal now."""
        if not self.is_legal(action):
            return False
        if isinstance(action, Undo):
            last = max(i for i, change in enumerate(self._standing) if isinstance(change, Review))
            self._standing = self._standing[:last] + self._standing[last + 1 :]
            self.state = GameLog(self.state.mode, self._standing).state
        else:
            self._standing.append(action)
            self.state = action.execute(self.state)
        return True
