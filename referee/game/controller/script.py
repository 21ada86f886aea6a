"""A log as a game: its rule numbers, its actions with undo resolved, and the robots' reports."""

import base64
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple, get_args

from referee.errors import RefereeError
from referee.game.book import RuleBook
from referee.game.controller import names
from referee.game.controller.entries import Entry, read_entries, seconds
from referee.game.controller.replies import RETURN_V4, reply_of
from referee.game.controller.translation import observed, translated
from referee.game.state import GameState, Stage
from referee.game.watch.roster import Report
from referee.geometry.records import COLOURS, Sides

LATEST = 1e6  # seconds from the controller's launch
_FILE_NAME = re.compile(r"log_[\d-]+_[\d-]+_(?P<home>[^_]+)_(?P<away>[^_]+)")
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
    names: dict[str, str] = field(default_factory=dict)  # of the teams, by colour

    @classmethod
    def read(cls, path: Path, base: RuleBook | None = None) -> "Script":
        """The log's own numbers take the place of those in `base`."""
        entries = list(read_entries(path))
        time = 0.0
        try:
            script = cls._opening(entries[0].content["params"], base)
            script.names = _names(path, entries[0].content["params"]["game"]["teams"])
            for entry, following in zip(entries, [*entries[1:], None], strict=True):
                if not 0 <= entry.time <= LATEST:
                    raise ValueError(f"the next entry's time, {entry.time:g} s, is not from 0 to {LATEST:g}")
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
        reply = reply_of(base64.b64decode(entry.content["data"])[: RETURN_V4.size])
        if reply and reply.position and reply.team in self.numbers:
            self.reports.append(Report(entry.time, self.numbers[reply.team], reply.player, reply.position))

    def cut(self, start: float, seconds: float) -> None:
        """Take out a stretch that was not filmed. What was decided in it then happens at once."""

        def moved(time: float) -> float:
            return time if time < start else max(time - seconds, start)

        for step in self.steps:
            if step.action["type"] == "undo":
                step.action["args"]["until"] = moved(step.action["args"]["until"])
        self.steps = [step._replace(time=moved(step.time)) for step in self.steps]
        kept = (report for report in self.reports if not start <= report.time < start + seconds)
        self.reports, self.end = [each._replace(time=moved(each.time)) for each in kept], moved(self.end)


def _names(path: Path, teams: dict[str, Any]) -> dict[str, str]:
    """The log holds only the teams' numbers. Their names are in that of the file."""
    named = _FILE_NAME.fullmatch(path.stem)
    return {
        teams[team]["fieldPlayerColor"]: named[team] if named else f"Team {teams[team]['number']}"
        for team in ("home", "away")
    }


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
