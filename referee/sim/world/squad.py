"""A team of robots that plays, obeys its orders, and now and then breaks down or breaks a rule."""

import cmath
import math

from numpy.random import Generator

from referee.geometry.records import Colour
from referee.sim.poses import LYING, LYING_ON_BACK, SQUATTING
from referee.sim.world.places import beyond_lines, sign, unit, within
from referee.sim.world.walker import Plan, Walker
from referee.sim.world.world import World

# Shares of the half length and half width, for a team that defends +x. Number 1 keeps goal.
FORMATION = (0.94, 0.27, 0.6 + 0.25j, 0.2 - 0.55j, 0.22 + 0.6j, 0.62 - 0.35j, 0.42 + 0.05j)
# Mean seconds of one robot's play between mishaps.
STUMBLE, BREAKDOWN, SWITCH_OFF, STRAY = 200, 3000, 6000, 5000
# Odds at each restart.
FALSE_START, MISPLACED, GREEDY = 0.08, 0.08, 0.1
AIM, MISKICK, MISKICKS = (
    0.17,
    1.0,
    0.25,
)  # radians by which a kick and a bad kick strays; the share of bad ones


class Squad:
    """A mind for the robots of one colour. With `mishaps` at 0 they never fall or offend."""

    def __init__(self, world: World, team: Colour, rng: Generator, mishaps: float = 1.0) -> None:
        self._world, self._team, self._rng, self._mishaps = world, team, rng, mishaps
        self._stage, self._posts = "", dict[Walker, complex]()
        self._heading_for: dict[Walker, complex] = {}
        self._chaser: Walker | None = None
        self._aim, self._trying = 0j, 0.0

    def __call__(self) -> None:
        world, orders = self._world, self._world.orders
        robots = [r for r in world.in_the_game(self._team) if (r.team, r.number) not in orders.held]
        if (stage := "stop" if orders.stopped else orders.stage) != self._stage:
            self._stage = stage
            self._begin(robots)
        free = [robot for robot in robots if robot.plan is None]
        if stage == "ready":
            for robot in free:
                robot.step(self._posts.get(robot) or self.post(robot), 0)
        elif stage == "playing":
            self._play(free)

    def post(self, robot: Walker) -> complex:
        """Where it waits for a kick-off."""
        field, orders, share = self._world.field, self._world.orders, FORMATION[robot.number - 1]
        place = complex(share.real * field.half_length, share.imag * field.half_width)
        if robot.number == 2:
            place = 0.6 * robot.height if orders.takers == self._team else field.circle_radius + 0.45
        return orders.end_of(self._team) * place

    def _begin(self, robots: list[Walker]) -> None:
        rng, players = self._rng, [robot for robot in robots if robot.number > 2 and robot.plan is None]
        self._posts = {r: self.post(r) + complex(*rng.uniform(-0.12, 0.12, 2)) for r in robots}
        if not players:
            return
        culprit, luck = players[rng.integers(len(players))], rng.random() / (self._mishaps or 1e-9)
        if self._stage == "ready" and luck < MISPLACED:
            self._posts[culprit] = -self._world.orders.end_of(self._team) * complex(0.7, rng.choice((-2, 2)))
        if self._stage in ("set", "standby", "stop") and luck < FALSE_START:
            culprit.plan = self._false_start(culprit)

    def _false_start(self, robot: Walker) -> Plan:
        yield from robot.wait(1.5)
        yield from robot.go(robot.place + 0.55j * -sign(robot.place.imag))

    def _play(self, robots: list[Walker]) -> None:
        world, orders, ball = self._world, self._world.orders, self._world.ball
        theirs = orders.set_play is not None and orders.takers not in (None, self._team)
        if orders.set_play == "kick_off" and theirs:
            return
        goal = orders.end_of(self._team) * world.field.half_length
        near_goal = abs(ball.place - goal) < 0.25 * world.field.half_length and not orders.set_play
        able = [r for r in robots if (r.number > 1 or near_goal) and orders.in_play and not theirs]
        scored = ball.in_net and (ball.moving or beyond_lines(world.field, ball.place) > ball.radius)
        chaser = min([] if scored else able, key=self._effort, default=None)
        if chaser is not self._chaser or ball.moving or not self._trying:
            self._chaser, self._trying = chaser, 0.0
            self._aim = self._choose_aim(chaser) if chaser else 0
        for robot in robots:
            if orders.in_play and not orders.set_play and self._has_mishap(robot):
                continue
            if robot is chaser:
                self._chase(robot)
            elif robot.number == 1:
                self._keep_goal(robot, goal)
            else:
                self._support(robot, theirs)

    def _effort(self, robot: Walker) -> float:
        """Whoever took a restart leaves the next touch to another."""
        world = self._world
        alone = {touch.robot for touch in world.touches if touch.robot.team == self._team} == {robot}
        return abs(robot.place - world.ball.place) - 0.3 * (robot is self._chaser) + 3 * alone

    def _choose_aim(self, robot: Walker) -> complex:
        world, field = self._world, self._world.field
        goal = -world.orders.end_of(self._team) * (field.half_length + 0.5)
        first = not any(touch.deliberate and touch.robot.team == self._team for touch in world.touches)
        mates = [mate for mate in world.in_the_game(self._team) if mate is not robot and mate.number > 1]
        if first and mates and self._rng.random() > GREEDY * self._mishaps:
            mate = min(mates, key=lambda mate: abs(mate.place - goal) + abs(mate.place - robot.place))
            return mate.place + 0.8 * unit(goal - mate.place)
        return goal + 0.35j * field.goal.inner_width * self._rng.choice((-1, 1))

    def _chase(self, robot: Walker) -> None:
        ball, rng = self._world.ball, self._rng
        self._trying += 1 / self._world.rate if abs(robot.place - ball.place) < robot.height else 1e-6
        if robot.line_up(ball, self._aim, slack=0.03 + 0.02 * self._trying) and abs(ball.velocity) < 0.15:
            way = self._aim - ball.place
            length = min(
                abs(way) * rng.uniform(0.8, 1.5), rng.uniform(0.4, 1.2) * self._world.field.half_length
            )
            stray = rng.normal(0, MISKICK if rng.random() < MISKICKS else AIM)
            target = ball.place + unit(way) * cmath.rect(length, stray)
            robot.plan, self._trying = robot.kick(ball, ball.velocity_to(target)), 0.0

    def _keep_goal(self, robot: Walker, goal: float) -> None:
        ball, mouth = self._world.ball, self._world.field.goal.inner_width / 2
        arrives = (robot.place - ball.place).real / ball.velocity.real if ball.velocity.real else math.inf
        passes = ball.place + ball.velocity * min(arrives, 9)
        shot = 0.5 < arrives < 0.8 and 0.3 < abs(passes - robot.place) / robot.height < 1
        if shot and self._rng.random() < 3 / self._world.rate:
            robot.plan = robot.dive(passes, self._rng.uniform(1, 3))
        else:
            self._drift(robot, within(FORMATION[0] * goal + 0.2j * ball.place.imag, abs(goal), mouth), 0.15)

    def _support(self, robot: Walker, theirs: bool) -> None:
        world, field, share = self._world, self._world.field, FORMATION[robot.number - 1]
        ball = complex(*world.orders.spot) if world.orders.spot else world.ball.place
        end = world.orders.end_of(self._team)
        home = end * complex(
            (1.7 * share.real - 0.55) * field.half_length, 0.8 * share.imag * field.half_width
        )
        target = within(home + 0.4 * ball, 0.78 * field.half_length, 0.9 * field.half_width)
        # A goal kick clears the whole penalty area in the HSL.
        room = field.circle_radius + 0.45 if theirs else 0.8
        if theirs and world.orders.set_play == "goal_kick":
            target = within(target, field.half_length - field.markings.penalty_area_length - 0.4, math.inf)
        if abs(target - ball) < room:
            target = ball + room * unit(unit(target - ball) - 1.5 * unit(ball))
        if abs(robot.place - ball) < room - 0.1:  # round the ball, not through it
            target = robot.place + 0.5 * unit(unit(robot.place - ball) + 0.9 * unit(target - robot.place))
        self._drift(robot, within(target, field.half_length + 0.2, field.half_width + 0.2), 0.3)

    def _drift(self, robot: Walker, target: complex, slack: float) -> None:
        """It only sets off when its place has moved by more than `slack`."""
        if abs(self._heading_for.get(robot, math.inf) - target) > slack:
            self._heading_for[robot] = target
        robot.step(self._heading_for[robot], self._world.ball.place)

    def _has_mishap(self, robot: Walker) -> bool:
        rng, carpet = self._rng, self._world.field.carpet[1]
        luck = rng.random() * self._world.rate / (self._mishaps or 1e-9)
        if luck < 1 / BREAKDOWN:
            robot.plan = robot.fall(math.inf)
        elif (luck := luck - 1 / BREAKDOWN) < 1 / SWITCH_OFF and robot.number > 1:
            robot.plan = switch_off(robot)
        elif (luck := luck - 1 / SWITCH_OFF) < 1 / STRAY and robot.number > 1:
            robot.plan = self._stray(robot, complex(robot.place.real, sign(robot.place.imag) * carpet))
        elif luck - 1 / STRAY < 1 / STUMBLE:
            robot.plan = robot.fall(rng.uniform(0.5, 3.5), LYING if rng.random() < 0.5 else LYING_ON_BACK)
        return robot.plan is not None

    def _stray(self, robot: Walker, edge: complex) -> Plan:
        while self._stage == "playing" and not robot.step(edge):
            yield
        yield from robot.wait(5)


def switch_off(robot: Walker) -> Plan:
    robot.switched_off = True
    yield from robot.assume(SQUATTING, 1)
    yield from robot.wait(math.inf)
