"""Counting the teams' messages. They come too often for each to be an action of its own."""

from dataclasses import replace

from referee.game.actions import CountMessages
from referee.game.controller.post import Post
from referee.game.state import UNDER_WAY, GameState
from referee.game.team import Team

NOTE_EVERY = 20.0  # seconds


class Messages:
    def __init__(self, state: GameState, post: Post) -> None:
        self._post, self._noted = post, state.time
        self._totals = {team.home: team.messages for team in (state.left, state.right)}

    def hear(self, home: bool, size: int, state: GameState) -> None:
        side = state.side_of(home)
        if state.stage not in UNDER_WAY or state.period == "shoot_out" or state.has_forfeited(side):
            return
        self._totals[home] += 1
        count = CountMessages(state.time, home, self._totals[home], size > state.book.message_bytes)
        if count.forfeits(state) and not any(
            waiting.home == home and waiting.forfeits(state) for waiting in tuple(self._post.counts)
        ):
            self._post.counts.append(count)

    def note(self, state: GameState, time: float) -> None:
        """Puts the totals on record now and then, so that they outlast a crash."""
        if time - self._noted >= NOTE_EVERY:
            self._noted = time
            for team in (state.left, state.right):
                if self._totals[team.home] > team.messages:
                    self._post.counts.append(CountMessages(time, team.home, self._totals[team.home]))

    def counted(self, state: GameState) -> GameState:
        def brought_up_to_date(team: Team) -> Team:
            return replace(team, messages=self._totals[team.home])

        return state.with_teams(brought_up_to_date)
