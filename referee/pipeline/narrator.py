"""A replay's index and commentary. Both read all tracks, so they are made in a thread, when first wanted."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from referee.errors import RefereeError
from referee.game.state import GameState
from referee.match.folder import Match
from referee.pipeline.announcer import Announcer
from referee.speech.delivery import Delivery
from referee.speech.lines import Line, Rank
from referee.speech.voice import Voice
from referee.stats.commentary import commentary
from referee.stats.index import Event, index, search

LONGEST_STEP = 0.5  # seconds; a longer one is a seek


class Narrator:
    def __init__(
        self, match: Match, announcer: Announcer, warn: Callable[[str], None], voice: Delivery | None
    ) -> None:
        self._match, self._announcer, self._warn, self._delivery = match, announcer, warn, voice
        self._worker = ThreadPoolExecutor(1, "narrator")
        self._made: dict[object, tuple[GameState, Future[list[Any]]]] = {}
        self._time = 0.0

    def found(self, query: str) -> list[Event] | None:
        """None until the index is ready."""
        events = self._result(index)
        return None if events is None else search(events, query, self._match.summary.names)

    def comment(self, time: float) -> None:
        """Says what playback has just passed."""
        before, self._time = self._time, time
        if self._delivery and self._announcer.voice is None:
            self._announcer.voice = Voice(self._warn, self._delivery)
        for line in self._result(commentary) or ():
            if time - LONGEST_STEP < before < line.time <= time:
                self._announcer.say(Line(line.text, Rank.COMMENTARY))

    def close(self) -> None:
        self._worker.shutdown(cancel_futures=True)
        if self._announcer.voice:
            self._announcer.voice.close()

    def _result(self, make: Callable[[Match], list[Any]]) -> list[Any] | None:
        state = self._match.state
        if make not in self._made or self._made[make][0] is not state:
            self._made[make] = state, self._worker.submit(make, self._match)
        future = self._made[make][1]
        try:
            return future.result() if future.done() else None
        except RefereeError as error:
            self._warn(str(error))
            return []
