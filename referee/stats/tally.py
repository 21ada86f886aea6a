"""The statistics of a match, gathered scene by scene."""

from collections import defaultdict
from collections.abc import Callable
from typing import Protocol

from referee.game.state import GameState
from referee.geometry.records import Colour, Robot, Scene
from referee.match.layout import Statistic
from referee.stats.distance import Distance
from referee.stats.falls import Falls
from referee.stats.goals import goals


class RobotStatistic(Protocol):
    value: float

    def add(self, time: float, robot: Robot) -> None: ...


ROBOT_STATISTICS: dict[tuple[str, str], Callable[[], RobotStatistic]] = {
    ("distance", "m"): Distance,
    ("falls", "count"): Falls,
}


class Tally:
    def __init__(self) -> None:
        self.teams: dict[int, Colour] = {}  # each track's last known team
        self._by_robot: dict[tuple[str, str], dict[int, RobotStatistic]] = {
            key: defaultdict(kind) for key, kind in ROBOT_STATISTICS.items()
        }

    def add(self, scene: Scene) -> None:
        for robot in scene.robots:
            if robot.team:
                self.teams[robot.id] = robot.team
            for by_robot in self._by_robot.values():
                by_robot[robot.id].add(scene.time, robot)

    def rows(self, state: GameState) -> list[Statistic]:
        rows = goals(state)
        for (name, unit), by_robot in self._by_robot.items():
            totals = {state.name("left"): 0.0, state.name("right"): 0.0}
            for robot, statistic in by_robot.items():
                if statistic.value:
                    team = self.teams.get(robot, "unknown")
                    totals[team] = totals.get(team, 0.0) + statistic.value
            rows += [Statistic(name, team, None, round(total, 1), unit) for team, total in totals.items()]
        return rows
