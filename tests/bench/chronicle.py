"""The true statistics of a simulated match: docs/statistics.md's definitions, on exact places and speeds.

It imports nothing from the code that it checks.
"""

import cmath
import math
from collections import Counter
from typing import NamedTuple

KICK, REACH, SLOW, FELT = 0.5, 0.6, 0.3, 0.25  # metres; robot heights; m/s; the least change in m/s
WIDE, SHORT, CONE = 1.0, 0.5, math.radians(20)


class Body(NamedTuple):
    team: str
    number: int
    place: complex
    height: float
    down: bool
    carried: bool


class Tick(NamedTuple):
    time: float
    playing: bool
    live: bool  # the ball is in play, too
    left: str
    bodies: list
    ball: complex
    velocity: complex
    toucher: int | None
    kicked: bool
    scorers: str | None


class Deed(NamedTuple):
    time: float
    kind: str
    team: str


class Chronicle:
    """A mind that only looks. It must come last, to see a kick before the ball moves."""

    def __init__(self, world):
        self._world, self._incidents, self._over = world, 0, None
        self.field, self.friction, self.rate, self.ticks = world.field, world.ball.friction, world.rate, []
        world.minds.append(self)

    def __call__(self):
        world, orders, ball = self._world, self._world.orders, self._world.ball
        fresh, self._incidents = world.incidents[self._incidents :], len(world.incidents)
        ending = next(
            (each for each in fresh if each.kind in ("goal", "kick_in", "corner_kick", "goal_kick")), None
        )
        self._over = ending.kind if ending else self._over if orders.in_play else None
        toucher = next((robot for robot in world.robots if robot.kicked), None)
        if not toucher and world.touches and 0 <= world.time - world.touches[-1].time < 0.99 / self.rate:
            felt = abs(ball.velocity - self.ticks[-1].velocity) >= FELT
            toucher = world.touches[-1].robot if felt else None
        self.ticks.append(
            Tick(
                world.time,
                orders.stage == "playing" and not orders.stopped and self._over != "goal",
                orders.in_play and not self._over,
                orders.sides.left,
                [Body(r.team, r.number, r.place, r.height, r.down, r.lift > 0) for r in world.robots],
                ball.place,
                ball.velocity,
                toucher and world.robots.index(toucher),
                bool(toucher and toucher.kicked),
                ending.team if ending and ending.kind == "goal" else None,
            )
        )

    def distances(self):
        walked = Counter()
        for before, now in zip(self.ticks, self.ticks[1:], strict=False):
            for was, body in zip(before.bodies, now.bodies, strict=True):
                if now.playing and not (body.down or body.carried or was.carried):
                    walked[body.team] += abs(body.place - was.place)
        return walked

    def possession(self):
        held, team = Counter(), None
        for tick in self.ticks:
            holder = self._holder(tick) if tick.kicked or tick.toucher is None else None
            team = None if not tick.live else team if holder is None else tick.bodies[holder].team
            held[team] += team is not None
        return {team: 100 * count / held.total() for team, count in held.items() if team}

    def deeds(self):
        found = []
        for at, (before, tick) in enumerate(zip(self.ticks, self.ticks[1:], strict=False), 1):
            for was, body in zip(before.bodies, tick.bodies, strict=True):
                if tick.playing and body.down and not was.down:
                    found.append(Deed(tick.time, "fall", body.team))
            if tick.live and tick.kicked:
                team = tick.bodies[tick.toucher].team
                found += [Deed(tick.time, kind, team) for kind in self._kinds(at)]
        return found

    def _holder(self, tick):
        if tick.toucher is not None or abs(tick.velocity) >= SLOW:
            return tick.toucher
        near = [
            (abs(body.place - tick.ball) / body.height, i)
            for i, body in enumerate(tick.bodies)
            if not body.down
        ]
        gap, nearest = min(near, default=(math.inf, None))
        return nearest if gap < REACH else None

    def _kinds(self, at):
        kick = self.ticks[at]
        kicker = kick.bodies[kick.toucher]
        leaving = None  # whoever is grazed in the first half metre does not end the kick
        for last in self.ticks[at + 1 :]:
            holder = self._holder(last)
            if not last.live or last.kicked or (holder is not None and (leaving or last.toucher is None)):
                break
            leaving = leaving or (last if abs(last.ball - kick.ball) >= KICK else None)
        else:
            return []
        if last.scorers == kicker.team:
            return ["shot", "shot_on_target"]
        if not leaving:
            return []
        forward, way = 1 if kicker.team == kick.left else -1, cmath.rect(1, cmath.phase(leaving.velocity))
        kick = kick._replace(ball=leaving.ball - KICK * way)
        if forward * way.real > 0:
            to_line = (self.field.half_length - forward * kick.ball.real) / (forward * way.real)
            aside = abs((kick.ball + to_line * way).imag) - self.field.goal.inner_width / 2
            if aside < WIDE and KICK + abs(leaving.velocity) ** 2 / (2 * self.friction) > to_line - SHORT:
                return ["shot", "shot_on_target"] if aside < 0 else ["shot"]
        if last.live and holder == kick.toucher:
            return []
        if last.live and last.bodies[holder].team == kicker.team:
            return ["pass", "pass_completed"]
        mates = (body for body in kick.bodies if body.team == kicker.team and body is not kicker)
        return (
            ["pass"] if any(abs(cmath.phase((mate.place - kick.ball) / way)) < CONE for mate in mates) else []
        )
