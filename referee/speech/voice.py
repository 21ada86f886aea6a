"""A voice that cannot stall the game, and says what matters first."""

import threading
import time
from collections.abc import Callable
from dataclasses import asdict, dataclass

from referee.speech.delivery import Delivery
from referee.speech.lines import Line, Rank
from referee.speech.process import Engine, SpeechError

STALE = 10.0  # seconds after which a waiting line would only confuse
STALE_WHISTLE = 1.0  # robots act on a whistle, so a late one is worse than none
PATIENCE = 4.0  # seconds that a line may take beyond its own length
LETTERS_A_WORD = 4  # few, so that a line's length is never underrated
CHECK_EVERY = 1.0  # seconds, that the engine in waiting is alive


@dataclass(eq=False)
class _Turn:
    line: Line
    since: float
    engine: Engine | None = None  # while it is being said
    is_cut: bool = False
    is_retry: bool = False

    @property
    def age(self) -> float:
        return time.monotonic() - self.since


class Voice:
    def __init__(
        self, warn: Callable[[str], None], delivery: Delivery | None = None, patience: float = PATIENCE
    ) -> None:
        """Each kind of trouble goes to `warn` once."""
        self._warn, self._delivery, self._patience = warn, delivery or Delivery(), patience
        self._turns: list[_Turn] = []  # in the order of their coming, with the one that is being said
        self._spare: Engine | None = None
        self._told: set[str] = set()
        self._news, self._closing = threading.Condition(), False
        self._thread = threading.Thread(target=self._serve, name="voice", daemon=True)
        self._thread.start()

    def say(self, *lines: Line) -> None:
        """Lines that are given together never make each other stale. Commentary only fills a silence."""
        with self._news:
            lines = tuple(line for line in lines if line.rank < Rank.COMMENTARY or not self._turns)
            topics = {line.topic for line in lines} - {None}
            for turn in list(self._turns):
                is_outranked = any(line.rank < turn.line.rank for line in lines)
                is_stale = turn.line.topic in topics or (is_outranked and turn.line.rank == Rank.COMMENTARY)
                if is_stale:
                    self._turns.remove(turn)
                if turn.engine and (is_stale or is_outranked):
                    turn.is_cut = True
                    turn.engine.kill()
            self._turns += [_Turn(line, time.monotonic()) for line in lines]
            self._news.notify()

    def close(self) -> None:
        """Returns once the waiting lines are spoken."""
        with self._news:
            self._closing = True
            self._news.notify()
        self._thread.join()

    def _serve(self) -> None:
        self._restock()
        while self._turns or not self._closing:
            with self._news:
                self._news.wait_for(lambda: self._turns or self._closing, CHECK_EVERY)
            if self._spare is None or self._spare.was_killed:
                self._restock()
            if turn := self._begin():
                self._end(turn, self._sound(turn))
        if self._spare:
            self._spare.close()

    def _restock(self) -> None:
        if self._spare:
            self._spare.close()
        try:
            self._spare = Engine()
        except OSError as error:
            self._spare = None
            self._complain(error.strerror or str(error))

    def _begin(self) -> _Turn | None:
        with self._news:
            self._turns = [
                each for each in self._turns if self._spare and (each.age < STALE or each.is_retry)
            ]
            turn = min(self._turns, key=lambda each: each.line.rank, default=None)
            if turn:
                turn.engine, turn.is_cut, self._spare = self._spare, False, None
            return turn

    def _sound(self, turn: _Turn) -> SpeechError | None:
        assert turn.engine is not None
        words, blasts = turn.line.words, turn.line.blasts if turn.age < STALE_WHISTLE else ()
        # It is never blown twice, and the next whistle does not wait for these words.
        turn.line = turn.line._replace(blasts=(), rank=max(turn.line.rank, Rank.PLAY))
        length = 2 * sum(blasts) + 60 * len(words) / LETTERS_A_WORD / self._delivery.rate
        try:
            turn.engine.give({"words": words, "blasts": blasts, **asdict(self._delivery)})
            self._restock()  # now, for a line that may cut this one off
            turn.engine.outcome(self._patience + length)
        except SpeechError as error:
            return error
        return None

    def _end(self, turn: _Turn, error: SpeechError | None) -> None:
        """A line that was cut off is said again, and so, once, is one whose engine failed."""
        with self._news:
            turn.engine = None
            if error and turn.is_cut:
                return
            if error and error.may_pass and not turn.is_retry:
                turn.is_retry = True
            elif turn in self._turns:
                self._turns.remove(turn)
        if error:
            self._complain(str(error), error.may_pass)

    def _complain(self, cause: str, may_pass: bool = False) -> None:
        if cause not in self._told:
            self._told.add(cause)
            self._warn(f"{'The voice faltered' if may_pass else 'Calls are not being spoken'}: {cause}")
