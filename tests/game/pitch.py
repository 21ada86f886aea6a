"""A scripted game on spl-2020, seen with jitter. Blue defends the left goal."""

import math

import numpy as np

from referee.game.actions import NameTeams
from referee.game.log import GameLog
from referee.game.official import Official
from referee.geometry.field import Field
from referee.geometry.records import Ball, Box, Obstacle, Robot, Scene
from tests.builders import SIDES, SPL

FIELD, RATE, NO_BOX = Field.load("spl-2020"), 10, Box(0, 0, 0, 0)
FORMATION = {
    ("blue", 1): (-4.3, 0),
    ("blue", 2): (-0.3, 0),
    ("blue", 3): (-1.5, 1.5),
    ("red", 1): (4.3, 0.5),
    ("red", 2): (1.2, 0.3),
    ("red", 3): (1.5, -1.5),
}
B1, B2, B3, R1, R2, R3 = FORMATION


class Pitch:
    def __init__(self, mode="follow", book=SPL, numbers=True, **options):
        self.official = Official(FIELD, GameLog(book, mode), **options)
        if "script" not in options:
            self.official.act(NameTeams(0, SIDES))
        self.places = {**FORMATION, "ball": (0, 0), "person": None}
        self.ids = {shirt: track for track, shirt in enumerate(FORMATION)}
        self.fallen, self.scenes, self._numbers = set(), [], numbers
        self._rng, self._whistle = np.random.default_rng(0), False

    @property
    def state(self):
        return self.official.state.at(self.time)

    @property
    def time(self):
        return len(self.scenes) / RATE

    def told(self):
        """The calls, less the routine ones."""
        routine = ("kick_off", "ball_free", "direct_free_kick")
        return [(call.kind, call.team, call.status) for call in self.state.calls if call.kind not in routine]

    def act(self, action, *arguments, **options):
        assert self.official.act(action(self.time, *arguments, **options))
        return self

    def put(self, thing, place):
        self.places[thing] = place
        return self

    def whistle(self):
        self._whistle = True
        return self.wait(0.5)

    def move(self, seconds, goals):
        """Each thing goes evenly to its goal."""
        starts, steps = {thing: self.places[thing] for thing in goals}, round(seconds * RATE)
        for step in range(1, steps + 1):
            for thing, goal in goals.items():
                self.places[thing] = tuple(starts[thing] + np.subtract(goal, starts[thing]) * step / steps)
            self.scenes.append(self._scene())
            self.official.update(self.scenes[-1])
        return self

    def wait(self, seconds):
        return self.move(seconds, {})

    def until(self, condition, seconds=60):
        for _ in range(seconds * RATE):
            if condition(self.state):
                return self
            self.wait(1 / RATE)
        raise AssertionError(f"still {self.state.stage}, {self.state.set_play} at {self.time} s")

    def walk(self, shirt, goal):
        return self.move(max(math.dist(self.places[shirt], goal) / 0.4, 0.1), {shirt: goal})

    def kick(self, shirt, goal):
        """The robot walks up behind the ball, which rolls to the goal and rests there."""
        ball = np.array(self.places["ball"])
        length = math.dist(ball, goal)
        self.walk(shirt, ball - 0.2 * (goal - ball) / length).wait(1)
        return self.move(max(length / 1.2, 0.6), {"ball": goal}).wait(1.5)

    def place_ball(self, spot, visible=True):
        self.put("person", np.add(self.places["ball"], 0.3)).wait(1).put("ball", None)
        self.move(2, {"person": np.add(spot, 0.3)}).put("ball", spot if visible else None).wait(1)
        return self.put("person", None).wait(1)

    def _scene(self):
        def near(thing, jitter):
            return tuple((self.places[thing] + self._rng.normal(0, jitter, 2)).tolist())

        robots = tuple(
            Robot(
                track,
                near(shirt, 0.02),
                (0, 0),
                0.57,
                NO_BOX,
                shirt[0],
                shirt in self.fallen,
                player=shirt[1] if self._numbers else None,
            )
            for shirt, track in self.ids.items()
            if self.places[shirt] is not None
        )
        ball = (
            None
            if self.places["ball"] is None
            else Ball(near("ball", 0.005), (0, 0), (0.02, 0.02), 0.05, NO_BOX)
        )
        people = () if self.places["person"] is None else (Obstacle(near("person", 0.05), NO_BOX, ()),)
        whistle, self._whistle = self._whistle, False
        return Scene(self.time, len(self.scenes), robots, ball, None, SIDES, people, whistle=whistle)


def stage(name):
    return lambda state: state.stage == name
