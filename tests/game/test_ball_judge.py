"""Calls from scripted scenes on spl-2020, where blue defends the left goal."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.game.log import GameLog
from referee.game.official import Official
from referee.game.rules.boundary import lies_in_net
from referee.game.watch import Watch
from referee.geometry.field import Field
from referee.geometry.records import Ball, Box, HiddenBall, Obstacle, Scene
from tests.builders import SIDES, SPL, robot
from tests.game.pitch import NO_BOX

FIELD, RATE, RADIUS = Field.load("spl-2020"), 25, 0.05
WHOLLY_OVER = 4.5 + 0.025 + RADIUS


def rolling(*stops, robots=(), spread=0.02):
    """Scenes of a ball that moves evenly between (time, x, y) stops."""
    times, *axes = np.transpose(stops)

    def at(time):
        return np.array([np.interp(time, times, axis) for axis in axes])

    scenes = []
    for frame, time in enumerate(np.arange(0, times[-1], 1 / RATE)):
        velocity = (at(time) - at(time - 1 / RATE)) * RATE
        ball = Ball(tuple(at(time)), tuple(velocity), (spread, spread), RADIUS, Box(0, 0, 8, 8))
        scenes.append(Scene(time, frame, tuple(robots), ball, sides=SIDES))
    return scenes


def kicked(start, end, by=None, **options):
    """It rests for a second beside the kicker, rolls for a second, and rests again."""
    kickers = [robot((start[0], start[1] - 0.2), team, number=n) for n, team in enumerate(by or ())]
    return rolling((0, *start), (1, *start), (2, *end), (5, *end), robots=kickers, **options)


def hiding(scenes, since, places):
    cloud = HiddenBall(since, np.array(places, float), RADIUS, np.full(len(places), since + 0.1))
    return [replace(scene, ball=None, hidden_ball=cloud) if scene.time > since else scene for scene in scenes]


def calls(scenes):
    official = Official(FIELD, GameLog(SPL, "practice"))
    for scene in scenes:
        official.update(scene)
    return list(official.state.calls)


def told(scenes):
    return [(call.kind, call.team, call.status) for call in calls(scenes)]


@pytest.mark.parametrize(
    ("start", "end", "by", "kind", "team"),
    [
        ((3, 0), (4.9, 0.3), "blue", "goal", "blue"),
        ((3, 0), (4.9, 0.3), "red", "goal", "blue"),
        ((-3, 0), (-4.9, -0.3), "red", "goal", "red"),
        ((3, 2), (4.9, 2), "blue", "goal_kick", "red"),
        ((3, 2), (4.9, 2), "red", "corner_kick", "blue"),
        ((-3, -2), (-4.9, -2), "blue", "corner_kick", "red"),
        ((0, 2), (0.5, 3.4), "blue", "kick_in", "red"),
        ((0, -2), (0.5, -3.4), "red", "kick_in", "blue"),
    ],
)
def test_each_way_out_gets_its_call_once(start, end, by, kind, team):
    assert told(kicked(start, end, [by])) == [(kind, team, "called")]


def test_a_call_has_the_time_and_place_of_the_crossing():
    (call,) = calls(kicked((3, 0.4), (4.9, 0.4)))
    assert call.time == pytest.approx(1 + (WHOLLY_OVER - 3) / 1.9)
    assert call.position == pytest.approx((4.5, 0.4))
    assert call.time < call.decided < call.time + 0.5
    assert call.words == "Goal blue"


@settings(max_examples=40)
@given(st.floats(-WHOLLY_OVER + 1e-3, WHOLLY_OVER - 1e-3), st.floats(-3.074, 3.074))
def test_a_ball_that_still_touches_a_line_is_in_play(x, y):
    assert calls(kicked((0, 0), (x, y), ["blue"])) == []


def test_a_margin_within_the_uncertainty_is_only_proposed():
    end = (WHOLLY_OVER + 0.06, 0)
    assert told(kicked((3, 0), end, spread=0.02)) == [("goal", "blue", "called")]
    assert told(kicked((3, 0), end, spread=0.06)) == [("goal", "blue", "proposed")]


@pytest.mark.parametrize("by", [[], [None], ["blue", "red"]])
def test_an_out_with_a_doubtful_last_touch_is_only_proposed(by):
    (call,) = calls(kicked((0, 2), (0.5, 3.4), by))
    assert (call.kind, call.status) == ("kick_in", "proposed")


def test_a_ball_that_grazes_the_post_is_only_proposed():
    assert told(kicked((3, 0.79), (4.9, 0.79))) == [("goal", "blue", "proposed")]


def test_a_bounce_that_only_looks_out_is_no_call():
    assert calls(rolling((0, 0, 2), (1, 0, 2), (1.5, 0, 3.2), (1.7, 0, 2.7), (4, 0, 2.7))) == []


def test_a_ball_that_was_never_on_the_field_is_no_call():
    assert calls(rolling((0, 0, 3.5), (2, 4.9, 3.5), (5, 4.9, 0))) == []


def test_carrying_the_ball_back_is_no_call_but_the_next_goal_is():
    goal = [(0, 3, 0), (1, 3, 0), (2, 4.9, 0), (4, 4.9, 0)]
    carried = [(5, 3, 2), (6, 2, 3.6), (7, 0, 0), (9, 0, 0)]
    scenes = rolling(*goal, *carried, (11, -4.9, 0), (12, -4.9, 0))
    assert told(scenes) == [("goal", "blue", "called"), ("goal", "red", "called")]


def test_a_hidden_ball_is_proposed_only_when_most_of_its_places_are_out():
    scenes, inside, in_goal = rolling((0, 4.3, 0), (6, 4.3, 0)), (4.4, 0), (4.8, 0)
    assert told(hiding(scenes, 1, [inside] + [in_goal] * 9)) == [("goal", "blue", "proposed")]
    assert told(hiding(scenes, 1, [inside, in_goal] * 5)) == []


def test_an_out_off_a_robot_whose_team_is_in_doubt_is_only_proposed():
    kicker = replace(robot((3, 1.8), "red"), team_in_doubt=True)
    scenes = rolling((0, 3, 2), (1, 3, 2), (2, 4.9, 2), (5, 4.9, 2), robots=[kicker])
    assert told(scenes) == [("corner_kick", "blue", "proposed")]


@pytest.mark.parametrize(("keeper_y", "statuses"), [(0.0, []), (-0.6, ["called"])])
def test_a_shot_that_is_lost_within_a_keepers_dive_is_no_goal(keeper_y, statuses):
    shot = rolling((0, 2, 0.35), (1, 2, 0.35), (3, 4.9, 0.35), robots=[robot((4.3, keeper_y), "red")])
    scenes = hiding(shot, 2.67, [(4.4, 0.35)] * 10)
    scenes += [replace(scenes[-1], time=scenes[-1].time + step / RATE) for step in range(1, 2 * RATE)]
    assert [call.status for call in calls(scenes)] == statuses


@pytest.mark.parametrize(("when", "scorer"), [(4, "red"), (60, "blue")])
def test_a_goal_stays_with_its_end_when_the_teams_were_misread(when, scorer):
    scenes = kicked((3, 0), (4.9, 0.3), ["blue"])[: 4 * RATE]
    later = [Scene(when + step / RATE, step, sides=SIDES.swapped()) for step in range(RATE)]
    assert [(kind, team) for kind, team, _ in told(scenes + later)] == [("goal", scorer)]


def test_a_ball_that_comes_rolling_out_of_hiding_was_played_by_the_robot_behind_it():
    robots = [robot((0, 0.8), "blue"), robot((0.9, 2.2), "red", number=2)]
    scenes = rolling((0, 0, 1), (1, 0, 1), (3, 0, 3.4), (5, 0, 3.4), robots=robots)
    seen_late = [replace(scene, ball=None) if scene.time < 2.4 else scene for scene in scenes]
    assert told(seen_late) == [("kick_in", "red", "called")]


def test_an_out_at_the_very_corner_is_only_proposed():
    assert [status for *_, status in told(kicked((3.5, 2), (4.9, 3.38), ["blue"]))] == ["proposed"]


@pytest.mark.parametrize(("people", "kinds"), [((), ["goal"]), ((Obstacle((1, 1), NO_BOX, ()),), [])])
def test_a_lost_ball_that_turns_up_in_the_net_is_a_goal_unless_a_person_may_have_brought_it(people, kinds):
    scenes = rolling((0, 3, 0), (8, 3, 0), (8.01, 4.85, 0), (10, 4.85, 0))
    lost = [replace(own, ball=None, obstacles=people) if 1 < own.time < 8.1 else own for own in scenes]
    assert [kind for kind, *_ in told(lost)] == kinds


def test_a_ball_that_lies_in_the_net_from_the_start_is_no_goal():
    assert told(rolling((0, 4.85, 0), (5, 4.85, 0))) == []


def test_a_ball_that_is_carried_past_the_keeper_into_the_goal_is_no_call():
    stops = (0, 3.4, -1), (2, 3.4, -1), (3, 4.1, 0.1), (4, 4.9, 0.1), (6, 4.9, 0.1)
    scenes = rolling(*stops, robots=[robot((4.1, 0.3), "red")])
    # Once the person is at the goal, only the head is seen against the turf.
    person = [Obstacle((3.3, -1.3) if scene.time < 2.3 else (4, 2), NO_BOX, ()) for scene in scenes]
    assert told([replace(scene, obstacles=(own,)) for scene, own in zip(scenes, person, strict=True)]) == []


def test_a_ball_that_lay_in_the_net_and_shows_up_elsewhere_is_not_in_the_net():
    watch = Watch(FIELD, GameLog(SPL, "practice").state)
    for scene in rolling((0, 4.3, 0), (1, 4.85, 0), (3, 4.85, 0)):
        watch.update(scene)
    assert lies_in_net(watch)
    watch.update(replace(scene, time=20, ball=replace(scene.ball, position=(0, 0))))
    assert not lies_in_net(watch)


def test_a_goal_that_no_robot_played_is_only_proposed_while_a_person_is_about():
    person = (Obstacle((2, -2), NO_BOX, ()),)
    scenes = kicked((3.5, 0), (4.9, 0.3))
    scenes = [replace(own, obstacles=() if 0.3 < own.time < 2 else person) for own in scenes]
    assert told(scenes) == [("goal", "blue", "proposed")]
