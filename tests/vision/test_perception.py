"""Rendered scenes through the shipped models."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial import Delaunay

from referee import sim
from referee.geometry.field import Field
from referee.geometry.records import Sides
from referee.vision.perception import Perception

FIELD, RATE = Field.load("hsl-s"), 15
CAMERA = sim.overview_camera(FIELD)


@pytest.fixture(scope="module")
def hall():
    return sim.Hall(CAMERA, sim.Bodies(), np.random.default_rng(4), clutter=0.5)


def scenes(hall, script, seconds, **options):
    return list(map(Perception(CAMERA, **options).update, sim.film(hall, script, seconds, RATE)))


def robot(place, jersey, model="k1", scale=1.0, pose=sim.STANDING):
    look = sim.random_look(model, np.random.default_rng(7), jersey)
    return sim.RobotActor(place, -1.2, sim.Look(model, look.finish, jersey, scale), pose)


def nearest(scene, place):
    return min(scene.robots, key=lambda own: np.hypot(*np.subtract(own.position, place)))


def test_teams_and_sides_are_worked_out_and_a_keeper_may_wear_another_colour(hall):
    cast = {
        (-4.2, 0): "yellow",
        (-2, 1): "red",
        (-1, -1): "red",
        (1, 1): "blue",
        (2, -1): "blue",
        (4.2, 0): "yellow",
    }
    last = scenes(hall, lambda time: [robot(*own) for own in cast.items()], 2.5)[-1]
    assert last.sides == Sides("red", "blue")
    assert [nearest(last, place).team for place in cast] == ["red"] * 3 + ["blue"] * 3
    assert last.obstacles == ()


def test_robots_of_half_a_metre_and_of_nearly_two_share_a_field(hall):
    cast = {(-2, -1): 0.53, (0.5, 0): 1.1, (2.5, 1): 1.85}
    actors = [robot(place, "red", "t1", height / 1.17) for place, height in cast.items()]
    last = scenes(hall, lambda time: actors, 2, robot_height=(0.5, 1.9))[-1]
    assert len(last.robots) == 3
    for place, height in cast.items():
        assert nearest(last, place).position == pytest.approx(place, abs=0.25 * height)
        assert nearest(last, place).height == pytest.approx(height, rel=0.15)


def test_a_robot_keeps_its_id_through_a_fall(hall):
    player = sim.Player(robot((1, 0), "blue")).wait_until(0.6).fall(lying_for=1.5)
    seen = scenes(hall, lambda time: [player.at(time)], player.time + 1)
    assert {own.id for scene in seen for own in scene.robots} == {1}
    assert [seen[index].robots[0].fallen for index in (8, 40, -1)] == [False, True, False]


def test_a_person_is_an_obstacle_that_hides_the_ground_behind(hall):
    person = sim.random_person((1, -1), np.random.default_rng(1))
    last = scenes(hall, lambda time: [robot((-2, 1), "red"), *[person] * (time > 0.8)], 1.5)[-1]
    (obstacle,) = last.obstacles
    assert [own.position for own in last.robots] == [pytest.approx((-2, 1), abs=0.2)]
    assert obstacle.position == pytest.approx((1, -1), abs=0.35)
    behind, in_front = (
        np.add((1, -1), step * np.subtract((1, -1), CAMERA.position[:2])) for step in (0.4, -0.2)
    )
    assert (Delaunay(obstacle.hidden).find_simplex([behind, in_front]) >= 0).tolist() == [True, False]


def test_a_ball_that_rolls_behind_a_person_is_hidden_there_and_then_found_again(hall):
    person = sim.random_person((0.1, -1.4), np.random.default_rng(1))
    look = sim.random_ball_look(np.random.default_rng(0), "spl")

    def place(time):
        return time - 1.5, 0.5

    seen = scenes(hall, lambda time: [person, sim.BallActor(place(time), 0.14, look)], 3.4)
    hidden = [scene for scene in seen if scene.hidden_ball]
    assert len(hidden) > 3
    assert np.median(hidden[2].hidden_ball.places, axis=0) == pytest.approx(place(hidden[2].time), abs=0.25)
    assert seen[-1].ball
    for scene in seen:
        assert scene.ball is None or scene.ball.position == pytest.approx(place(scene.time), abs=0.12)
    # The roll was even, so the hidden frames are filled in afterwards.
    filled = {earlier.frame: earlier for scene in seen for earlier in scene.hindsight}
    for scene in hidden:
        assert filled[scene.frame].ball.position == pytest.approx(place(scene.time), abs=0.14)


@pytest.mark.parametrize("jersey", ["black", "gray"])
def test_stray_light_does_not_change_a_jerseys_name(hall, jersey):
    shade = {"black": (0.08,) * 3, "gray": (0.45,) * 3}[jersey]
    look = sim.random_look("k1", np.random.default_rng(7), jersey, shade=shade)
    actors = [sim.RobotActor((x, -1), -1.5, look) for x in (-2, -1, 0)]
    for veil in (0, 0.25):
        frames = sim.film(hall, lambda time: actors, 1.5, RATE, sim.Optics(black=veil))
        *_, last = map(Perception(CAMERA).update, frames)
        assert [own.team for own in last.robots] == [jersey] * 3


def test_a_ball_that_is_brought_on_from_beside_the_field_is_followed(hall):
    look = sim.random_ball_look(np.random.default_rng(0), "spl")
    seen = scenes(hall, lambda time: [sim.BallActor((1, min(time - 3.7, -2.2)), 0.14, look)], 2)
    assert [scene.ball for scene in seen[:5]] == [None] * 5
    assert seen[-1].ball.position == pytest.approx((1, -2.2), abs=0.1)


def test_sunlight_that_falls_on_the_turf_is_no_obstacle(hall):
    def sunny(frame):
        y = frame.y.copy()
        y[330:420, 560:760] = np.maximum(y[330:420, 560:760], 190)
        return replace(frame, y=y) if frame.time > 1.2 else frame

    *_, last = map(Perception(CAMERA).update, map(sunny, sim.film(hall, lambda time: [], 2, RATE)))
    assert last.obstacles == ()
