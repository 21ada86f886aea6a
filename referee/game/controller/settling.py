"""What an official controller has not confirmed in time, the referee did not give."""

from collections.abc import Container, Iterator

from referee.game.actions import Change, Review
from referee.game.actions.base import Author
from referee.game.record import BALL_CALLS, SAME_EVENT_SECONDS
from referee.game.watch import Watch


class Settling:
    def __init__(self, watch: Watch, refused: Container[str] = BALL_CALLS) -> None:
        """It begins with the next call. An outright one is rejected only if its kind is `refused`."""
        self._watch, self._refused, self._settled = watch, refused, len(watch.state.calls)

    def steps(self, by: Author) -> Iterator[Change]:
        time, calls = self._watch.time, self._watch.state.calls
        while self._settled < len(calls) and time - calls[self._settled].decided > SAME_EVENT_SECONDS:
            index, self._settled = self._settled, self._settled + 1
            call = calls[index]
            if call.status == "proposed":
                yield Review(time, index, "reject" if call.kind in BALL_CALLS else "lapse", by=by)
            elif call.status == "called" and call.kind in self._refused:
                yield Review(time, index, "reject", by=by)
