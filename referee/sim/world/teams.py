"""Filling a world with two teams, a crew and a ball."""

from dataclasses import replace

from numpy.random import Generator

from referee.geometry.field import Field
from referee.geometry.records import Colour, Sides
from referee.sim.looks import Look, Model, random_ball_look, random_clothes, random_look, random_shade
from referee.sim.world.ball import FreeBall
from referee.sim.world.crew import Crew, starting_place
from referee.sim.world.orders import Orders
from referee.sim.world.squad import Squad
from referee.sim.world.witness import Witness
from referee.sim.world.world import World


class Kit:
    """One team's robots. Without a `keeper` colour, number 1 dresses like the rest."""

    def __init__(self, model: Model, colour: Colour, rng: Generator, keeper: Colour | None = None) -> None:
        self.model, self.colour, self.keeper, self._rng = model, colour, keeper, rng
        self._shade = random_shade(colour, rng)

    def look(self, number: int) -> Look:
        if number == 1 and self.keeper:
            return random_look(self.model, self._rng, self.keeper, number)
        return random_look(self.model, self._rng, self.colour, number, self._shade)


def empty_world(field: Field, sides: Sides, rng: Generator, rate: int) -> World:
    """In open play, with a witness, and the ball on the centre mark."""
    look = random_ball_look(rng, "spl" if field.name.startswith("spl") else None)
    world = World(field, FreeBall(field, look, friction=rng.uniform(0.35, 0.7)), Orders(sides), rate)
    world.minds.append(Witness(world))
    return world


def match_world(
    field: Field, kits: tuple[Kit, Kit], players: int, rng: Generator, rate: int, mishaps: float = 1.0
) -> World:
    """Before a match. Whoever referees it sets `orders`."""
    world = empty_world(field, Sides(kits[0].colour, kits[1].colour), rng, rate)
    world.orders = replace(world.orders, stage="initial")
    for end, kit in zip((-1, 1), kits, strict=True):
        for number in range(1, players + 1):
            world.add(kit.look(number), starting_place(field, end, number), kit.colour)
        world.minds.append(Squad(world, kit.colour, rng, mishaps))
    x, y = field.carpet
    for place in (-x - y * 1j, x - y * 1j, -x / 2 + y * 1j, x / 2 + y * 1j):
        world.add(random_clothes(rng), 1.03 * place).speed = rng.uniform(1.1, 1.6)
    world.minds.append(Crew(world, rng))
    return world
