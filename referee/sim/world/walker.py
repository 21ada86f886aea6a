"""A robot or a person, and the things that it can do. Each is a plan: a generator that yields once a tick."""

import cmath
import math
from collections.abc import Iterator

from referee.geometry.records import Colour
from referee.sim.actors import PersonActor, RobotActor
from referee.sim.looks import Look
from referee.sim.player import BACKSWING, BUILDS, RECOVERY, SETTLING, STRIKE, TURN_RATE
from referee.sim.poses import DIVING, LYING, ON_ALL_FOURS, SQUATTING, STANDING, Pose, blend, kicking, walking
from referee.sim.world.ball import FreeBall
from referee.sim.world.places import along, point, unit

Plan = Iterator[None]

FEET, LYING_BODY, STANCE = 0.15, 0.3, 0.2  # radii, in heights of the body


class Walker:
    """`team` is None for a person. It need not be the colour of the jersey."""

    def __init__(self, look: Look, place: complex, team: Colour | None, number: int, tick: float) -> None:
        self.look, self.place, self.team, self.number = look, place, team, number
        self.build, self._tick = BUILDS[look.model], tick
        self.height, self.speed = self.build.height * look.scale, self.build.speed
        self.heading, self.velocity, self.lift = cmath.phase(-place), 0j, 0.0
        self.pose = self.upright = Pose() if team is None else STANDING
        self.plan: Plan | None = None
        self.down = self.helpless = False  # on the ground; and making no attempt to get up
        self.switched_off = self.handled = False
        self.kicked = False  # in this tick
        self._gait, self._phase, self._stepped = 0.0, place.real % 1, False

    @property
    def radius(self) -> float:
        return self.height * (LYING_BODY if self.down else FEET)

    @property
    def ahead(self) -> complex:
        return cmath.rect(1, self.heading)

    def begin_tick(self) -> None:
        self._gait = min(max(self._gait + (1 if self._stepped else -1) * self._tick / SETTLING, 0), 1)
        self._phase += self._tick * self.build.cadence * bool(self._gait)
        self.velocity, self._stepped, self.kicked = 0j, False, False
        if self.plan and next(self.plan, True):
            self.plan = None

    def actor(self) -> RobotActor | PersonActor:
        pose = self.pose
        if self._gait:
            pose = blend(pose, walking(self._phase, bend=self.build.bend), self._gait)
        kind = PersonActor if self.team is None else RobotActor
        return kind(point(self.place), self.heading, self.look, pose, self.lift)

    def step(self, target: complex, facing: complex | None = None) -> bool:
        """One tick's walk, and the last few steps sideways if need be. Returns whether it is there."""
        way, stride = target - self.place, self.speed * self._tick
        looking = way if facing is None or abs(way) > self.height else facing - self.place
        turn = math.remainder(cmath.phase(looking) - self.heading, math.tau) if abs(looking) > 1e-6 else 0
        if abs(way) < 1e-6 and abs(turn) < 0.05:
            return True
        self.heading += min(max(turn, -TURN_RATE * self._tick), TURN_RATE * self._tick)
        move = unit(way) * min(abs(way), stride * (0.8 + 0.2 * along(unit(way), self.ahead)))
        self.place, self.velocity, self._stepped = self.place + move, move / self._tick, True
        return False

    def line_up(self, ball: FreeBall, target: complex, slack: float = 0.03) -> bool:
        """One tick of going round the ball to kick it at `target`. Returns whether it can."""
        reach, aim = STANCE * self.height + ball.radius, unit(target - ball.place)
        offset, stance = self.place - ball.place, ball.place - reach * aim
        if abs(self.place - stance) < slack and along(self.ahead, aim) > 1 - 3 * slack:
            return True
        round_it = cmath.phase(-aim / unit(offset))
        if abs(round_it) > 0.6:
            stance = ball.place + 1.5 * reach * unit(offset) * cmath.rect(1, math.copysign(0.6, round_it))
        self.step(stance, ball.place if abs(round_it) > 0.6 else target)
        return False

    def wait(self, seconds: float) -> Plan:
        for _ in range(round(min(seconds, 1e6) / self._tick)):
            yield

    def go(self, *targets: complex, facing: complex | None = None) -> Plan:
        for target in targets:
            patience = 2 + 2 * abs(target - self.place) / self.speed  # another may stand there
            for _ in self.wait(patience):
                if self.step(target, facing):
                    break
                yield

    def assume(self, pose: Pose, seconds: float, shift: complex = 0) -> Plan:
        start, ticks = self.pose, max(1, round(seconds / self._tick))
        for tick in range(1, ticks + 1):
            self.pose, self.place = blend(start, pose, tick / ticks), self.place + shift / ticks
            yield

    def kick(self, ball: FreeBall, velocity: complex, rise: float = 0.0) -> Plan:
        """It kicks the air if the ball has gone by then."""
        yield from self.assume(kicking(-1), BACKSWING)
        yield from self.assume(kicking(0.4), STRIKE)
        if abs(ball.place - self.place) < 1.6 * STANCE * self.height + ball.radius and not ball.carried:
            ball.velocity, ball.rise, self.kicked = velocity, rise, True
        yield from self.assume(kicking(1), STRIKE)
        yield from self.assume(self.upright, RECOVERY)

    def fall(self, lying_for: float, pose: Pose = LYING) -> Plan:
        way = self.ahead * (-1j * math.sin(pose.roll) + math.sin(pose.lean)) * 0.4 * self.height
        yield from self.assume(blend(self.pose, pose, 0.25), 0.3, way / 4)
        self.down = self.helpless = True
        yield from self.assume(pose, 0.3, 3 * way / 4)
        yield from self.wait(lying_for)
        self.helpless = False
        yield from self.assume(ON_ALL_FOURS, 0.9)
        yield from self.assume(SQUATTING, 0.7)
        self.down = False
        yield from self.assume(self.upright, 0.7)

    def dive(self, towards: complex, lying_for: float = 2.0) -> Plan:
        to_the_right = along(towards - self.place, -1j * self.ahead) > 0
        return self.fall(lying_for, DIVING if to_the_right else DIVING.mirrored())

    def revive(self) -> None:
        """As its handler leaves it."""
        self.plan, self.pose = None, self.upright
        self.down = self.helpless = self.switched_off = False
