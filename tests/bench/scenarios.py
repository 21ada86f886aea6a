"""Seeded passages of simulated play in random halls, each with at most one call."""

from typing import NamedTuple

import numpy as np

from referee import sim
from referee.geometry.field import Field
from referee.geometry.records import Sides
from referee.sim.player import BUILDS

KINDS = ("goal", "kick_in", "stops_short", "corner_kick", "dribbled_goal", "save", "goal_kick", "scrum")
PAIRS = [("blue", "red"), ("yellow", "black"), ("gray", "red"), ("blue", "orange"), ("purple", "yellow")]
FIELDS = {"nao": ("spl-2019", "spl-2020"), "k1": ("hsl-s",)}
RATE = 25


class Scenario(NamedTuple):
    kind: str
    hall: sim.Hall
    play: sim.Play
    optics: sim.Optics
    seconds: float


def scenario(seed, bodies):
    """Training draws its halls from other seeds."""
    rng, kind = np.random.default_rng((1000, seed)), KINDS[seed % len(KINDS)]
    model = "nao" if "nao" in bodies.robots and rng.random() < 0.6 else "k1"
    field = Field.load(rng.choice(FIELDS[model]))
    play = _Director(field, model, rng).stage(kind)
    seconds = play.ball.rests_from + 2.6
    path = [play.ball.at(time).position for time in np.linspace(0, seconds, 20)]
    while not _shows(camera := sim.random_camera(field, rng), path):
        pass
    hall = sim.Hall(camera, bodies, rng, clutter=rng.uniform(0.4, 1))
    return Scenario(kind, hall, play, sim.random_optics(rng), seconds)


def _shows(camera, path):
    """Both goals and the ball's whole path, the ball 5 px high or more."""
    field, radius = camera.field, camera.field.ball_diameter / 2
    tops, bottoms = (camera.to_pixels([(x, y, z) for x, y in path]) for z in (2 * radius, 0))
    goals = [(field.half_length, 0), (-field.half_length, 0)]
    return camera.sees([*path, *goals]).all() and np.linalg.norm(tops - bottoms, axis=1).min() >= 5


class _Director:
    """Plans as if the attackers played towards +x; `self.turn` mirrors the plan."""

    def __init__(self, field, model, rng):
        self.field, self.model, self.rng, self.height = field, model, rng, BUILDS[model].height
        self.turn = rng.choice((-1, 1), 2)
        self.attackers, self.defenders = map(str, rng.permutation(PAIRS[rng.integers(len(PAIRS))]))
        self.shades = {team: sim.random_shade(team, rng) for team in (self.attackers, self.defenders)}
        self.players = []

    def stage(self, kind):
        field, rng = self.field, self.rng
        x, y, mouth = field.half_length, field.half_width, 0.8 * field.goal.inner_width / 2
        whole = (field.line_width + field.ball_diameter) / 2
        keeper_y = -rng.uniform(0.3, 0.8) * mouth
        keeper = self.player(self.defenders, (x - 0.3, keeper_y), np.pi)
        in_goal = (x + field.goal.depth - whole, rng.uniform(0.2, 1) * mouth)
        wide = (x + rng.uniform(0.3, 0.55), rng.uniform(mouth + 0.6, y - 0.4))
        start = (rng.uniform(1.8, 3.2), rng.uniform(0, 1.8))
        if kind == "goal":
            self.kick(self.attackers, start, in_goal, arrival_speed=rng.uniform(0.5, 2))
        elif kind in ("corner_kick", "goal_kick"):
            self.kick(self.defenders if kind == "corner_kick" else self.attackers, (3, wide[1] - 0.3), wide)
        elif kind == "kick_in":
            along = rng.uniform(-3, 3)
            self.kick(
                self.attackers, (along, y - 1.3), (along + rng.uniform(-1, 1), y + rng.uniform(0.3, 0.55))
            )
        elif kind == "stops_short":
            reach = whole - rng.uniform(0.03, 0.1)
            self.kick(
                self.attackers, start, (x + reach, in_goal[1]) if rng.random() < 0.6 else (2, y + reach)
            )
        elif kind == "save":
            keeper.wait_until(0.8).fall(lying_for=9)
            blocked = np.multiply(keeper.at(3).position, self.turn) + np.multiply((-0.25, 0.3), self.height)
            self.kick(self.attackers, start, blocked, arrival_speed=1.2)
            self.ball.roll_to(self.at(blocked + rng.uniform((-0.4, 0.2), (0, 0.5))), self.ball.rests_from)
        elif kind == "dribbled_goal":
            striker = self.kick(self.attackers, (x - 0.35, in_goal[1]), (x + 0.3, in_goal[1]))
            striker.walk_to(self.at((x - 0.2, in_goal[1])))
        else:
            place = np.array([x - rng.uniform(0.4, 0.8), in_goal[1]])
            striker = self.kick(self.attackers, place - (0.35, 0), place)
            striker.walk_to(self.at(place - (0.3 * self.height, 0)))
            self.player(self.defenders, place - (-0.1, 0.9), 1.5).walk_to(self.at(place - (-0.05, 0.3)))
        self.player(self.attackers, (0.3 - x, 0), 0)
        for team, low, high in [(self.attackers, -3.5, 0.5), (self.defenders, -1, 1.5)] * 2:
            here = rng.uniform((low, -2.6), (high, 0.2))
            self.player(team, here, rng.uniform(0, 6)).walk_to(self.at(here + rng.uniform(-1, 0.4, 2)))
        teams = (self.attackers, self.defenders)[:: self.turn[0]]
        return sim.Play(field, Sides(*teams), self.ball, self.players)

    def at(self, place):
        return tuple(np.multiply(place, self.turn).tolist())

    def player(self, team, place, heading):
        across, along = self.at((np.cos(heading), np.sin(heading)))
        look = sim.random_look(self.model, self.rng, team, len(self.players) % 5 + 1, self.shades[team])
        self.players.append(sim.Player(sim.RobotActor(self.at(place), np.arctan2(along, across), look)))
        return self.players[-1]

    def kick(self, team, start, target, arrival_speed=0.0):
        look = sim.random_ball_look(self.rng, "spl" if self.model == "nao" else None)
        self.ball = sim.RollingBall(sim.BallActor(self.at(start), self.field.ball_diameter, look))
        way = np.subtract(target, start)
        behind = start - 0.75 * self.height * way / np.linalg.norm(way)
        striker = self.player(team, behind, np.arctan2(way[1], way[0]))
        return striker.kick(self.ball, self.at(target), 1.8, arrival_speed)
