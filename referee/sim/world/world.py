"""Bodies and a ball on a field, and the truth about what the ball did."""

import math
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

from referee.geometry.field import Field
from referee.geometry.records import Colour
from referee.sim.actors import Actor
from referee.sim.looks import Look
from referee.sim.play import crossing
from referee.sim.world.ball import FreeBall
from referee.sim.world.orders import Incident, League, Orders
from referee.sim.world.places import beyond_lines, point, unit
from referee.sim.world.walker import Walker

BALL_STEP = 0.005  # seconds
SHOULDERS = 0.24  # the radius that others keep clear, in heights of the body


class Touch(NamedTuple):
    time: float
    robot: Walker
    deliberate: bool


class World:
    """`minds` are called once a tick, and move whoever has no plan of their own."""

    def __init__(self, field: Field, ball: FreeBall, orders: Orders, rate: int) -> None:
        self.field, self.ball, self.orders, self.rate = field, ball, orders, rate
        self.league: League = "spl" if field.name.startswith("spl") else "hsl"
        self.robots: list[Walker] = []
        self.people: list[Walker] = []
        self.spare_balls: list[FreeBall] = []
        self.minds: list[Callable[[], object]] = []
        self.incidents: list[Incident] = []
        self.blasts: list[tuple[float, float]] = []  # the start and the length of each of the whistle's
        self.touches: list[Touch] = []  # since the last restart
        self.restart = Orders(orders.sides)  # the orders under which that was taken
        self.ticks, self._is_out = 0, False

    @property
    def time(self) -> float:
        return self.ticks / self.rate

    def add(self, look: Look, place: complex, team: Colour | None = None) -> Walker:
        """A robot with its team's next number, or without a team a person."""
        number = 1 + sum(robot.team == team for robot in self.robots)
        walker = Walker(look, place, team, number, 1 / self.rate)
        (self.people if team is None else self.robots).append(walker)
        return walker

    def whistle(self, *lengths: float) -> None:
        start = self.time
        for length in lengths:
            self.blasts.append((start, length))
            start += length + 0.3

    def in_the_game(self, team: Colour | None = None) -> list[Walker]:
        """The robots, of one team or of both, that are not serving a penalty off the field."""
        off = self.orders.removed
        playing = (r for r in self.robots if not r.handled and (r.team, r.number) not in off)
        return [robot for robot in playing if team in (None, robot.team)]

    def run_until(self, time: float) -> None:
        while self.ticks < round(time * self.rate):
            self._tick()

    def actors(self, time: float) -> list[Actor]:
        """A script for `film`: the ball, the robots, the people and the spare balls."""
        self.run_until(time)
        walkers = [walker.actor() for walker in (*self.robots, *self.people)]
        return [self.ball.actor(), *walkers, *(ball.actor() for ball in self.spare_balls)]

    def _tick(self) -> None:
        for walker in (*self.robots, *self.people):
            walker.begin_tick()
        for mind in self.minds:
            mind()
        self._keep_apart()
        if self.orders.set_play and not self.orders.in_play:
            self.restart, self.touches = self.orders, []
        self.touches += [Touch(self.time, robot, True) for robot in self.robots if robot.kicked]
        self._move_ball()
        self.ticks += 1

    def _keep_apart(self) -> None:
        """Whoever walks into another is turned aside."""
        for one, other in combinations((robot for robot in self.robots if not robot.lift), 2):
            offset = one.place - other.place
            overlap = SHOULDERS * (one.height + other.height) - abs(offset)
            if overlap > 0:
                for robot, away in ((one, unit(offset)), (other, -unit(offset))):
                    robot.place += min(overlap, 1.2 * abs(robot.velocity) / self.rate) * away * (1 + 0.5j)

    def _move_ball(self) -> None:
        ball, steps = self.ball, math.ceil(1 / self.rate / BALL_STEP)
        reach = abs(ball.velocity) / self.rate + 0.7
        near = [r for r in self.robots if abs(r.place - ball.place) < reach and not r.lift]
        for step in range(0 if ball.carried else steps):
            time = self.time + (step + 1) / steps / self.rate
            for robot in near:
                low = ball.lift < robot.height * (0.2 if robot.down else 0.8)
                if low and ball.bounce(robot.place, robot.radius, velocity=robot.velocity):
                    self.touches.append(Touch(time, robot, False))
            if not ball.moving:
                break
            ball.advance(1 / self.rate / steps)
            self._watch_lines(time)
        # A ball that has been out is dead until someone brings it back.
        brought = ball.carried or any(robot.kicked for robot in self.robots)
        if brought or not self.orders.in_play:
            self._is_out = beyond_lines(self.field, ball.place) > ball.radius

    def _watch_lines(self, time: float) -> None:
        ball, sides = self.ball, self.orders.sides
        if self._is_out or beyond_lines(self.field, ball.place) <= ball.radius:
            return
        self._is_out = True
        if not self.orders.in_play:
            return
        last = sides.side_of(self.touches[-1].robot.team) if self.touches else None
        event = crossing(self.field, sides, time, point(ball.place), last, ball.in_net)
        if event.kind == "goal" and not self.may_score(event.team):
            # As if it had gone wide; in the SPL always as if off an attacker.
            last = sides.side_of(event.team) if self.league == "spl" else last
            event = crossing(self.field, sides, time, event.position, last, False)
        self.incidents.append(Incident(time, event.kind, event.team, event.position, time))

    def may_score(self, team: Colour | None) -> bool:
        """Whether the ball has been played enough since the restart for this team's goal to count."""
        kind, touched = self.restart.set_play, {touch.robot for touch in self.touches}
        own_goal = bool(self.touches) and self.touches[-1].robot.team != team
        if kind in (None, "penalty_kick"):
            return True
        if self.league == "spl":
            played = {touch.robot for touch in self.touches if touch.deliberate and touch.robot.team == team}
            return len(played) >= 2 or (own_goal and self.touches[-1].deliberate)
        if len(touched) >= 2 or self.restart.kicking is None:
            return True
        if any(robot.team != self.restart.takers for robot in touched):  # the kick was left untaken
            return True
        return not own_goal and kind not in ("kick_off", "kick_in", "indirect_free_kick")
