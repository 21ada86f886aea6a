"""What the robots' places say about the game."""

import math

from referee.game.places import CENTRE, beyond_lines, direction
from referee.game.watch import Tracked, Watch
from referee.game.watch.restart import Restart
from referee.geometry.records import Side

OVER_THE_LINE = 0.15  # metres
AT_THE_TOUCHLINE = 0.3
SHORTEST_READY = 8.0  # seconds, in which robots find themselves and set off
MOST = 0.8  # of the robots


def on_field(watch: Watch) -> list[Tracked]:
    return [robot for robot in watch.players if robot.waiting_since is None]


def all_still(robots: list[Tracked], seconds: float) -> bool:
    """A track that is only just born may belong to a robot that has long stood there."""
    known = [robot for robot in robots if robot.seen - robot.first_seen >= seconds]
    return len(known) > len(robots) / 2 and all(robot.still_for >= seconds or robot.fallen for robot in known)


def in_own_halves(watch: Watch, robots: list[Tracked], swapped: bool = False) -> bool:
    """As for a kick-off, but for a stray or two."""
    known = [(robot, direction(robot.side) * (-1 if swapped else 1)) for robot in robots if robot.side]
    strays = sum(
        own * robot.position[0] < -OVER_THE_LINE
        and math.dist(robot.position, CENTRE) > watch.field.circle_radius
        for robot, own in known
    )
    return len(known) >= 2 and strays <= (len(known) + 1) // 5


def lined_up(watch: Watch) -> bool:
    """At the touchlines, as before a half."""
    field = watch.field
    beside = [
        robot
        for robot in watch.robots
        if abs(robot.position[1]) > field.half_width - AT_THE_TOUCHLINE
        and robot.still_for >= 1.5
        and not robot.fallen
    ]
    # Two or three may merely be penalised.
    inside = [robot for robot in watch.robots if beyond_lines(field, robot.position) < -AT_THE_TOUCHLINE]
    return len(beside) >= max(4, MOST * len(watch.robots)) and len(inside) <= 1


def at_touchlines(watch: Watch, robots: list[Tracked]) -> bool:
    beside = sum(abs(robot.position[1]) > watch.field.half_width - AT_THE_TOUCHLINE for robot in robots)
    return beside > len(robots) / 2


def ends_are_swapped(watch: Watch, robots: list[Tracked]) -> bool | None:
    """None unless both teams stand in halves of their own."""
    if len(robots) < 4 or len({robot.side for robot in robots} - {None}) < 2:
        return None
    return next((swapped for swapped in (False, True) if in_own_halves(watch, robots, swapped)), None)


def takers(watch: Watch) -> Side | None:
    """Only the team that kicks off may be in the circle."""
    distance, robot = watch.nearest(CENTRE)
    return robot.side if robot and distance < watch.field.circle_radius else None


def at_the_ball(watch: Watch, restart: Restart) -> Side | None:
    """The team that has walked up to a placed ball, while the other keeps its distance."""
    if restart.place is None or not watch.state.in_play:
        return None
    room = watch.state.book.limits.free_kick_distance or watch.field.circle_radius
    near = [robot for robot in watch.players if math.dist(robot.position, restart.place) < room]
    coming = (
        math.dist(robot.trail[0][1], restart.place) - math.dist(robot.position, restart.place) > OVER_THE_LINE
        and math.dist(robot.position, restart.place) < room - OVER_THE_LINE
        for robot in near
    )
    alone = len({robot.side for robot in near}) == 1 and all(robot.colour_is_sure for robot in near)
    return near[0].side if alone and any(coming) and watch.time - restart.placed > 2 else None
