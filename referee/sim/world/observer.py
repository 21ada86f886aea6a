"""Scenes as perception might report them, without drawing a picture."""

import math
from itertools import count

import numpy as np
from numpy.random import Generator

from referee.geometry.records import Array, Ball, Box, HiddenBall, Obstacle, Robot, Scene
from referee.sim.cameras import overview_camera
from referee.sim.world.guesses import Guesses
from referee.sim.world.places import point, unit
from referee.sim.world.walker import Walker
from referee.sim.world.world import World

NO_BOX = Box(0, 0, 0, 0)
# Radians by which a sighting is off. On the ground that is more along the line of sight than across it.
BALL_ERROR, ROBOT_ERROR = 0.0012, 0.003
CAMERA_ERROR = 0.02  # metres
ROBOT_ERROR_LASTS = 0.7  # seconds
BALL_MISSED, CARRIED_SEEN = 0.05, 0.3  # shares of the frames
LOST_EVERY, SWAPPED_EVERY = 240, 15  # seconds: of any robot, and of two that touch
UPRIGHT, LYING = (1, 0.15), (0.2, 0.4)  # the height and the radius of what a body hides, in its heights


class Observer:
    """Errors grow with distance, bodies hide the ball, a raised one seems farther, and ids change.

    With `numbers`, robots report their jersey numbers.
    """

    def __init__(self, world: World, rng: Generator, numbers: bool = True) -> None:
        self._world, self._rng, self._numbers = world, rng, numbers
        x, y, self._height = overview_camera(world.field).position
        self._foot, self._shift = complex(x, y), complex(*rng.normal(0, CAMERA_ERROR, 2))
        self._fresh_ids = count(1)
        self._ids = {robot: next(self._fresh_ids) for robot in world.robots}
        self._last_ball: Ball | None = None
        self._guesses: Guesses | None = None
        self._errors = dict.fromkeys(world.robots, 0j)

    def scene(self) -> Scene:
        world = self._world
        carpet = world.field.carpet
        on_carpet = (
            p.place for p in world.people if abs(p.place.real) < carpet[0] and abs(p.place.imag) < carpet[1]
        )
        return Scene(
            world.time,
            world.ticks,
            robots=self._robots(),
            ball=(ball := self._ball()),
            hidden_ball=self._hidden_ball(ball),
            sides=world.orders.sides,
            obstacles=tuple(Obstacle(point(place), NO_BOX, ()) for place in on_carpet),
            whistle=any(0 <= world.time - start - 0.15 < 1 / world.rate for start, _ in world.blasts[-3:]),
        )

    def _robots(self) -> tuple[Robot, ...]:
        world, robots, memory = self._world, [], math.exp(-1 / self._world.rate / ROBOT_ERROR_LASTS)
        noises = self._rng.normal(0, math.sqrt(1 - memory**2), (len(world.robots), 2)).tolist()
        lucks = (self._rng.random(len(world.robots)) * world.rate).tolist()
        for robot, noise, luck in zip(world.robots, noises, lucks, strict=True):
            if robot.lift or luck < 1 / LOST_EVERY:
                self._ids[robot] = next(self._fresh_ids)
                continue
            if luck < 1 / SWAPPED_EVERY:
                self._swap(robot)
            error = self._errors[robot] = memory * self._errors[robot] + complex(*noise)
            place = point(self._seen_at(robot.place, ROBOT_ERROR * error))
            player = robot.number if self._numbers else None
            robots.append((robot, place, player))
        return tuple(
            Robot(self._ids[r], place, point(r.velocity), r.height, NO_BOX, r.team, r.down, player=player)
            for r, place, player in robots
        )

    def _swap(self, robot: Walker) -> None:
        for mate in self._world.robots:
            if mate.team == robot.team and 0 < abs(mate.place - robot.place) < 0.7 * robot.height:
                self._ids[robot], self._ids[mate] = self._ids[mate], self._ids[robot]

    def _ball(self) -> Ball | None:
        world, ball = self._world, self._world.ball
        if self._rng.random() > (CARRIED_SEEN if ball.carried else 1 - BALL_MISSED):
            return None
        if self._are_hidden(np.array([ball.place]), ball.lift)[0]:
            return None
        eye = self._height - ball.radius
        seems = self._foot + (ball.place - self._foot) * eye / max(eye - ball.lift, 0.1)
        if abs(seems.real) > world.field.carpet[0] or abs(seems.imag) > world.field.carpet[1]:
            return None
        place = self._seen_at(seems, BALL_ERROR * complex(*self._rng.normal(size=2)))
        radial, sideways = (
            self._seen_at(seems, BALL_ERROR * way) - self._seen_at(seems, 0) for way in (1, 1j)
        )
        x, y = (math.hypot(a, b, CAMERA_ERROR) for a, b in zip(point(radial), point(sideways), strict=True))
        return Ball(point(place), point(ball.velocity), (x, y), ball.radius, NO_BOX)

    def _hidden_ball(self, ball: Ball | None) -> HiddenBall | None:
        if self._last_ball and not ball:
            self._guesses = Guesses(self._world, self._last_ball, self._rng)
        self._last_ball = ball
        return self._guesses.update(self._are_hidden) if self._guesses and not ball else None

    def _are_hidden(self, places: Array, lift: float = 0.0) -> Array:
        """Whether a body stands between the camera and a ball at each place."""
        bodies, sights = (*self._world.robots, *self._world.people), self._foot - places
        offsets = (np.array([body.place for body in bodies])[:, None] - places) * abs(sights) / sights
        shapes = np.array([LYING if body.down else UPRIGHT for body in bodies])
        tops, girths = (shapes.T * [body.height for body in bodies])[..., None]
        ray = lift + self._world.ball.radius + self._height * offsets.real / abs(sights)
        return np.asarray(((offsets.real > 0) & (abs(offsets.imag) < girths) & (ray < tops)).any(axis=0))

    def _seen_at(self, place: complex, angles: complex) -> complex:
        sight = place - self._foot
        distance = math.hypot(abs(sight), self._height)
        miss = complex(angles.real * distance / self._height, angles.imag) * distance
        return place + self._shift + miss * unit(sight)
