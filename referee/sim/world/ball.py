"""A ball that rolls, flies, bounces off the goal's frame and is caught by its net."""

import math
from dataclasses import replace

from scipy.spatial.transform import Rotation

from referee.geometry.field import Field
from referee.geometry.records import GRAVITY
from referee.sim.actors import BallActor
from referee.sim.mesh import Finish
from referee.sim.rolling import FRICTION, SHUTTER
from referee.sim.world.places import along, point, sign, unit

# The share of its speed that a ball keeps when it comes off each of these.
OFF_TURF, OFF_FRAME, OFF_NET, OFF_BODY = 0.5, 0.6, 0.12, 0.35
RUN_OFF = 0.1  # metres beyond the carpet, where boards and bags stop it


class FreeBall:
    def __init__(self, field: Field, look: Finish, place: complex = 0, friction: float = FRICTION) -> None:
        self.radius, self.friction = field.ball_diameter / 2, friction
        self.place, self.velocity = place, 0j
        self.lift = self.rise = 0.0  # metres above the turf, and metres a second upwards
        self.carried = self.in_net = False
        self._goal, self._post, self._carpet = field.goal, complex(*field.post), field.carpet
        self._actor = BallActor(point(place), field.ball_diameter, look)

    @property
    def moving(self) -> bool:
        return not self.carried and bool(self.velocity or self.lift or self.rise)

    def velocity_to(self, target: complex, arrival_speed: float = 0.0) -> complex:
        way = target - self.place
        return unit(way) * math.sqrt(arrival_speed**2 + 2 * self.friction * abs(way))

    def hold(self, place: complex, lift: float) -> None:
        """In a person's hands, or put down if `lift` is 0."""
        self.place, self.lift, self.carried = place, lift, lift > 0
        self.velocity, self.rise, self.in_net = 0j, 0.0, False

    def advance(self, seconds: float) -> None:
        before, speed = self.place, abs(self.velocity)
        if self.lift or self.rise:
            self._fly(seconds)
            self.place += self.velocity * seconds
        else:
            slower = unit(self.velocity) * max(speed - self.friction * seconds, 0)
            self.place += (self.velocity + slower) / 2 * seconds
            self.velocity = slower
        if abs(self.place.real) > self._post.real - 0.3:
            self._meet_goal(before)
        if max(abs(self.place.real) - self._carpet[0], abs(self.place.imag) - self._carpet[1]) > RUN_OFF:
            self.place, self.velocity = before, 0j

    def bounce(self, centre: complex, radius: float, keeps: float = OFF_BODY, velocity: complex = 0) -> bool:
        """Come off an upright cylinder, if it is running into it."""
        offset = self.place - centre
        if abs(offset) >= radius + self.radius:
            return False
        closing = along(velocity - self.velocity, unit(offset))
        if closing > 0:
            self.velocity += (1 + keeps) * closing * unit(offset)
        return closing > 0

    def actor(self) -> BallActor:
        turn, rolled = self._actor.turn, self.place - complex(*self._actor.position)
        if rolled and not self.carried:
            spin = Rotation.from_rotvec((*point(1j * rolled / self.radius), 0))
            turn = tuple((spin * Rotation.from_rotvec(turn)).as_rotvec())
        smear = point(self.velocity * SHUTTER)
        self._actor = replace(self._actor, position=point(self.place), turn=turn, smear=smear, lift=self.lift)
        return self._actor

    def _fly(self, seconds: float) -> None:
        self.lift += (self.rise - GRAVITY * seconds / 2) * seconds
        self.rise -= GRAVITY * seconds
        if self.lift <= 0:
            self.lift, self.rise = 0.0, -OFF_TURF * self.rise if self.rise < -0.6 else 0.0
            self.velocity *= 0.85

    def _meet_goal(self, before: complex) -> None:
        goal, radius, (front, side) = self._goal, self.radius, point(self._post)
        end, flank = sign(self.place.real), sign(self.place.imag)
        x, y, back = abs(self.place.real), abs(self.place.imag), front + goal.depth
        over = self.lift > goal.height + goal.post_diameter
        if not over:
            self.bounce(complex(end * front, flank * side), goal.post_diameter / 2, OFF_FRAME)
        if y < side and (abs(before.real) <= front) != (x <= front) and not over:
            if self.lift + 2 * radius > goal.height and not self.in_net:  # the bar
                self.place, self.velocity = before, -OFF_FRAME * self.velocity.conjugate()
                return
            self.in_net = x > front
        if self.in_net:
            self.rise = min(self.rise, 0) if self.lift + 2 * radius > goal.height else self.rise
            behind, beside = x > back - radius, y > side - radius and flank * self.velocity.imag > 0
        elif front < x < back + radius and y < side + radius and not over:
            if self.lift > goal.height:  # it slides off the back of the roof
                self.lift, self.rise = goal.height + goal.post_diameter, 0.0
                self.velocity = end * max(abs(self.velocity.real), 0.5)
                return
            behind = abs(before.real) >= back + radius
            beside = not behind and flank * self.velocity.imag < 0
        else:
            return
        if behind or beside:
            self.place = before
            across = self.velocity.conjugate()
            self.velocity = -OFF_NET * across if behind else complex(0.6 * across.real, OFF_NET * across.imag)
