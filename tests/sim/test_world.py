"""The simulated world's physics and truth, on which the exam rests."""

import math
from dataclasses import replace

import av
import numpy as np
import pytest

from referee.geometry.field import Field
from referee.geometry.records import Sides
from referee.sim.looks import random_clothes, random_look
from referee.sim.sound import sound_track
from referee.sim.world.crew import bring_ball
from referee.sim.world.observer import Observer
from referee.sim.world.squad import Squad
from referee.sim.world.teams import Kit, empty_world, match_world
from referee.sim.world.umpire import Umpire
from referee.video.frame import Frame
from referee.video.writer import SOUND_RATE, write_video

RNG = np.random.default_rng(0)
LOOK = random_look("k1", RNG)


def world_on(field="spl-2020"):
    return empty_world(Field.load(field), Sides("blue", "red"), np.random.default_rng(0), 25)


def kick(world, team, start, target, arrival_speed=0.0, rise=0.0):
    world.ball.hold(start, 0)
    robot = world.add(LOOK, start - 0.2 * (target - start) / abs(target - start), team)
    robot.plan = robot.kick(world.ball, world.ball.velocity_to(target, arrival_speed), rise)
    world.run_until(world.time + 6)
    return [(own.kind, own.team) for own in world.incidents if own.due]


@pytest.mark.parametrize(
    ("team", "start", "target", "speed", "rise", "calls"),
    [
        ("blue", 3, 4.57, 0, 0, []),  # the limit is 4.575
        ("blue", 3, 4.58, 0, 0, [("goal", "blue")]),
        ("red", 3, 4.9, 4, 0, [("goal", "blue")]),
        ("blue", 2j, 3.07j, 0, 0, []),
        ("blue", 2j, 3.08j, 0, 0, [("kick_in", "red")]),
        ("blue", -3 + 2j, -4.9 + 2j, 0, 0, [("corner_kick", "red")]),
        ("blue", 4 + 2j, 4.8 + 0.85j, 1, 0, [("goal_kick", "red")]),  # the side net
        ("blue", 3, 4.5, 4, 4.6, [("goal_kick", "red")]),  # over the bar
        ("blue", 3, 4.5, 4, 3, [("goal", "blue")]),
        ("blue", 3 + 0.8j, 4.5 + 0.8j, 1, 0, []),  # the post
    ],
)
def test_the_truth_follows_from_the_balls_course(team, start, target, speed, rise, calls):
    assert kick(world_on(), team, start, target, speed, rise) == calls


@pytest.mark.parametrize("seed", range(20))
def test_no_ball_passes_through_a_net(seed):
    world, rng = world_on(), np.random.default_rng(seed)
    calls = kick(world, "blue", complex(3.5, rng.uniform(-2.5, 2.5)), complex(4.8, rng.uniform(-1, 1)), 3)
    x, y = world.ball.place.real, abs(world.ball.place.imag)
    scored = calls[:1] == [("goal", "blue")]
    assert (x < 5.03 and y < 0.8) or x < 4.5 if scored else not (4.6 < x < 5 and y < 0.8)


def test_a_deflection_is_the_last_touch():
    world = world_on()
    world.add(LOOK, 0.17 + 2.4j, "red")
    assert kick(world, "blue", 1j, 3.5j, 1) == [("kick_in", "blue")]


@pytest.mark.parametrize(
    ("field", "restart", "kind"),
    [
        ("spl-2020", "corner_kick", "goal_kick"),
        ("hsl-s", "corner_kick", "goal"),
        ("hsl-s", "kick_in", "goal_kick"),
    ],
)
def test_a_direct_shot_counts_only_where_the_league_allows_it(field, restart, kind):
    world = world_on(field)
    world.orders = replace(world.orders, set_play=restart, kicking="left", spot=(3, 0))
    world.run_until(0.1)
    world.orders = replace(world.orders, spot=None)
    assert [called for called, _ in kick(world, "blue", 3, 4.8)] == [kind]


def test_a_carried_ball_is_never_out():
    world = world_on()
    world.ball.hold(2.5j, 0)
    person = world.add(random_clothes(RNG), 1 + 3.5j)
    person.plan = bring_ball(person, world.ball, 3.5j)
    world.run_until(9)
    assert (world.ball.place, world.ball.carried, world.incidents) == (3.5j, False, [])


@pytest.mark.parametrize(("field", "limit"), [("spl-2020", 5), ("hsl-s", 20)])
def test_a_robot_offends_only_by_staying_down(field, limit):
    world = world_on(field)
    for place, seconds in ((2, limit - 1), (2j, math.inf)):
        robot = world.add(LOOK, place, "red")
        robot.plan = robot.fall(seconds)
    world.run_until(limit + 2)
    assert [(own.kind, own.player, round(own.time)) for own in world.incidents] == [
        ("fallen_robot", 2, limit)
    ]


def test_the_observer_misses_a_ball_behind_a_robot_and_is_honest_about_one_in_the_open():
    world = world_on()
    world.add(LOOK, -0.2j, "red")
    observer = Observer(world, np.random.default_rng(1))
    assert not any(observer.scene().ball for _ in range(20))
    world.ball.hold(3 + 2j, 0)
    balls = [ball for _ in range(100) if (ball := observer.scene().ball)]
    errors = np.array([np.subtract(ball.position, (3, 2)) / ball.spread for ball in balls])
    assert len(balls) > 85
    assert 0.3 < np.sqrt(np.mean(errors**2)) < 2


def test_a_person_runs_a_match_to_its_end():
    rng = np.random.default_rng(0)
    world = match_world(Field.load("hsl-s"), (Kit("k1", "blue", rng), Kit("k1", "red", rng)), 3, rng, 10)
    umpire = Umpire(world, rng)
    umpire.plan = umpire.match(60, 50)
    world.minds.append(umpire)
    world.run_until(400)
    kinds = [incident.kind for incident in world.incidents]
    assert umpire.plan is None
    assert kinds.count("half_end") == 2
    assert {own.team for own in world.incidents if own.kind == "kick_off"} == {"blue", "red"}
    assert {"goal", "kick_in", "goal_kick", "corner_kick"} & set(kinds)
    assert world.orders.sides == Sides("red", "blue")


def test_the_whistle_is_in_the_sound_track_when_it_was_blown(tmp_path):
    frames = [Frame.from_bgr(np.zeros((32, 32, 3), np.uint8))] * 30
    write_video(tmp_path / "clip.mp4", frames, 10, sound=sound_track([(1.0, 0.5)], 3, RNG))
    with av.open(str(tmp_path / "clip.mp4")) as container:
        samples = np.hstack([block.to_ndarray()[0] for block in container.decode(audio=0)])
    quarters = samples[: 3 * SOUND_RATE].reshape(12, -1)
    shrillness = np.abs(np.fft.rfft(quarters))[:, 2300 // 4 : 4000 // 4].max(axis=1)
    assert set(np.argsort(shrillness)[-2:]) == {4, 5}


def test_robots_play_a_ball_that_rests_on_the_goal_line():
    world = world_on()
    assert kick(world, "blue", 3, 4.56) == []
    world.minds.append(Squad(world, "blue", np.random.default_rng(0), mishaps=0))
    world.add(LOOK, 4, "blue")
    world.run_until(20)
    assert [own.kind for own in world.incidents][:1] == ["goal"]
