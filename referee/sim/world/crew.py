"""The people who fetch and place the ball and carry robots."""

import cmath
from collections.abc import Iterator

from numpy.random import Generator

from referee.geometry.field import Field
from referee.sim.poses import crouching
from referee.sim.world.ball import FreeBall
from referee.sim.world.places import sign, unit
from referee.sim.world.walker import Plan, Walker
from referee.sim.world.world import World

ARM, HANDS = 0.45, 0.75  # metres before the body, and above the ground
BENDING = crouching(0.55, 1.1).with_limbs(shoulder=1.2)
PLACING, PLACED = 0.03, 0.15  # metres by which a ball usually misses its spot, and at the most
BENCH = 0.45  # metres outside the touchline


class Crew:
    """A mind for all the people in the world."""

    def __init__(self, world: World, rng: Generator) -> None:
        self._world, self._rng = world, rng
        self._fetching = False
        self._benched: set[Walker] = set()

    def __call__(self) -> None:
        world, orders = self._world, self._world.orders
        spot = complex(*orders.spot) if orders.spot and not self._fetching else world.ball.place
        if abs(world.ball.place - spot) > PLACED and (person := self._nearest_idle(world.ball.place)):
            person.plan, self._fetching = self._fetch(person, spot), True
        for robot in world.robots:
            place = self._place_for(robot)
            if place is not None and not robot.handled and (person := self._nearest_idle(robot.place)):
                person.plan, robot.handled = self._remove(person, robot, place), True

    def _place_for(self, robot: Walker) -> complex | None:
        """Where it has to be carried, if anywhere."""
        field, orders = self._world.field, self._world.orders
        end = orders.end_of(robot.team)
        if orders.stage == "initial":
            start = starting_place(field, end, robot.number)
            return start if abs(robot.place - start) > 0.3 else None
        if (robot.team, robot.number) not in orders.removed:
            self._benched.discard(robot)
        elif robot not in self._benched:
            x = end * (field.penalty_mark_x + 0.6 * robot.height * (robot.number % 3 - 1))
            return complex(x, sign(robot.place.imag) * (field.half_width + BENCH))
        return None

    def _nearest_idle(self, place: complex) -> Walker | None:
        idle = (person for person in self._world.people if person.plan is None)
        return min(idle, key=lambda person: abs(person.place - place), default=None)

    def _fetch(self, person: Walker, spot: complex) -> Plan:
        yield from person.wait(self._rng.uniform(0.3, 1.5))
        yield from bring_ball(person, self._world.ball, spot + complex(*self._rng.normal(0, PLACING, 2)))
        self._fetching = False
        yield from leave(person, self._world.field)

    def _remove(self, person: Walker, robot: Walker, place: complex) -> Plan:
        yield from person.wait(self._rng.uniform(0.3, 1.5))
        yield from carry_robot(person, robot, place)
        self._benched.add(robot)
        yield from leave(person, self._world.field)


def starting_place(field: Field, end: int, number: int) -> complex:
    """On a touchline of its own half."""
    return complex(end * field.half_length * (0.85 - 0.1 * number), (-1) ** number * field.half_width)


def bring_ball(person: Walker, ball: FreeBall, spot: complex) -> Plan:
    while abs(ball.place - person.place) > ARM:
        person.step(ball.place)
        yield
    for place, lift in _carry(person, ball.place, spot):
        ball.hold(place, lift)
        yield
    ball.hold(spot, 0)
    yield from person.assume(person.upright, 0.5)


def carry_robot(person: Walker, robot: Walker, place: complex) -> Plan:
    robot.handled = True
    while abs(robot.place - person.place) > ARM:
        person.step(robot.place)
        yield
    robot.revive()
    for load, lift in _carry(person, robot.place, place):
        robot.place, robot.lift = load, 0.4 * lift
        yield
    robot.place, robot.lift, robot.handled = place, 0.0, False
    robot.heading = cmath.phase(-1j * place.imag)
    yield from person.assume(person.upright, 0.5)


def leave(person: Walker, field: Field) -> Plan:
    """Off the carpet. On the camera's side they go on to a corner, out of its view."""
    x, y = person.place.real, sign(person.place.imag) * (field.carpet[1] + 0.1)
    corner = sign(x) * field.carpet[0]
    yield from person.go(complex(x, y), complex(x if y > 0 else corner, y))
    yield from person.go(person.place, facing=0)


def _carry(person: Walker, start: complex, end: complex) -> Iterator[tuple[complex, float]]:
    """The place and the height of the load, tick by tick."""
    for _ in person.assume(BENDING, 0.6):
        yield start, 1e-3
    for _ in person.assume(person.upright, 0.6):
        yield start, _height(person)
    load = start
    for _ in person.go(end - ARM * unit(end - person.place), facing=end):
        load += 0.4 * (person.place + ARM * person.ahead - load)
        yield load, HANDS
    for _ in person.assume(BENDING, 0.7):
        load += 0.4 * (end - load)
        yield load, _height(person)


def _height(person: Walker) -> float:
    return max(HANDS * (1 - person.pose.lean / BENDING.lean), 1e-3)
