"""Falls: a robot seen standing that then stays down."""

from dataclasses import dataclass

from referee.geometry.records import Robot

SETTLED = 1.0  # seconds that a posture must last; a stumble or a failed attempt to get up is shorter


@dataclass(slots=True)
class Falls:
    """Of one robot. One that is first seen lying has not been seen to fall."""

    value: float = 0
    _down: bool | None = None
    _changing_since: float | None = None

    def add(self, time: float, robot: Robot) -> None:
        if self._down is None or robot.fallen == self._down:
            self._down, self._changing_since = bool(robot.fallen), None
        elif self._changing_since is None:
            self._changing_since = time
        elif time - self._changing_since >= SETTLED:
            self._down, self._changing_since = bool(robot.fallen), None
            self.value += self._down
