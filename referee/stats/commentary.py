"""A commentator: a few words on the play, at most every few seconds, and never over a call."""

import math
from bisect import bisect_right
from collections import Counter, deque
from collections.abc import Sequence
from importlib.resources import files
from typing import NamedTuple

import yaml

from referee.game.state import GameState
from referee.geometry.field import Field
from referee.geometry.records import Scene
from referee.match.folder import Match
from referee.match.tracks import Sighting, sightings
from referee.stats.index import Event, events, index
from referee.stats.play import Play
from referee.stats.tables import as_table
from referee.stats.timeline import TICK

LETTERS = 13.0  # letters that are spoken in a second
CALL_SECONDS, BREATH = 3.0, 0.7  # that a call takes to say; between two lines
STALE, SAME_EVENT = 2.5, 2.0  # seconds
PAUSES = {"save": 0.0, "shot": 0.0, "fall": 4.0, "pass": 6.0}  # of silence before each; the weightiest first
WINDOW, LOOK_SECONDS, SETTLING = 10.0, 1.0, 0.5  # of the live commentator


class Line(NamedTuple):
    time: float
    text: str


class _Speaker:
    """Takes each kind's phrases in turn, so that none comes twice running."""

    def __init__(self) -> None:
        self._phrases = yaml.safe_load((files("referee.resources") / "commentary.yaml").read_text("utf-8"))
        self._used: Counter[str] = Counter()
        self._silent_from = -math.inf
        self._told: dict[str, float] = {}  # when the last event of each kind happened

    def remark(self, time: float, fresh: Sequence[Event], calls: Sequence[float]) -> str | None:
        """On the weightiest event that there is room for. `calls` are the times at which calls are spoken."""
        for event in sorted(fresh, key=lambda event: list(PAUSES).index(event.kind)):
            topic = " ".join(filter(None, (event.kind, event.outcome * (event.kind != "fall"))))
            phrases = self._phrases.get(topic)
            if (
                not phrases
                or not event.team
                or event.time < self._told.get(event.kind, -math.inf) + SAME_EVENT
            ):
                continue
            who = f"{event.team} {event.player}" if event.player else event.team
            text = phrases[self._used[topic] % len(phrases)].format(who=who, team=event.team).capitalize()
            until = time + len(text) / LETTERS + BREATH
            is_clear = bisect_right(calls, time - CALL_SECONDS) == bisect_right(calls, until)
            if is_clear and time >= self._silent_from + PAUSES[event.kind]:
                self._used[topic] += 1
                self._silent_from, self._told[event.kind] = until, event.time
                return text
        return None


def commentary(match: Match) -> list[Line]:
    """For a replay."""
    speaker, calls, lines = _Speaker(), sorted(call.decided for call in match.calls), []
    deeds = sorted((event for event in index(match) if event.kind in PAUSES), key=lambda event: event.known)
    known = [event.known for event in deeds]
    for time in sorted({moment + wait for moment in known for wait in (0, STALE / 3, 2 * STALE / 3)}):
        if text := speaker.remark(
            time, deeds[bisect_right(known, time - STALE) : bisect_right(known, time)], calls
        ):
            lines.append(Line(time, text))
    return lines


class Commentator:
    """For a match as it happens. It remembers only the last few seconds, so its cost does not grow."""

    def __init__(self, field: Field) -> None:
        self._field, self._speaker, self._looked = field, _Speaker(), -math.inf
        self._seen: deque[tuple[float, GameState, list[Sighting]]] = deque()
        self._robots_seen = -math.inf

    def update(self, scene: Scene, state: GameState) -> str | None:
        time, rows = scene.time, sightings(scene)
        if time - self._robots_seen < 0.75 * TICK:
            rows = [row for row in rows if row.object == "ball"]
        else:
            self._robots_seen = time
        self._seen.append((time, state, rows))
        while time - self._seen[0][0] > WINDOW:
            self._seen.popleft()
        if time - self._looked < LOOK_SECONDS or not state.in_play:
            return None
        self._looked = time
        table = as_table(row for *_, rows in self._seen for row in rows)
        found = events(Play(self._field, [entry[:2] for entry in self._seen], table))
        fresh = [event for event in found if event.kind in PAUSES and SETTLING <= time - event.known < STALE]
        return self._speaker.remark(time, fresh, sorted(call.decided for call in state.calls[-3:]))
