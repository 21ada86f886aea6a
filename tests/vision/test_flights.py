"""Rendered kicks through the air, from pictures to calls."""

import numpy as np
import pytest

from referee import sim
from referee.game.log import GameLog
from referee.game.official import Official
from referee.geometry.field import Field
from referee.geometry.records import GRAVITY
from referee.sim.world.ball import FreeBall
from referee.vision.perception import Perception
from tests.builders import HSL, SIDES

FIELD, RATE, KICK = Field.load("hsl-s"), 25, 0.6
CAMERA = sim.overview_camera(FIELD)
LOOK = sim.random_ball_look(np.random.default_rng(0), "spl")


@pytest.fixture(scope="module")
def hall():
    return sim.Hall(CAMERA, sim.Bodies(), np.random.default_rng(4), clutter=0.3)


def refereed(hall, script, seconds):
    perception, official = Perception(CAMERA, sides=SIDES), Official(FIELD, GameLog(HSL, "practice"))
    scenes = list(map(perception.update, sim.film(hall, script, seconds, RATE)))
    for scene in scenes:
        official.update(scene)
    return scenes, official.state.calls


def kicked(start, target, height):
    """A script of a ball that passes over `target` at that height, and where its middle is in each frame."""
    ball, middles, seconds = FreeBall(FIELD, LOOK, start), [], abs(target - start) / 4

    def script(time):
        if len(middles) == round(KICK * RATE):
            ball.velocity, ball.rise = (target - start) / seconds, height / seconds + GRAVITY * seconds / 2
        for _ in range(8):
            ball.advance(1 / RATE / 8)
        middles.append((ball.place.real, ball.place.imag, ball.lift + ball.radius))
        return [ball.actor()]

    return script, middles


@pytest.mark.parametrize(
    ("start", "target", "height", "kinds"),
    [
        (2.2 - 0.5j, 4.5, 0.4, ["goal"]),
        (2.2 - 0.5j, 4.5, FIELD.goal.height + 0.5, ["goal_kick"]),
        (-1 + 2.4j, 1 + 2.4j, 0, []),  # all the while it seems to be beyond the far line
    ],
)
def test_a_ball_in_the_air_is_placed_in_space_and_judged_there(hall, start, target, height, kinds):
    script, middles = kicked(start, target, height)
    scenes, calls = refereed(hall, script, 3)
    flying = [scene for scene in scenes if scene.ball and scene.ball.flight]
    assert len(flying) >= 3
    for scene in flying[:5]:
        states = scene.ball.flight.states[:, :3]
        assert (abs(states.mean(axis=0) - middles[scene.frame]) < 3 * states.std(axis=0) + 0.05).all()
    assert [call.kind for call in calls] == kinds


def test_a_fast_roll_is_no_flight(hall):
    scenes, _ = refereed(
        hall, lambda time: [sim.BallActor((-2 + 4 * max(time - KICK, 0), 1), 0.14, LOOK)], KICK + 1
    )
    assert scenes[-1].ball.position == pytest.approx((1.84, 1), abs=0.15)
    assert not any(scene.ball.flight for scene in scenes if scene.ball)


def test_what_moves_among_the_spectators_is_not_a_lost_ball_in_flight(hall):
    """It moves as the top of a kick from where the ball lay would, but is never seen to rise."""

    def script(time):
        age = time - KICK
        if age < 0:
            return [sim.BallActor((0, 2.5), 0.14, LOOK)]
        lift = 6 * age - GRAVITY * age**2 / 2
        return [sim.BallActor((3 * age, 2.5 + 2 * age), 0.14, LOOK, lift=lift)] * (0.25 < age < 0.9)

    scenes, calls = refereed(hall, script, 3.2)
    assert not any(scene.ball.flight for scene in scenes if scene.ball)
    assert not calls
