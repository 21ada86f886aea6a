"""A robot that does not get up. Its attempts cannot be seen, so it gets the time that they would take."""

from collections.abc import Iterator

from referee.game.rules.offences import Suspicion
from referee.game.watch import Watch


def fallen_robots(watch: Watch) -> Iterator[Suspicion]:
    if not watch.state.is_on:
        return
    limits = watch.state.book.limits
    for robot in watch.players:
        if robot.fallen and robot.down_for >= limits.fallen_seconds + limits.diving_seconds * watch.is_keeper(
            robot
        ):
            yield Suspicion(robot, "fallen_robot", f"It has been down for {robot.down_for:.0f} s.", 0)
