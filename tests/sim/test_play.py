import math

import numpy as np
import pytest

from referee.geometry.field import Field
from referee.geometry.records import Sides
from referee.sim import (
    BallActor,
    Bodies,
    Hall,
    Play,
    Player,
    RobotActor,
    RollingBall,
    film,
    overview_camera,
    random_ball_look,
    random_look,
)
from referee.sim.rolling import FRICTION

FIELD = Field.load("spl-2020")  # 9 x 6 m to the centres of 5 cm lines, goals 1.5 m wide
SIDES = Sides("blue", "red")


def ball_at(position):
    return RollingBall(BallActor(position, 0.1, random_ball_look(np.random.default_rng(0))))


def player_at(position, heading=0.0):
    return Player(RobotActor(position, heading, random_look("k1", np.random.default_rng(0), "blue")))


def test_a_ball_slows_evenly_and_stops_at_its_target():
    ball = ball_at((0, 0)).roll_to((3, 0), at=1)
    xs = [ball.at(time).position[0] for time in (0, 1, 2, 3, 99)]
    assert xs[:2] == [0, 0]
    assert xs[3] - 2 * xs[2] + xs[1] == pytest.approx(-FRICTION)
    assert xs[4] == pytest.approx(3)
    assert ball.at(2).smear[0] > 0 == ball.at(99).smear[0]


def test_a_ball_rolls_without_slipping():
    ball = ball_at((0, 0)).roll_to((0.05, 0), at=0)
    assert ball.at(9).turn == pytest.approx((0, 1, 0))


def test_a_later_roll_takes_over_where_the_ball_is():
    ball = ball_at((0, 0)).roll_to((9, 0), at=0, by="blue")
    met = ball.at(1).position
    ball.roll_to((0, 1), at=1, by="red")
    assert ball.at(1).position == pytest.approx(met)
    assert Play(FIELD, SIDES, ball).events() == []
    with pytest.raises(ValueError, match="already scripted"):
        ball.place((0, 0), at=0.5)


@pytest.mark.parametrize(
    ("target", "by", "calls"),
    [
        ((4.8, 0.3), "blue", [("goal", "blue")]),
        ((-4.8, 0.3), "blue", [("goal", "red")]),
        ((4.8, 1.5), "blue", [("goal_kick", "red")]),
        ((4.8, 1.5), "red", [("corner_kick", "blue")]),
        ((-4.8, -2), "blue", [("corner_kick", "red")]),
        ((1, -3.08), "red", [("kick_in", "blue")]),
        ((1, 3.5), None, [("kick_in", None)]),
        ((1, -3.07), "red", []),
        ((4.57, 0), "blue", []),
    ],
)
def test_events_follow_the_rules(target, by, calls):
    events = Play(FIELD, SIDES, ball_at((0, 0)).roll_to(target, at=0, by=by)).events()
    assert [(event.kind, event.team) for event in events] == calls


def test_an_event_is_timed_when_the_whole_ball_is_over_and_its_return_is_none():
    ball = ball_at((0, 0)).roll_to((0, 3.5), at=0, by="red").roll_to((0, 3), at=9).place((0, 3.4), at=20)
    (event,) = Play(FIELD, SIDES, ball).events()
    assert event.position == ball.at(event.time).position == pytest.approx((0, 3.075))


@pytest.mark.parametrize("start", [(-2, 0), (2, 0), (1.5, -0.2), (0, 1), (0.2, -1)])
def test_a_kicker_goes_round_the_ball_and_meets_it_with_its_foot(start):
    ball, player = ball_at((0, 0)), player_at(start)
    player.kick(ball, to=(3, 0))
    kicked = ball.rolls[-1]
    way = np.array([player.at(time).position for time in np.arange(0, kicked.start, 0.02)])
    assert np.linalg.norm(way, axis=1).min() > 0.2
    assert np.linalg.norm(np.diff(way, axis=0), axis=1).max() < 0.02
    body = player.at(kicked.start).mesh(Bodies()).vertices
    assert np.linalg.norm(body - (0, 0, 0.05), axis=1).min() < 0.08
    assert kicked.by == "blue"


def test_a_player_walks_at_its_speed_and_turns_the_short_way():
    player = player_at((0, 0), heading=3.0).wait_until(1).walk_to((-2, -0.1), facing=(-2, -5), speed=0.5)
    assert math.dist(player.at(2).position, player.at(4).position) == pytest.approx(1)
    assert player.at(99).position == pytest.approx((-2, -0.1))
    assert player.at(99).heading == pytest.approx(1.5 * math.pi)


def test_a_player_is_low_while_it_is_fallen():
    player = player_at((0, 0)).wait_until(1).fall(lying_for=2)
    for time, fallen in ((0.9, False), (2, True), (3.5, True), (player.time, False)):
        assert player.is_fallen(time) == fallen
        assert (player.at(time).mesh(Bodies()).vertices[:, 2].max() < 0.4) == fallen


def test_a_film_follows_its_clock_and_light():
    hall = Hall(overview_camera(FIELD, (320, 180)), Bodies(), np.random.default_rng(0), clutter=0)
    play = Play(FIELD, SIDES, ball_at((0, 0)), [player_at((1, 1))])
    frames = list(film(hall, play, seconds=0.3, rate=10, light=lambda time: 1 - 2.5 * time))
    assert [(frame.index, frame.time) for frame in frames] == [(0, 0), (1, 0.1), (2, 0.2)]
    assert frames[2].bgr().mean() / frames[0].bgr().mean() == pytest.approx(0.5, abs=0.03)
