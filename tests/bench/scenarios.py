"""The exam's passages of play, each fixed by a seed: a drill, a field, teams, a hall and a camera."""

from collections.abc import Callable
from itertools import count
from typing import NamedTuple

import numpy as np

from referee.sim.world.places import point
from tests.bench import ball_drills as ball
from tests.bench import game_drills as game
from tests.bench.stage import Stage
from tests.bench.venues import random_setting

STREAM = 4000  # training draws its halls from other streams
BALL_RATE, GAME_RATE = 25, 12  # frames a second
AFTERMATH = 2.4  # seconds
TEAMS = {"usual": 0.42, "keepers": 0.35, "mixed": 0.11, "alone": 0.06, "no jerseys": 0.06}
FIELDS = {"spl-2019": 0.15, "spl-2020": 0.35, "hsl-s": 0.35, "hsl-m": 0.15}


class Drill(NamedTuple):
    set_up: Callable
    group: str
    due: tuple[str, ...]  # the kinds of call; a draw that turns out otherwise is drawn again
    alone: bool  # whether one team can play it


def _drills(group, due, alone=(), together=()):
    return [Drill(own, group, tuple(due.split()), own in alone) for own in (*alone, *together)]


DRILLS = [
    *_drills(
        "goal",
        "goal",
        [ball.goal, ball.goal, ball.slow_goal, ball.fast_goal, ball.barely_goal, ball.dribbled_goal],
        [ball.lofted_goal, ball.in_off_the_post, ball.past_a_diving_keeper, ball.own_goal],
    ),
    *_drills(
        "out", "kick_in", [ball.kick_in] * 2, [ball.barely_out, ball.deflected_out, ball.out_past_an_opponent]
    ),
    *_drills("out", "corner_kick", together=[ball.corner_kick] * 2 + [ball.deflected_corner]),
    *_drills("out", "goal_kick", [ball.goal_kick, ball.goal_kick, ball.over_the_bar, ball.side_net]),
    *_drills(
        "near miss",
        "",
        [ball.short_of_goal, ball.on_the_goal_line, ball.short_of_out, ball.off_the_post] * 3,
        [ball.along_the_line, ball.save, ball.scrum] * 2,
    ),
    *_drills("near miss", "", [ball.short_of_corner, ball.off_the_bar, ball.bouncing_by_the_line]),
    *_drills("near miss", "", [ball.gets_up, ball.turns_back]),
    *_drills("near miss", "kick_off", together=[game.just_legal_in_set]),
    *_drills(
        "decoy",
        "",
        [ball.carried_out, ball.before_the_lens, ball.across_the_field, ball.penalised_robot],
        [ball.spare_ball, ball.hidden_ball],
    ),
    *_drills("decoy", "kick_in", [ball.put_back]),
    *(
        Drill(own, "game", tuple(due.split()), False)
        for own, due in [
            (game.ball_free, "ball_free kick_off"),
            (game.indirect_goal, "goal_kick kick_off"),
            *[(game.motion_in_set, "kick_off motion_in_set")] * 2,
            (game.misplaced_in_set, "illegal_position kick_off"),
            (game.enters_the_circle, "illegal_position kick_off"),
            (game.crowded_goal_area, "illegal_position"),
            *[(game.fallen, "fallen_robot")] * 2,
            (game.inactive, "inactive_robot"),
            *[(ball.leaves_the_field, "leaving_field")] * 2,
            (game.local_stuck, "local_game_stuck"),
            (game.global_stuck, "global_game_stuck"),
            *[(game.half_end, "half_end")] * 2,
            (game.pushing, "pushing"),
            (game.ball_holding, "ball_holding"),
            (game.kick_off, "kick_off"),
        ]
    ),
]


class Scenario:
    """`staged()` gives its world at time 0, as often as asked."""

    def __init__(self, seed, naos=True):
        self.seed, self.drill = seed, DRILLS[seed % len(DRILLS)]
        self._of_ball = self.drill.set_up.__module__ == ball.__name__
        self.rate = BALL_RATE if self._of_ball and self.drill.group != "game" else GAME_RATE
        rng = np.random.default_rng((STREAM, seed))
        self.field_name, self.teams = _choice(FIELDS, rng), _choice(TEAMS, rng)
        while not self._is_possible(naos):
            self.field_name, self.teams = _choice(FIELDS, rng), _choice(TEAMS, rng)
        for self._attempt in count():
            self._rehearse()
            if tuple(sorted({own.kind for own in self.incidents if own.due})) == self.drill.due:
                break

    def _is_possible(self, naos):
        spl = self.field_name.startswith("spl")
        return not (
            (spl and (not naos or self.teams == "mixed"))
            or (self.teams == "alone" and not self.drill.alone)
            or (self.teams == "no jerseys" and self.rate == GAME_RATE)
            or (self.field_name == "spl-2019" and self.drill.set_up is game.crowded_goal_area)
        )

    def staged(self):
        rng = np.random.default_rng((STREAM, self.seed, 1, self._attempt))
        stage = Stage(self.field_name, self.teams, rng, self.rate)
        if self._of_ball:
            stage.keepers()
        self.drill.set_up(stage)
        if self._of_ball:
            stage.bystanders()
        return stage

    def _rehearse(self):
        stage, end = self.staged(), 12.0
        world, self.path = stage.world, []
        while world.time < (stage.seconds or end):
            world.run_until(world.time + 0.2)
            self.path += [point(own.place) for own in (world.ball, *stage.watched)]
            if world.incidents or (world.touches and not world.ball.moving):
                end = min(end, world.time + AFTERMATH)
        self.field, self.seconds, self.incidents = stage.field, world.time, world.incidents
        self.sides, self.blasts = world.orders.sides, world.blasts

    def setting(self, bodies):
        """The hall, the optics and the light."""
        rng = np.random.default_rng((STREAM, self.seed, 2))
        return random_setting(self.field, self.path, bodies, rng, self.seconds)


def _choice(shares, rng):
    return str(rng.choice(list(shares), p=list(shares.values())))
