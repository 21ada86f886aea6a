"""Every shot, save, pass, fall and call, to search and jump to."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

import numpy as np

from referee.game.state import COUNTED
from referee.geometry.records import Point
from referee.match.folder import Match
from referee.match.foreign import NONE
from referee.stats.ball import SLOW
from referee.stats.kicks import Kick
from referee.stats.play import Play
from referee.stats.timeline import PERIODS, TICK, UNKNOWN


class Event(NamedTuple):
    time: float
    known: float  # when its outcome was plain
    half: str
    kind: str  # shot, save, pass, fall, or a call's kind
    team: str | None
    player: int | None
    position: Point
    outcome: str  # a call's status; (perhaps) scored, saved, on target or wide; completed or lost; got up
    words: str


def index(match: Match) -> list[Event]:
    return events(Play.of(match))


def events(play: Play) -> list[Event]:
    """In order of time. Rejected calls are among them, and say so."""
    deeds = (event for kick in play.kicks for event in _of_kick(play, kick))
    return sorted([*_calls(play), *deeds, *_falls(play)], key=lambda event: event.time)


def search(found: Iterable[Event], query: str, names: Mapping[str, str] = {}) -> list[Event]:
    """Those that hold every word of the query, in any letter case. `names` are the teams', by colour."""
    wanted = _words(query.lower().replace("grey", "gray"))
    return [event for event in found if wanted <= _words(searched_text(event, names))]


def searched_text(event: Event, names: Mapping[str, str]) -> str:
    is_call = event.kind not in ("shot", "save", "pass", "fall")
    parts = event.kind, event.team, names.get(event.team or ""), event.player, event.outcome, event.half
    return " ".join(str(part) for part in (*parts, is_call and f"call {event.words}") if part)


def _words(text: str) -> set[str]:
    """Plurals count as singulars."""
    return {re.sub(r"(?<=ss)es$|(?<=\w[^s])s$", "", word) for word in re.findall(r"[^\W_]+", text.casefold())}


def _calls(play: Play) -> Iterator[Event]:
    timeline = play.timeline
    for call in timeline.state.calls:
        side, half = timeline.state.present_side(call), PERIODS[timeline.period[timeline.tick(call.time)]]
        remark = {"proposed": " (unconfirmed)", "rejected": " (rejected)", "lapsed": " (lapsed)"}
        team, words = side and timeline.state.name(side), call.words + remark.get(call.status, "")
        if call.decided >= 0:  # a log may begin before its video
            yield Event(
                call.time, call.decided, half, call.kind, team, call.player, call.position, call.status, words
            )


def _of_kick(play: Play, kick: Kick) -> Iterator[Event]:
    if kick.is_shot:
        outcome = "saved" if kick.keeper != NONE else "on target" if kick.on_target else "wide"
        if kick.goal:
            outcome = "scored" if kick.goal.status in COUNTED else "perhaps scored"
        words = f"Shot by {_who(play, kick.kicker)}, {outcome}"
        rests = np.flatnonzero(play.ball.speed[kick.tick + 1 : kick.until] < SLOW / 2)
        until = kick.tick + 1 + rests[0] if len(rests) else kick.until
        yield _deed(play, "shot", kick.kicker, kick.tick, until, outcome, words)
    if kick.keeper != NONE:
        yield _deed(
            play, "save", kick.keeper, kick.until, kick.until, "", f"Save by {_who(play, kick.keeper)}"
        )
    if kick.is_pass:
        outcome, number = ("completed", play.robots.player[kick.receiver]) if kick.completed else ("lost", 0)
        words = f"Pass by {_who(play, kick.kicker)}" + (f" to {number}" if number else f", {outcome}")
        yield _deed(play, "pass", kick.kicker, kick.tick, kick.until, outcome, words)


def _falls(play: Play) -> Iterator[Event]:
    for fall in play.falls:
        first, last = play.robots.tick[[fall.first, fall.last]]
        ending = f", up after {(last + 1 - first) * TICK:.0f} s" if fall.got_up else ""
        words = f"Fall of {_who(play, fall.first)}{ending}"
        yield _deed(play, "fall", fall.first, first, first + round(1 / TICK), "got up" * fall.got_up, words)


def _who(play: Play, row: int) -> str:
    team, player = play.robots.team[row], play.robots.player[row]
    return "a robot" if team == UNKNOWN else f"{play.timeline.teams[team]} {player or ''}".strip()


def _deed(play: Play, kind: str, row: int, tick: int, until: int, outcome: str, words: str) -> Event:
    robots, timeline = play.robots, play.timeline
    time, known = (round(float(timeline.times[0] + each * TICK), 2) for each in (tick, until))
    team, place = robots.team[row], complex(robots.place[row])
    return Event(
        time,
        known,
        PERIODS[timeline.period[tick]],
        kind,
        None if team == UNKNOWN else timeline.teams[team],
        int(robots.player[row]) or None,
        (round(place.real, 2), round(place.imag, 2)),
        outcome,
        words,
    )
