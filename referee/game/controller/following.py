"""Following a game by its controller's log, which also settles our own calls."""

from collections import deque
from collections.abc import Iterator

from referee.game import actions as do
from referee.game.actions import Change
from referee.game.controller.script import Script, Step
from referee.game.controller.settling import Settling
from referee.game.controller.translation import observed, translated
from referee.game.state import GameState
from referee.game.watch import Watch

CLICK_SECONDS = 4.0  # by which the log may trail the referee's signal


def opening(script: Script) -> Iterator[Change]:
    time, left_starts = -script.offset, script.home_is_left == (script.first_kick_off == "home")
    yield do.Observe(time, "initial", kicking="left" if left_starts else "right", by="log")
    yield do.NameTeams(time, script.sides, by="log")


def actions_of(script: Script, step: Step, state: GameState) -> Iterator[Change]:
    time = step.time - script.offset
    if step.action["type"] == "undo":
        yield do.HoldTimers(time, step.action["args"]["until"] - script.offset, by="log")
    else:
        yield from translated(time, step.action, step.after, state, script.home_is_left)


class LogFollower:
    def __init__(self, watch: Watch, script: Script) -> None:
        self._watch, self._script = watch, script
        self._opening = opening(script)
        self._steps, self._reports = deque(script.steps), deque(script.reports)
        self._settling = Settling(watch)

    def steps(self) -> Iterator[Change]:
        """Each is applied before the next is worked out."""
        watch, script = self._watch, self._script
        now = watch.time + script.offset
        yield from self._opening
        while self._steps and self._steps[0].time <= now:
            step = self._steps.popleft()
            yield from actions_of(script, step, watch.state)
            state = watch.state
            told = observed(step.time - script.offset, step.after, state, script.home_is_left)
            ours = state.period, state.stage, state.set_play, state.kicking, state.stopped
            if ours != (told.period, told.stage, told.set_play, told.kicking, told.stopped):
                yield told
        while self._reports and self._reports[0].time <= now:
            if now - (report := self._reports.popleft()).time < 1:
                watch.roster.hear(report, watch.state, watch.robots)
        watch.knows_stage = bool(self._steps) and self._steps[0].time - now > CLICK_SECONDS
        yield from self._settling.steps("log")

    @property
    def has_ended(self) -> bool:
        """The log says nothing of the time from here on."""
        return not self._steps and self._watch.time + self._script.offset > self._script.end
