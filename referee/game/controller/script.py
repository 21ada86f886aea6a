"""A log as a game: its rule numbers, its actions with undo resolved, and the robots' reports."""

import base64
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np

from referee.errors import RefereeError
from referee.game.book import RuleBook
from referee.game.controller import names
from referee.game.controller.entries import Entry, read_entries, seconds
from referee.game.controller.translation import observed, translated
from referee.game.state import GameState, Stage
from referee.game.watch.roster import Report
from referee.geometry.records import COLOURS, JERSEYS, Array, Sides

RECORDING_LAG = 2.2  # seconds from a half's first signal to the start of the league's recording of it
WHISTLE_LAG = 1.5  # seconds by which the operator's click may differ from the whistle
MOST_STARTS, MOST_WHISTLES = 40, 400  # more than a match has
_RETURN_PACKET = struct.Struct("<4sBBBBfff12x")
_FLAWS = (KeyError, TypeError, ValueError, IndexError, AttributeError)


class Step(NamedTuple):
    time: float
    action: dict[str, Any]
    after: dict[str, Any]  # the state that was logged with it
    undoable: bool = False


@dataclass
class Script:
    book: RuleBook
    sides: Sides  # at the start, as the controller's operator sees the field
    home_is_left: bool
    first_kick_off: str  # "home" or "away"
    numbers: dict[int, bool] = field(default_factory=dict)  # whether each team begins on the left
    steps: list[Step] = field(default_factory=list)
    reports: list[Report] = field(default_factory=list)
    end: float = 0.0
    offset: float = 0.0  # the log's time at the start of the video

    @classmethod
    def read(cls, path: Path, base: RuleBook | None = None) -> "Script":
        """The log's own numbers take the place of those in `base`."""
        entries = list(read_entries(path))
        time = 0.0
        try:
            script = cls._opening(entries[0].content["params"], base)
            for entry, following in zip(entries, [*entries[1:], None], strict=True):
                time = script.end = entry.time
                is_last = following is None or following is entries[-1]
                try:
                    script.add(entry, following)
                except _FLAWS:
                    if not is_last:  # the file may end in the middle of an entry
                        raise
        except (*_FLAWS, RefereeError) as error:
            cause = f"{error} is missing or unknown" if isinstance(error, KeyError) else error
            raise RefereeError(f"{path}: the log cannot be read at {time:.0f} s: {cause}") from error
        return script

    @classmethod
    def _opening(cls, params: dict[str, Any], base: RuleBook | None) -> "Script":
        game = params["game"]
        home, away = (
            COLOURS[COLOURS.index(game["teams"][team]["fieldPlayerColor"])] for team in ("home", "away")
        )
        home_is_left = game["sideMapping"] == "homeDefendsLeftGoal"
        sides = Sides(home, away) if home_is_left else Sides(away, home)
        numbers = {
            game["teams"][team]["number"]: (team == "home") == home_is_left for team in ("home", "away")
        }
        return cls(_book(params, base), sides, home_is_left, game["kickOffSide"], numbers)

    def add(self, entry: Entry, following: Entry | None) -> None:
        if entry.tag == "statusMessage":
            self._hear(entry)
        elif entry.tag == "action" and following and following.tag == "gameState":
            action, state = entry.content["action"], GameState.opening(self.book, "follow")
            # Whatever is wrong with it shows now, and not after an hour's analysis.
            list(translated(entry.time, action, following.content, state, True))
            if observed(entry.time, following.content, state, True).stage not in get_args(Stage):
                raise ValueError(f"unknown state {following.content['state']}")
            if action["type"] == "undo":
                self._undo(entry.time, int(action["args"]["states"]), following.content)
            else:
                counted = action["type"] != "stopPlay" or not self.book.clock_runs_when_stopped
                self.steps.append(
                    Step(entry.time, action, following.content, entry.content["source"] == "user" and counted)
                )

    def _undo(self, time: float, count: int, after: dict[str, Any]) -> None:
        back_to = time
        while count > 0 and self.steps:
            step = self.steps.pop()
            back_to, count = step.time, count - step.undoable
        self.steps.append(Step(back_to, {"type": "undo", "args": {"until": time}}, after))

    def _hear(self, entry: Entry) -> None:
        data = base64.b64decode(entry.content["data"])
        if len(data) >= _RETURN_PACKET.size:
            magic, version, player, team, _, x, y, _ = _RETURN_PACKET.unpack_from(data)
            if (
                (magic, version) == (b"RGrt", 4)
                and team in self.numbers
                and 1 <= player <= JERSEYS
                and math.isfinite(x + y)
            ):
                self.reports.append(Report(entry.time, self.numbers[team], player, (x / 1000, y / 1000)))

    def aligned_to(self, whistles: Sequence[float]) -> float:
        """The offset at which most starts of play meet a whistle. If under three do, the usual one."""
        starts = [
            step.time for step in self.steps if step.action["type"] in ("freeSetPlay", "freePenaltyShot")
        ]

        leads = np.subtract.outer(starts, whistles[:MOST_WHISTLES])

        def misses(offset: float) -> Array:
            """Of each start that has a whistle near it."""
            apart = leads - offset
            nearest = apart[np.arange(len(apart)), np.abs(apart).argmin(axis=1)]
            return nearest[np.abs(nearest) < WHISTLE_LAG]

        best = max(leads[:MOST_STARTS].flat, key=lambda offset: len(misses(offset)), default=None)
        if best is not None and len(found := misses(best)) >= 3:
            return float(best + found.mean())
        first = next((step.time for step in self.steps if step.after["state"] != "initial"), -RECORDING_LAG)
        return first + RECORDING_LAG


def _book(params: dict[str, Any], base: RuleBook | None) -> RuleBook:
    given = params["competition"]
    is_hsl = "throwIn" in given["setPlays"]
    base = base or RuleBook.load("hsl-2026" if is_hsl else "spl-2025")
    changes: dict[str, Any] = {
        ours: seconds(given[theirs]) for theirs, ours in names.DURATIONS.items() if theirs in given
    }
    changes |= {ours: given[theirs] for theirs, ours in names.COUNTS.items() if theirs in given}
    changes["set_plays"] = {
        names.SET_PLAYS[name]: {
            "ready": seconds(times["readyDuration"]),
            "seconds": seconds(times["duration"]),
        }
        for name, times in given["setPlays"].items()
        if name in names.SET_PLAYS
    }
    changes["penalties"] = {
        "illegal_position_in_set" if name == "illegalPositionInSet" else names.OFFENCES[name]: {
            "seconds": seconds(penalty["duration"]),
            "counts": penalty["incremental"],
        }
        for name, penalty in given["penalties"].items()
        if name in names.OFFENCES
    }
    shots = {"shots": given["penaltyShots"], "sudden_death": given["suddenDeathPenaltyShots"]}
    return base.changed(
        **changes,
        shoot_out=shots | {"seconds": seconds(given["penaltyShotDuration"])},
        needs_winner=True,  # the operator decides whether a draw stands
        clock_runs_in_ready=not params["game"].get("long", False),
        clock_runs_when_stopped=not is_hsl or "motionInStop" in given["penalties"],  # from version 20 on
        stop_play=is_hsl,
        timer_starts_when_placed=is_hsl,
        surcharge_on_every_removal=is_hsl,
    )
