import base64
import struct

import pytest

from referee.game import actions as do
from referee.game.controller.entries import Entry
from referee.game.controller.script import Script
from tests.builders import HSL
from tests.game.pitch import B2, B3, FORMATION, R2, R3, Pitch, stage

RED_KICKS_OFF = {**FORMATION, B2: (-1.2, 0), R2: (0.3, 0)}


def open_play(**options):
    return Pitch(**options).put("ball", (2, 2)).put(B2, (1.5, 2))


def situation(pitch):
    return pitch.state.stage, pitch.state.set_play, pitch.state.kicking


def test_a_goal_and_the_kick_off_are_read_from_the_field_however_long_they_take():
    pitch = open_play().kick(B2, (4.8, -0.3))
    for _ in range(5):  # longer than the rule book's ready
        pitch.move(5, {B3: (1, 2.5), R3: (-1, -2)}).move(5, {B3: (2, 1), R3: (-2, -1)})
    assert situation(pitch) == ("ready", "kick_off", "right")
    assert situation(pitch.move(9, RED_KICKS_OFF).place_ball((0, 0)).wait(20)) == ("set", "kick_off", "right")
    assert situation(pitch.whistle()) == ("playing", "kick_off", "right")
    assert situation(pitch.kick(R2, (-0.5, -1))) == ("playing", None, None)
    assert [call.kind for call in pitch.state.calls] == ["goal", "kick_off", "ball_free"]


def test_without_sound_robots_that_set_off_start_play_and_are_not_blamed():
    pitch = Pitch().until(stage("set"), 5).wait(3).move(3, {B3: (-0.5, 1.5), B2: (-0.25, 0.5)})
    assert (pitch.state.stage, pitch.told()) == ("playing", [])


def test_with_sound_one_that_sets_off_alone_is_proposed_and_play_waits():
    pitch = Pitch(hears=True).until(stage("set"), 5).wait(3).walk(B3, (-0.6, 1.5)).wait(2)
    assert (pitch.state.stage, pitch.told()) == ("set", [("motion_in_set", "blue", "proposed")])


def test_the_kick_off_that_follows_settles_a_proposed_goal():
    pitch = open_play().kick(B2, (4.59, -0.3)).wait(20)
    assert pitch.state.unconfirmed("left") == 1
    assert pitch.move(9, RED_KICKS_OFF).place_ball((0, 0)).wait(3).told() == [("goal", "blue", "accepted")]


def test_a_goal_that_was_not_seen_is_proposed_from_the_ball_on_the_centre_mark():
    pitch = (
        open_play()
        .kick(B2, (3.8, 0))
        .wait(2)
        .put("ball", None)
        .wait(6)
        .put("ball", (4.8, 0))
        .place_ball((0, 0))
    )
    assert pitch.wait(1).told()[0] == ("goal", "blue", "proposed")


def test_where_people_put_the_ball_corrects_the_call():
    pitch = open_play().kick(B2, (4.9, 2)).place_ball((4.5, 3)).wait(1)
    assert (pitch.told(), pitch.state.set_play) == ([("corner_kick", "blue", "accepted")], "corner_kick")


def test_a_rejected_call_returns_to_open_play():
    assert situation(open_play(book=HSL).kick(B2, (2, 3.4)).act(do.Review, 0, "reject").wait(1)) == (
        "playing",
        None,
        None,
    )


def test_a_practice_without_kick_offs_loses_no_goal():
    pitch = open_play().kick(B2, (4.8, -0.3)).place_ball((3, -1)).kick(B2, (4.8, -0.3))
    assert pitch.told() == [("goal", "blue", "called")] * 2


def test_whistles_end_the_half_and_the_teams_take_their_goals_to_the_other_end():
    pitch = open_play().kick(B2, (4.8, -0.3)).wait(2).whistle().whistle().until(stage("finished"), 5)
    for place, shirt in enumerate(FORMATION):
        pitch.put(shirt, ((1 + place % 3) * (1 if shirt[0] == "blue" else -1), 3))
    state = pitch.until(stage("initial"), 5).wait(5).state
    assert (state.period, state.sides.left, state.score("right")) == ("second_half", "red", 1)


@pytest.fixture
def script(shared):
    """Red, the home team, defends the left goal as its operator sees it: the camera stands opposite."""
    script = Script.read(shared / "spec/logs/scripted_spl_v18.yaml")
    script.offset = 112
    return script


def test_a_log_gives_the_state_and_settles_our_calls(script):
    pitch = open_play(book=script.book, script=script).put(R3, (-2.5, -1)).put("ball", (-3, -1))
    assert pitch.wait(1).state.right.players[2].penalty is None
    assert pitch.state.left.players[2].timer == pytest.approx(33, abs=0.1)  # which the undo held
    pitch.wait(4).kick(R3, (-4.59, 0.3)).wait(1)
    assert pitch.told()[-1] == ("goal", "red", "proposed")
    assert situation(pitch.wait(5)) == ("ready", "kick_off", "left")
    assert [told for told in pitch.told() if told[0] == "goal"] == [("goal", "red", "accepted")]


def test_a_goal_that_the_log_does_not_give_is_rejected(script):
    script.offset = 190
    pitch = open_play(book=script.book, script=script).kick(B2, (4.8, -0.3))
    assert pitch.told()[-1] == ("goal", "blue", "called")
    assert pitch.wait(16).told()[-1] == ("goal", "blue", "rejected")


def test_the_robots_reports_give_numbers_only_where_they_fit_one_track(script):
    script.offset, script.reports = 190, []
    for second in range(191, 196):
        for team, player, x, y in ((14, 7, -1.4, 1.6), (5, 6, -1.5, 1.4), (5, 4, -3, -2)):
            data = base64.b64encode(
                struct.pack("<4s4B6f", b"RGrt", 4, player, team, 0, 1e3 * x, 1e3 * y, 0, 0, 0, 0)
            )
            script.add(Entry(second, "statusMessage", {"data": data}), None)
    pitch = open_play(book=script.book, script=script, numbers=False).wait(6)
    assert pitch.official.numbers == {pitch.ids[B3]: 7, pitch.ids[R3]: 6}


def test_robots_that_walk_on_from_the_touchlines_are_not_yet_playing():
    pitch = Pitch()
    for place, shirt in enumerate(FORMATION):
        pitch.put(shirt, ((1 + place % 3) * (-1 if shirt[0] == "blue" else 1), 3 if place % 3 else 2.5))
    pitch.wait(4).move(10, FORMATION).until(stage("set"), 5).whistle()
    assert [call.kind for call in pitch.state.calls] == ["kick_off"]


def test_a_ball_picked_up_before_the_goal_is_no_goal():
    pitch = open_play().kick(B2, (3.8, 0)).wait(5).place_ball((0, 0))
    assert "goal" not in [call.kind for call in pitch.wait(1).state.calls]


@pytest.mark.parametrize(("back", "goals"), [(True, [("goal", "blue", "proposed")]), (False, [])])
def test_a_ball_lost_before_the_goal_is_proposed_when_the_scorers_walk_home(back, goals):
    pitch = Pitch().put(B2, (3, 0.2)).put(B3, (2, 1.5)).put("ball", (3.8, 0.4)).wait(3).put("ball", None)
    pitch.move(12, {B2: (-2, 0), B3: (-3, 1.5)} if back else {B2: (3.4, -1), B3: (3, 2)})
    assert pitch.told() == goals
