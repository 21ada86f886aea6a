"""Where an observer who has lost sight of the ball would think it is."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from referee.geometry.records import Array, Ball, HiddenBall
from referee.sim.rolling import FRICTION
from referee.sim.world.world import World

GUESSES, LASTS = 100, 10.0  # how many, and for how many seconds
SPEED_ERROR, WANDER = 0.15, 0.08  # metres a second; and metres in one second
OPEN_DOUBT = 6.0  # the log-likelihood that a second in plain view costs a guess


class Guesses:
    """They roll on from the last sighting, and die out where the ball would have been seen."""

    def __init__(self, world: World, ball: Ball, rng: Generator) -> None:
        self._world, self._since, self._rng = world, world.time, rng
        self._places = complex(*ball.position) + self._noise(max(ball.spread))
        self._velocities = complex(*ball.velocity) + self._noise(SPEED_ERROR)
        self._on_field_until = np.full(GUESSES, world.time)

    def update(self, hidden: Callable[[Array], Array]) -> HiddenBall | None:
        world, field, tick = self._world, self._world.field, 1 / self._world.rate
        if world.time - self._since > LASTS:
            return None
        self._velocities *= np.maximum(1 - FRICTION * tick / (abs(self._velocities) + 1e-9), 0)
        places = self._places + self._velocities * tick + self._noise(WANDER * tick**0.5)
        x, y, radius = abs(places.real), abs(places.imag), world.ball.radius
        self._velocities[(x > field.post[0] + field.goal.depth / 2) & (y < field.post[1])] = 0
        inside = np.maximum(x - field.half_length, y - field.half_width) <= radius
        weights = np.exp(-OPEN_DOUBT * tick * ~hidden(places))
        marks = (np.arange(GUESSES) + self._rng.random()) / GUESSES * weights.sum()
        kept = np.searchsorted(weights.cumsum()[:-1], marks)
        self._on_field_until = np.where(inside, world.time, self._on_field_until)[kept]
        self._places, self._velocities = places[kept], self._velocities[kept]
        return HiddenBall(self._since, self._places.view(float).reshape(-1, 2), radius, self._on_field_until)

    def _noise(self, spread: float) -> Array:
        return self._rng.normal(0, spread, 2 * GUESSES).view(complex)
