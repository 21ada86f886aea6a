"""Jersey numbers. None is ever guessed."""

import math
from collections.abc import Iterable, Sequence
from itertools import combinations
from typing import NamedTuple

from referee.game.places import direction
from referee.game.state import GameState
from referee.game.watch.robots import Tracked
from referee.geometry.records import SIDES, Point, Side

REPORT_METRES, CLEARLY_NEARER = 0.5, 0.4  # a robot knows its own place only so well
AGREEING_REPORTS = 3
MIXING = 0.4  # robot heights between team mates, at which their tracks may swap


class Report(NamedTuple):
    """Where a robot says that it is, with +x towards the goal that it attacks."""

    time: float
    home: bool
    player: int
    position: Point


class Roster:
    def __init__(self) -> None:
        self._agreement: dict[tuple[bool, int], tuple[int, int]] = {}  # a number's track, and for how long
        self._penalised: dict[tuple[bool, int], float] = {}  # since when
        self._named: dict[int, int] = {}

    def update(self, state: GameState, robots: Sequence[Tracked], time: float) -> None:
        for one, other in combinations(robots, 2):
            mixing = one.colour == other.colour and (one.number or other.number)
            if mixing and math.dist(one.position, other.position) < MIXING * one.height:
                one.number_is_sure = other.number_is_sure = False
        for robot in robots:
            if (number := state.numbers.get(robot.id)) != self._named.get(robot.id):
                self._named = {**self._named, robot.id: number} if number else dict(state.numbers)
                give(robot, number, robots)
        self._follow_penalties(state, robots, time)

    def hear(self, report: Report, state: GameState, robots: Sequence[Tracked]) -> None:
        side = state.side_of(report.home)
        place = tuple(-direction(side) * value for value in report.position)
        mates = sorted(
            (math.dist(robot.position, place), i) for i, robot in enumerate(robots) if robot.side == side
        )
        key = report.home, report.player
        if (
            not mates
            or mates[0][0] > REPORT_METRES
            or (mates[1:] and mates[1][0] < mates[0][0] + CLEARLY_NEARER)
        ):
            self._agreement.pop(key, None)
            return
        robot = robots[mates[0][1]]
        track, count = self._agreement.get(key, (robot.id, 0))
        self._agreement[key] = robot.id, (count := count + 1 if track == robot.id else 1)
        if count >= AGREEING_REPORTS:
            give(robot, report.player, robots)

    def _follow_penalties(self, state: GameState, robots: Sequence[Tracked], time: float) -> None:
        """If one number is missing, and one robot has since been put beside the field, it is that one."""
        self._penalised = {
            (team.home, number): self._penalised.get((team.home, number), time)
            for team in (state.left, state.right)
            for number, player in enumerate(team.players, 1)
            if player.penalty and player.is_serving and not player.penalty.startswith("motion_in_s")
        }
        for side in SIDES if self._penalised else ():
            self._match_leaver(side, state, robots)

    def _match_leaver(self, side: Side, state: GameState, robots: Sequence[Tracked]) -> None:
        mates = [robot for robot in robots if robot.side == side]
        known = {robot.number for robot in mates if robot.waiting_since is not None}
        own = {
            number: since
            for (home, number), since in self._penalised.items()
            if home == state.team(side).home
        }
        missing = [number for number in own if number not in known]
        if len(missing) == 1:
            since = own[missing[0]]
            leavers = [
                r for r in mates if r.waiting_since and r.waiting_since > since and r.number not in own
            ]
            if len(leavers) == 1 and not (leavers[0].number and leavers[0].number_is_sure):
                give(leavers[0], missing[0], robots)


def give(robot: Tracked, number: int | None, robots: Iterable[Tracked]) -> None:
    for other in robots:
        if other.colour == robot.colour and other.number == number:
            other.number = None
    robot.number, robot.number_is_sure = number, True
