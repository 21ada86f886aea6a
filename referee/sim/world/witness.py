"""The offences and turns of the game that really happened, by exact places and the rule books' words."""

import math
from typing import NamedTuple

from referee.sim.world.orders import Incident, League, Orders
from referee.sim.world.places import beyond_lines, point
from referee.sim.world.walker import Walker
from referee.sim.world.world import World


class Limits(NamedTuple):
    """Seconds."""

    fallen: float
    local_stuck: float
    free_kick: float


LIMITS: dict[League, Limits] = {"spl": Limits(5, 30, 30), "hsl": Limits(20, 10, 45)}
INACTIVE, GLOBAL_STUCK, KICK_OFF, TO_CLEAR, TO_SETTLE = 10, 30, 10, 10, 1  # seconds
MOVED, NEAR_BALL, AT_BALL = 0.1, 1.0, 0.5  # metres
GOAL_AREA_ROBOTS = 3
# An offence that ends within so many seconds of becoming one may be let go.
GRACE = {"fallen_robot": 11.0, "inactive_robot": 25.0, "local_game_stuck": 3.0, "global_game_stuck": 3.0}
USUAL_GRACE = 1.5


class Witness:
    """A mind that only adds to the world's incidents."""

    def __init__(self, world: World) -> None:
        self._world, self._limits, self._orders = world, LIMITS[world.league], world.orders
        self._since: dict[tuple[str, Walker | None], float] = {}
        self._open: dict[tuple[str, Walker | None], Incident] = {}
        self._in_area: dict[Walker, None] = {}  # their own goal area, in the order of entering
        self._stands: dict[Walker, complex] = {}
        self._changed, self._resting, self._placed = 0.0, world.ball.place, world.ball.place
        self._protected = False  # the ball is still the takers' alone

    def __call__(self) -> None:
        world, orders = self._world, self._world.orders
        if orders is not self._orders:
            self._note_change(self._orders, orders)
            self._orders = orders
        if self._protected:
            self._watch_restart()
        robots = world.in_the_game()
        self._in_area = dict.fromkeys(
            r for r in (*self._in_area, *robots) if r in robots and self._in_goal_area(r)
        )
        for robot in world.robots:
            self._watch(robot, robot in robots and (robot.team, robot.number) not in orders.held)
        moved = abs(world.ball.place - self._resting) > MOVED
        self._resting = world.ball.place if moved else self._resting
        nearest = min((abs(robot.place - world.ball.place) for robot in robots), default=math.inf)
        stalled = orders.in_play and not orders.set_play and not moved
        self._holds("local_game_stuck", None, stalled and nearest < AT_BALL, self._limits.local_stuck)
        self._holds("global_game_stuck", None, stalled and nearest > NEAR_BALL, GLOBAL_STUCK)

    def _note_change(self, before: Orders, now: Orders) -> None:
        if (before.stage, before.stopped, before.in_play) != (now.stage, now.stopped, now.in_play):
            self._changed, self._placed = self._world.time, self._world.ball.place
            self._protected = now.in_play and now.set_play is not None and now.kicking is not None
        if (before.stage, now.stage) == ("set", "playing") and now.kicking:
            self._happens("kick_off", now)
        if before.stage != now.stage == "finished":
            self._happens("half_end", Orders(now.sides))

    def _watch_restart(self) -> None:
        world = self._world
        limit = KICK_OFF if world.restart.set_play == "kick_off" else self._limits.free_kick
        expired = world.time - self._changed >= limit
        if expired or abs(world.ball.place - self._placed) > MOVED:
            self._protected = False
            self._happens("ball_free", Orders(world.orders.sides), due=expired)

    def _happens(self, kind: str, orders: Orders, due: bool = True) -> None:
        time = self._world.time
        self._world.incidents.append(Incident(time, kind, orders.takers, (0, 0), time, due))

    def _watch(self, robot: Walker, liable: bool) -> None:
        world, orders = self._world, self._orders
        active = liable and orders.stage in ("ready", "set", "playing")
        self._holds("fallen_robot", robot, active and robot.helpless, self._limits.fallen)
        self._holds("inactive_robot", robot, active and robot.switched_off, INACTIVE)
        x, y = world.field.carpet
        at_edge = max(abs(robot.place.real) - x, abs(robot.place.imag) - y) > -robot.radius
        self._holds("leaving_field", robot, active and at_edge)
        self._holds("illegal_position", robot, active and self._is_misplaced(robot))
        if world.time - self._changed < TO_SETTLE or not liable or robot.down:
            self._stands[robot] = robot.place
        walked = abs(robot.place - self._stands.setdefault(robot, robot.place)) > MOVED
        self._holds("motion_in_set", robot, walked and orders.stage == "set")
        self._holds("motion_in_standby", robot, walked and orders.stage == "standby")
        self._holds("motion_in_stop", robot, walked and orders.stopped)

    def _is_misplaced(self, robot: Walker) -> bool:
        world, orders, field = self._world, self._orders, self._world.field
        end, taking = orders.end_of(robot.team), robot.team == orders.takers
        clearance, marks = field.circle_radius + robot.radius, field.markings
        if orders.set_play == "kick_off" and (orders.stage == "set" or (self._protected and not taking)):
            if abs(robot.place) < clearance:
                return not taking
            off_field = orders.stage == "set" and beyond_lines(field, robot.place) > robot.radius
            return off_field or end * robot.place.real < robot.radius
        if not orders.in_play:
            return False
        if self._protected and not taking and world.time - self._changed > TO_CLEAR:
            if world.league == "hsl" and world.restart.set_play == "goal_kick":
                return self._is_in(robot, -end, marks.penalty_area_length, marks.penalty_area_width)
            return abs(robot.place - world.ball.place) < clearance
        return robot in [own for own in self._in_area if own.team == robot.team][GOAL_AREA_ROBOTS:]

    def _in_goal_area(self, robot: Walker) -> bool:
        marks = self._world.field.markings
        return self._is_in(
            robot, self._orders.end_of(robot.team), marks.goal_area_length, marks.goal_area_width
        )

    def _is_in(self, robot: Walker, end: int, depth: float, width: float) -> bool:
        """Whether a foot is in an area before a goal."""
        from_line = self._world.field.half_length - end * robot.place.real
        return max(from_line - depth, abs(robot.place.imag) - width / 2) < robot.radius and depth > 0

    def _holds(self, kind: str, robot: Walker | None, condition: bool, limit: float = 0.0) -> None:
        """An incident begins once the condition has held for `limit` seconds, and lasts while it does."""
        key, world = (kind, robot), self._world
        if not condition:
            if key in self._since:
                del self._since[key]
                self._open.pop(key, None)
            return
        if world.time - self._since.setdefault(key, world.time) < limit:
            return
        if key not in self._open:
            team, number, place = (
                (robot.team, robot.number, robot.place) if robot else (None, None, self._resting)
            )
            self._open[key] = Incident(world.time, kind, team, point(place), world.time, False, number)
            world.incidents.append(self._open[key])
        incident = self._open[key]
        incident.until, incident.due = world.time, world.time - incident.time >= GRACE.get(kind, USUAL_GRACE)
