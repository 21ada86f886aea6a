"""A log's offset, as the one at which whistles, robots setting off and our calls meet its entries."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import correlate

from referee.game.controller.names import SET_PLAYS
from referee.game.controller.script import Script
from referee.geometry.records import OUTS, Array
from referee.stats.play import Play
from referee.stats.robots import PACE_TICKS, WALKING
from referee.stats.timeline import TICK, runs

ONE_SIGNAL = 1.5  # seconds within which blasts belong together
STOOD_TICKS = 15  # before setting off, and walked after it
MOVED_WHEN_HELD, STOOD_WHEN_FREE = 0.15, 0.02  # what a second of each costs, where a sign that fits gains 1
LIKELY, SURE = (0.9, 0.3), (2.2, 1.0)  # the least score, and the least lead over any other offset
CUSTOM, APART = 0.4, 8.0  # the score of the usual offset; seconds from which an offset is another one


class Offset(NamedTuple):
    seconds: float
    evidence: str
    is_sure: bool = False


class _Signs(NamedTuple):
    name: str
    ours: Sequence[float] | Array
    theirs: Sequence[float] | Array
    lag: float  # seconds by which the log usually trails
    spread: float
    weight: float

    def leads(self) -> Array:
        return np.subtract.outer(self.theirs, self.ours).ravel() - self.lag


def by_signs(script: Script, whistles: Sequence[float], play: Play | None, usual: float) -> Offset | None:
    if not script.steps or not (whistles or play):
        return None
    latest = max([*whistles, play.timeline.times[-1] if play else 0])
    offsets = np.arange(script.steps[0].time - latest - APART, script.steps[-1].time + APART, TICK)
    signs, scores = _signs(script, whistles, play), CUSTOM * np.exp(-((offsets - usual) ** 2) / 2)
    for sign in signs:
        votes, _ = np.histogram(sign.leads(), np.append(offsets, offsets[-1] + TICK) - TICK / 2)
        width = sign.spread / TICK
        scores += sign.weight * width * np.sqrt(2 * np.pi) * gaussian_filter1d(votes.astype(float), width)
    if play:
        scores -= _contradiction(script, play, offsets)
    best = offsets[scores.argmax()]
    score, lead = scores.max(), scores.max() - scores[np.abs(offsets - best) > APART].max(initial=0)
    if score < LIKELY[0] or lead < LIKELY[1]:
        return None
    met = [
        (sign, leads[np.abs(leads - best) < 2 * sign.spread]) for sign in signs for leads in [sign.leads()]
    ]
    met = [(sign, leads) for sign, leads in met if len(leads)]
    if not met:
        return None
    is_sure, (sharpest, leads) = bool(score >= SURE[0] and lead >= SURE[1]), met[0]
    evidence = "by " + ", ".join(f"{sign.name} ({len(each)})" for sign, each in met)
    doubt = "" if is_sure and sharpest.spread < 1 else ": check it"
    return Offset(float(np.median(leads)), evidence + doubt, is_sure and sharpest.spread < 1)


def _signs(script: Script, whistles: Sequence[float], play: Play | None) -> list[_Signs]:
    """The sharpest first."""

    def logged(*kinds: str) -> list[float]:
        return [step.time for step in script.steps if step.action["type"] in kinds]

    blasts = np.array(whistles)[np.diff(whistles, prepend=-np.inf) > ONE_SIGNAL]
    starts = _Signs("whistles for play", blasts, logged("freeSetPlay", "freePenaltyShot"), 0, 0.7, 1)
    stops = _Signs("other whistles", blasts, logged("goal", "finishHalf", "globalGameStuck"), 1, 1.2, 0.6)
    if play is None:
        return [starts, stops]
    times, free = _freedom(script)
    awards = [step for step in script.steps if step.action["type"] == "startSetPlay"]

    def called(kind: str) -> list[float]:
        return [call.time for call in play.timeline.calls if call.kind == kind]

    def awarded(kind: str) -> list[float]:
        return [step.time for step in awards if SET_PLAYS[step.action["args"]["setPlay"]] == kind]

    return [
        starts,
        _Signs("robots setting off", _settings_off(play), times[np.diff(free, prepend=0) > 0], 0, 0.7, 1),
        stops,
        _Signs("goals", called("goal"), logged("goal"), 2, 2, 0.7),
        *(_Signs(f"{kind.replace('_', ' ')}s", called(kind), awarded(kind), 2, 2, 0.7) for kind in OUTS),
        _Signs("restarts taken", called("ball_free"), logged("finishSetPlay"), 0.5, 1.2, 0.4),
    ]


def _freedom(script: Script) -> tuple[Array, Array]:
    """The steps' times, and whether robots may walk after each."""
    free = [
        step.after["state"] in ("ready", "playing") and not step.after.get("stopped") for step in script.steps
    ]
    return np.array([step.time for step in script.steps]), np.array(free, int)


def _settings_off(play: Play) -> list[float]:
    """A speed that is taken over a window reaches half of its full value at the very start."""
    pace, found = play.robots.pace, []
    for start, stop in runs(pace < WALKING):
        after = pace[stop : stop + STOOD_TICKS]
        if stop - start >= STOOD_TICKS and len(after) == STOOD_TICKS and (after >= WALKING).all():
            half = after[: 2 * PACE_TICKS].max() / 2
            first = stop - PACE_TICKS + np.argmax(pace[stop - PACE_TICKS : stop + 2 * PACE_TICKS] >= half)
            found.append(float(play.timeline.times[first]) - TICK / 2)
    return found


def _contradiction(script: Script, play: Play, offsets: Array) -> Array:
    """Robots that walk while the log holds them speak against an offset; less so, those that stand."""
    walks, (times, free) = play.robots.pace >= WALKING, _freedom(script)
    logged = offsets[0] + play.timeline.times[0] + TICK * np.arange(len(offsets) + len(walks) - 1)
    is_free = np.append(0, free)[np.searchsorted(times, logged)]
    is_known = logged <= script.end
    return TICK * (
        MOVED_WHEN_HELD * correlate((1.0 - is_free) * is_known, walks * 1.0, "valid")
        + STOOD_WHEN_FREE * correlate(1.0 * is_free * is_known, 1.0 - walks, "valid")
    )
