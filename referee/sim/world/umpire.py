"""A person who referees: never wrong, never on time."""

import math
from dataclasses import replace
from typing import Any

from numpy.random import Generator

from referee.geometry.records import Side, Sides, opposite
from referee.sim.world.crew import PLACED
from referee.sim.world.orders import Incident, Shirt
from referee.sim.world.places import beyond_lines, point, sign, within
from referee.sim.world.walker import Plan
from referee.sim.world.witness import KICK_OFF, LIMITS, MOVED
from referee.sim.world.world import World

READY, REMOVAL, IN_PLACE = 45, 45, 15  # seconds
OUTS = ("kick_in", "corner_kick", "goal_kick")
REMOVALS = ("fallen_robot", "inactive_robot", "illegal_position", "leaving_field", "local_game_stuck")
MOTIONS = ("motion_in_set", "motion_in_standby", "motion_in_stop")


class Umpire:
    """A mind that gives the world its orders, by following `plan`."""

    def __init__(self, world: World, rng: Generator) -> None:
        self._world, self._rng = world, rng
        self.plan: Plan | None = None
        self._returns: dict[Shirt, float] = {}
        self._judged = 0  # the incidents before this one are dealt with

    def __call__(self) -> None:
        if self.plan and next(self.plan, True):
            self.plan = None
        self._penalise()

    def match(self, half_seconds: float, break_seconds: float) -> Plan:
        first: Side = "left"
        for second_half in (False, True):
            yield from self._wait(3, 10)
            yield from self.kick_off(first)  # the other team, which by then has changed ends
            yield from self.play(self._world.time + half_seconds + self._rng.uniform(-3, 6))
            self.end_half(second_half)
            yield from self._wait(8, 15)
            if not second_half:
                sides = self._world.orders.sides
                self._order(stage="initial", sides=Sides(sides.right, sides.left))
                yield from self._wait(break_seconds - 20, break_seconds)

    def end_half(self, last: bool) -> None:
        self._world.whistle(0.25, 0.25, *[0.9] * last)
        self._order(stage="finished", stopped=False, set_play=None, kicking=None, spot=None)

    def kick_off(self, kicking: Side | None) -> Plan:
        world = self._world
        self._order(stage="ready", set_play="kick_off", kicking=kicking, stopped=False, spot=None)
        began = world.time
        yield from self._wait(3, 6)
        if self._rng.random() < 0.5:  # some fetch the ball while the robots walk
            self._order(spot=(0.0, 0.0))
        while world.time - began < READY and any(robot.velocity for robot in world.in_the_game()):
            yield
        left = max(READY - (world.time - began), 0)
        yield from self._wait(min(left, 0.5), min(left, 4))
        yield from self.start(1, 9)

    def start(self, soonest: float, latest: float) -> Plan:
        """From set to the whistle."""
        self._order(stage="set")
        yield from self._place(0)
        yield from self._wait(soonest, latest)
        self._world.whistle(self._rng.uniform(0.3, 0.9))
        self._order(stage="playing")

    def play(self, until: float = math.inf) -> Plan:
        world = self._world
        yield from self._until_free(KICK_OFF)
        while world.time < until or world.ball.moving:
            incident = self._next_stoppage()
            if incident is None:
                yield
                continue
            yield from self._wait(0.4, 2.2)
            side = world.orders.sides.side_of(incident.team)
            if incident.kind in OUTS:
                yield from self._free_kick(incident, side)
                continue
            if world.league == "spl" or self._rng.random() < 0.5:
                world.whistle(self._rng.uniform(0.3, 0.9))
            yield from self.kick_off(opposite(side) if side else None)
            yield from self._until_free(KICK_OFF)

    def _free_kick(self, incident: Incident, side: Side | None) -> Plan:
        world, field, (x, y) = self._world, self._world.field, incident.position
        spot, marks = within(complex(x, y), field.half_length, field.half_width), field.markings
        if incident.kind == "corner_kick":
            spot = complex(spot.real, sign(y) * field.half_width)
        if incident.kind == "goal_kick":
            spot = complex(spot.real - sign(x) * marks.goal_area_length, sign(y) * marks.goal_area_width / 2)
        self._order(set_play=incident.kind, kicking=side, stopped=world.league == "hsl")
        yield from self._place(spot)
        if world.orders.stopped:
            yield from self._wait(0.3, 3)
            self._order(stopped=False)
        yield from self._until_free(LIMITS[world.league].free_kick)

    def _place(self, spot: complex) -> Plan:
        world = self._world
        self._order(spot=point(spot))
        yield
        while world.ball.carried or abs(world.ball.place - spot) > PLACED:
            yield
        while any(beyond_lines(world.field, person.place) < 0 for person in world.people):
            yield
        self._order(spot=None)

    def _until_free(self, seconds: float) -> Plan:
        world, began, placed = self._world, self._world.time, self._world.ball.place
        while (
            world.orders.kicking and world.time - began < seconds and abs(world.ball.place - placed) <= MOVED
        ):
            yield
        self._order(set_play=None, kicking=None)

    def _next_stoppage(self) -> Incident | None:
        incidents = self._world.incidents
        for index in range(self._judged, len(incidents)):
            if incidents[index].kind in ("goal", "global_game_stuck", *OUTS):
                self._judged = index + 1
                return incidents[index]
        return None

    def _penalise(self) -> None:
        world, orders = self._world, self._world.orders
        if world.ticks % world.rate:
            return
        removed, held = set(orders.removed), set(orders.held)
        for incident in world.incidents:
            if (
                incident.kind not in (*REMOVALS, *MOTIONS)
                or not incident.due
                or world.time - incident.until > 0.2
            ):
                continue
            nearest = min(world.in_the_game() or world.robots, key=lambda r: abs(r.place - world.ball.place))
            shirt = (incident.team, incident.player) if incident.player else (nearest.team, nearest.number)
            if shirt not in self._returns and self._rng.random() < (0.5 if incident.player else 0.1):
                in_place = incident.kind in MOTIONS
                (held if in_place else removed).add(shirt)
                self._returns[shirt] = world.time + (
                    IN_PLACE if in_place else REMOVAL + self._rng.uniform(0, 15)
                )
        self._returns = {shirt: time for shirt, time in self._returns.items() if time > world.time}
        self._order(
            removed=frozenset(removed & self._returns.keys()), held=frozenset(held & self._returns.keys())
        )

    def _wait(self, shortest: float, longest: float) -> Plan:
        for _ in range(round(self._rng.uniform(shortest, longest) * self._world.rate)):
            yield

    def _order(self, **changes: Any) -> None:
        self._world.orders = replace(self._world.orders, **changes)
