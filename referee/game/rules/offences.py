"""Turns lasting suspicions of robots into calls, each made once."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from referee.game.rules.calls import seen
from referee.game.watch import Tracked, Watch
from referee.geometry.records import Call, Offence, Point, SetPlay

GAP_SECONDS = 0.5  # without the suspicion, after which it starts afresh
QUIET_SECONDS = 15.0  # the same once it has been called: people need time to remove the robot
SAME_ROBOT = 0.4  # metres within which a new track continues an offence
HANDLED_SECONDS = 2.0


class Suspicion(NamedTuple):
    robot: Tracked
    offence: Offence
    reason: str
    lasting: float = 1.0  # seconds for which it must hold
    sure: bool = True
    restart: SetPlay | None = None


Rule = Callable[[Watch], Iterable[Suspicion]]


@dataclass
class _Episode:
    offence: Offence
    robot: int  # its key
    place: Point
    since: float
    until: float
    called: bool = False


class OffenceJudge:
    def __init__(self, watch: Watch, rules: Sequence[Rule]) -> None:
        self._watch, self._rules = watch, rules
        self._episodes: list[_Episode] = []

    def update(self) -> Iterator[Call]:
        watch, time = self._watch, self._watch.time
        self._episodes = [
            each
            for each in self._episodes
            if time - each.until <= (QUIET_SECONDS if each.called else GAP_SECONDS)
        ]
        for suspicion in [each for rule in self._rules for each in rule(watch)]:
            robot = suspicion.robot
            if watch.state.book.policy(suspicion.offence) == "off" or robot.side is None:
                continue
            episode = self._episode(suspicion)
            if time - robot.handled < HANDLED_SECONDS:
                episode.since = time
            elif (
                not episode.called
                and time - episode.since >= suspicion.lasting
                and time - robot.seen < GAP_SECONDS
            ):
                episode.called = True
                yield self._call(suspicion, episode)

    def _episode(self, suspicion: Suspicion) -> _Episode:
        robot, time = suspicion.robot, self._watch.time
        for episode in self._episodes:
            same = episode.robot == robot.key or (
                robot.first_seen > episode.since and math.dist(episode.place, robot.position) < SAME_ROBOT
            )
            if same and episode.offence == suspicion.offence:
                episode.robot, episode.place, episode.until = robot.key, robot.position, time
                return episode
        self._episodes.append(_Episode(suspicion.offence, robot.key, robot.position, time, time))
        return self._episodes[-1]

    def _call(self, suspicion: Suspicion, episode: _Episode) -> Call:
        robot, reason = suspicion.robot, suspicion.reason
        if robot.number is None:
            reason += " Its number is not known."
        elif not robot.number_is_sure:
            reason += " Its track may have been swapped with a team mate's."
        sure = suspicion.sure and robot.colour_is_sure and robot.number is not None and robot.number_is_sure
        call = seen(self._watch, suspicion.offence, robot.side, reason, sure, episode.since, robot.position)
        return replace(call, player=robot.number, track=robot.id, restart=suspicion.restart)
