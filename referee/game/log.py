"""The game as a fold over an append-only list of actions."""

from collections.abc import Iterable
from dataclasses import replace

from referee.game.actions import Action, Change, MakeCall, ResumePlay, Review, StopPlay, Undo
from referee.game.book import RuleBook
from referee.game.record import recorded
from referee.game.state import GameState, Mode


class GameLog:
    def __init__(self, book: RuleBook, mode: Mode = "follow", actions: Iterable[Action] = ()) -> None:
        self.state = GameState.opening(book, mode)
        self.standing: dict[int, Change] = {}  # by their places in the log
        self._makers: list[int] = []  # the place of the action that made each call
        self.length = 0
        for action in actions:
            if not self.append(action):
                self.length += 1  # so that later places are those in the file

    def is_legal(self, action: Action) -> bool:
        if isinstance(action, Undo):
            return self._undone(action) in self.standing
        return action.is_legal(self.state.at(action.time))

    def append(self, action: Action) -> bool:
        """False, and nothing changes, if the action is not legal now."""
        if not self.is_legal(action):
            return False
        if isinstance(action, Undo):
            self._undo(action)
        else:
            self._keep(self.length, action, action.apply(self.state.at(action.time)))
        self.length += 1
        return True

    def _keep(self, place: int, action: Change, state: GameState) -> None:
        self._makers += [place] * (len(state.calls) - len(self._makers))
        self.standing[place], self.state = action, state  # one assignment: the window reads it at any time

    def _undone(self, undo: Undo) -> int | None:
        """A stop is ended by resuming, so it is passed over."""
        if undo.number is not None:
            return undo.number
        decisions = (
            place
            for place, action in reversed(list(self.standing.items()))
            if action.by == "operator" and not isinstance(action, StopPlay | ResumePlay)
        )
        return next(decisions, None)

    def _undo(self, undo: Undo) -> None:
        """As if the action had never been. Later ones stand if they are still legal."""
        before, undone = self.state, self._undone(undo)
        fresh = GameLog(before.book, before.mode)
        for place, action in self.standing.items():
            if isinstance(action, Review):
                maker = self._makers[action.index]
                action = replace(action, index=fresh._makers.index(maker) if maker in fresh._makers else -1)
            if place != undone:
                fresh._repeat(place, action)
        if before.mode == "lead" and _needs_stop(before, fresh.state):
            fresh._repeat(self.length, StopPlay(undo.time, by="rules"))
        self.standing, self._makers, self.state = fresh.standing, fresh._makers, fresh.state

    def _repeat(self, place: int, action: Change) -> None:
        state = self.state.at(action.time)
        if action.is_legal(state):
            self._keep(place, action, action.apply(state))
        elif isinstance(action, MakeCall):  # what was seen stays on record
            call = replace(action.call, status="lapsed") if state.mode == "lead" else action.call
            self._keep(place, action, recorded(state, call))


def _needs_stop(before: GameState, after: GameState) -> bool:
    """An undo never sets robots moving, nor sends them after a ball that a person may be fetching."""
    if before.held and not after.held:
        return after.robots_move or after.stopped
    return after.robots_move and (not before.robots_move or after.stage != before.stage)
