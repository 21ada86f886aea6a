import pytest

from referee.game import actions as do
from referee.game.result import leader
from referee.game.steps import meant_step, next_step
from tests.builders import HSL, SPL, led, made
from tests.game.pitch import B1, B2, B3, FORMATION, R1, R2, R3, Pitch, stage

BOOKS = pytest.mark.parametrize("book", [SPL, HSL], ids=["spl", "hsl"])


def kicked_off(book=SPL, **options):
    """Blue's kick-off has just been whistled."""
    pitch = Pitch("lead", book, **options).act(do.StartSetPlay, "kick_off", "left").act(do.EnterSet)
    return pitch.wait(1.5).act(do.Whistle)


def in_play(book=SPL, **options):
    """The ball lies at (-1, 2), and two blue robots have played it."""
    return kicked_off(book, **options).kick(B2, (-1, 1.2)).kick(B3, (-1, 2)).walk(B3, (-1.6, 2))


@BOOKS
def test_a_hands_free_match_runs_to_its_end(book):
    pitch = Pitch("lead", book.changed(half_seconds=50, break_seconds=10), hands_free=True)
    pitch.until(stage("playing")).kick(B2, (0.5, 2)).kick(B3, (4.8, -0.3))
    assert (pitch.state.stage, pitch.state.kicking) == ("ready", "right")
    pitch.move(6, {**FORMATION, B2: (-1.2, 0), R2: (0.3, 0)}).until(stage("set"))
    assert pitch.official.spot == (0, 0)
    pitch.wait(5).place_ball((0, 0)).until(stage("initial"))
    assert (pitch.state.sides.left, pitch.state.kicking, pitch.state.score("right")) == ("red", "left", 1)
    for shirt in FORMATION:
        pitch.put(shirt, (-pitch.places[shirt][0], pitch.places[shirt][1]))
    pitch.until(stage("playing")).kick(R2, (0.5, 0.6)).kick(R2, (1, 2)).until(stage("finished"))
    assert pitch.state.over
    assert next(told for told in pitch.told() if told[2] != "lapsed") == ("goal", "blue", "called")
    assert (pitch.state.score("left"), pitch.state.score("right")) == (0, 1)


def test_without_hands_free_nothing_sets_robots_moving():
    assert Pitch("lead", HSL).wait(15).state.stage == "initial"
    pitch = in_play(HSL).kick(B3, (-0.5, 3.4)).place_ball((-0.7, 3)).wait(10)
    assert (pitch.state.stopped, pitch.state.set_play, pitch.state.kicking) == (True, "kick_in", "right")
    assert (pitch.official.spot, next_step(pitch.state, 0)[0]) == (None, "Resume")


@pytest.mark.parametrize("decision", [do.ScoreGoal(3, "left"), do.StartSetPlay(3, "penalty_kick", "left")])
def test_a_decision_while_the_ball_is_placed_leaves_the_robots_stopped(decision):
    log = kicked_off(HSL).act(do.StartSetPlay, "goal_kick", "right").official.log
    assert log.append(decision)
    assert (log.state.stage, log.state.robots_move, next_step(log.state, 3)[0]) == ("ready", False, "Resume")


def test_a_key_that_was_meant_for_set_does_not_start_play():
    pitch = Pitch("lead", HSL).act(do.StartSetPlay, "kick_off", "left").until(stage("set")).wait(0.3)
    assert meant_step(pitch.official.log, pitch.time) is None
    assert isinstance(meant_step(pitch.official.log, pitch.wait(1).time), do.Whistle)


@pytest.mark.parametrize("visible", [True, False])
def test_hands_free_waits_for_the_ball_and_for_people_to_leave(visible):
    pitch = in_play(HSL, hands_free=True).kick(B3, (-1, 3.4)).wait(6)
    assert pitch.official.spot == pytest.approx((-1, 3), abs=0.05)
    assert pitch.place_ball((-1, 3), visible).put("person", (2, 0)).wait(6).state.stopped
    pitch.put("person", None).until(lambda state: state.in_play, 7)
    assert pitch.state.countdown == pytest.approx(45, abs=0.3)


@BOOKS
def test_the_operators_stop_outlasts_hands_free(book):
    pitch = kicked_off(book.changed(referee_timeout_seconds=3), hands_free=True).act(do.StopPlay).wait(15)
    assert (pitch.state.stage, pitch.state.stopped) == (
        ("playing", True) if book is HSL else ("timeout", False)
    )
    assert pitch.official.act(next_step(pitch.state, pitch.time)[1])
    assert pitch.state.robots_move


def test_hands_free_does_not_repeat_a_whistle_that_was_undone():
    state = kicked_off(HSL, hands_free=True).act(do.Undo).wait(8).state
    assert (state.stage, state.robots_move) == ("set", False)


@BOOKS
def test_an_unanswered_goal_becomes_a_dropped_ball(book):
    pitch = kicked_off(book, hands_free=True).kick(B2, (0.5, 2)).kick(B3, (4.59, -0.3)).wait(1)
    assert (pitch.told(), pitch.state.in_play) == ([("goal", "blue", "proposed")], False)
    state = pitch.wait(11).state
    assert (pitch.told()[0], state.score("left")) == (("goal", "blue", "lapsed"), 0)
    assert (state.set_play, state.kicking, state.stopped) == ("kick_off", None, False)


@BOOKS
def test_a_goal_straight_from_the_kick_off_is_a_goal_kick(book):
    pitch = kicked_off(book).kick(B2, (4.8, -0.4))
    assert pitch.told() == [("goal_kick", "red", "called")]
    assert pitch.official.spot == pytest.approx((3.9, -1.1))


def test_one_robot_that_plays_twice_scores_only_in_a_small_hsl_team():
    def outcome(book, absent):
        pitch = kicked_off(book).put(absent, None)
        return pitch.kick(B2, (1.5, -0.6)).kick(B2, (4.8, -0.4)).told()[0][0]

    assert [outcome(SPL, B3), outcome(HSL, R3), outcome(HSL, B3)] == ["goal_kick", "goal_kick", "goal"]


def test_an_hsl_penalty_runs_from_the_placing_and_names_the_robot_that_left():
    book = HSL.changed(penalties={"pushing": {"seconds": 8}})
    pitch = kicked_off(book, numbers=False).act(do.Penalize, "right", 4, "pushing").wait(3)
    assert pitch.state.right.players[3].timer is None
    pitch.put(R3, None).wait(2).put(R3, (3.2, -3.5)).ids[R3] = 9
    assert 6 < pitch.wait(2).state.right.players[3].timer < 8
    assert pitch.official.numbers == {9: 4}
    pitch.until(lambda state: state.right.players[3].penalty is None, 9)


def test_two_leavers_get_no_number():
    pitch = (
        kicked_off(numbers=False)
        .act(do.Penalize, "right", 2, "pushing")
        .act(do.Penalize, "right", 3, "pushing")
    )
    assert pitch.put(R2, (3, -3.5)).put(R3, (3, 3.5)).wait(4).official.numbers == {}


def test_a_penalty_without_a_number_is_proposed_until_the_operator_gives_one():
    pitch = Pitch("lead", numbers=False).act(do.StartSetPlay, "kick_off", "left").put(R2, (0.5, 0.1))
    (call,) = pitch.wait(1).act(do.EnterSet).wait(3).state.calls
    assert (call.status, call.words) == ("proposed", "Illegal position red robot in the right half, middle")
    player = pitch.act(do.Review, 0, "accept", 5).wait(0.2).state.right.players[4]
    assert (player.penalty, player.timer, pitch.official.numbers) == ("illegal_position", 15, {call.track: 5})


def fall(pitch, shirt, seconds):
    pitch.fallen.add(shirt)
    return pitch.wait(seconds)


def swap_tracks(pitch, one, other):
    pitch.ids[one], pitch.ids[other] = pitch.ids[other], pitch.ids[one]
    return pitch


def in_set():
    return Pitch("lead").act(do.StartSetPlay, "kick_off", "left").wait(1).act(do.EnterSet).wait(3)


def free_kick(place):
    pitch = in_play()
    return pitch.walk(B3, place).act(do.StartSetPlay, "direct_free_kick", "right").wait(13)


OFFENCES = {
    "fallen_robot red": lambda: fall(kicked_off(), R3, 15),
    "fallen_robot blue": lambda: swap_tracks(fall(kicked_off(), B3, 7), B3, B2).wait(8),
    "motion_in_set blue": lambda: in_set().walk(B3, (-1.5, 2.1)).wait(2),
    "motion_in_stop red": lambda: kicked_off(HSL).act(do.StopPlay).wait(3).walk(R3, (2.2, -1.5)).wait(2),
    "illegal_position red": lambda: kicked_off().walk(R2, (0.5, 0.2)).wait(2),
    "illegal_position blue": lambda: free_kick((-1.5, 2)),
    "leaving_field red": lambda: kicked_off().walk(R3, (1.5, -3.7)).wait(1),
    "local_game_stuck blue": lambda: in_play(HSL).walk(B3, (-1.2, 2)).wait(11),
    "global_game_stuck None": lambda: in_play().walk(B3, (-2.5, 2)).wait(31),
}
INNOCENT = {
    "a keeper that dives and lies 14 s": lambda: fall(kicked_off(), B1, 14),
    "tracks that swap in set": lambda: swap_tracks(in_set(), B2, B3).wait(3),
    "a robot moved by hand in set": lambda: in_set().put("person", (-1.8, 1.8)).walk(B3, (-1.5, 2.1)).wait(3),
    "a defender that waits for the ball to be free": lambda: (
        kicked_off().wait(10).walk(R2, (0.6, 0.2)).wait(2)
    ),
    "an opponent at the right distance": lambda: free_kick((-1.8, 2)),
    "a step over the touchline": lambda: kicked_off().walk(R3, (1.5, -3.4)).walk(R3, (1.5, -2.5)),
    "a robot carried off": lambda: kicked_off().move(1.5, {R3: (3.2, -3.65)}).wait(3),
    "a ball carried off": lambda: (
        in_play().put("person", (-0.7, 2)).move(2, {"ball": (-1, 3.5), "person": (-0.7, 3.5)}).wait(3)
    ),
    "a spare ball": lambda: in_play().put("ball", (3, 3.5)).wait(3),
}


@pytest.mark.parametrize("name", OFFENCES)
def test_an_offence_is_called_once(name):
    assert [f"{kind} {team} {status}" for kind, team, status in OFFENCES[name]().told()] == [f"{name} called"]


@pytest.mark.parametrize("name", INNOCENT)
def test_what_is_no_offence_is_no_call(name):
    assert INNOCENT[name]().told() == []


def test_the_fourth_robot_in_its_goal_area_is_the_one_called():
    pitch = kicked_off().put(B2, (-4.2, 0.7)).put(B3, (-4.2, -0.7)).put(("blue", 4), (-3, 0.3))
    pitch.ids["blue", 4] = 9
    (call,) = [call for call in pitch.walk(("blue", 4), (-4.05, 0.3)).wait(6).state.calls if call.player]
    assert (call.kind, call.player) == ("illegal_position", 4)


def test_pushing_is_proposed_and_near_the_ball_brings_a_free_kick():
    pitch = in_play().put(R3, (-1.4, 2.2)).put(B3, (-2.6, 2.2)).wait(3).walk(B3, (-1.68, 2.2))
    assert fall(pitch, R3, 2).told() == [("pushing", "blue", "proposed")]
    state = pitch.act(do.Review, len(pitch.state.calls) - 1, "accept").state
    assert (state.left.players[2].penalty, state.set_play, state.kicking) == (
        "pushing",
        "direct_free_kick",
        "right",
    )


def test_holding_and_idling_are_proposed():
    assert in_play().walk(B3, (-1.03, 2)).wait(5).told() == [("ball_holding", "blue", "proposed")]
    pitch = kicked_off().put(B3, None).put(R2, None)
    for goal in [(-2, 2), (1, 2)] * 2:
        pitch.kick(B2, goal)
    assert [told[:2] for told in pitch.told()] == [("inactive_robot", "red")]


@pytest.mark.parametrize(
    ("policy", "told"), [("propose", [("fallen_robot", "red", "proposed")]), ("off", [])]
)
def test_a_kind_can_be_proposed_or_off(policy, told):
    pitch = fall(kicked_off(SPL.changed(calls={"fallen_robot": policy})), R3, 15)
    assert (pitch.told(), pitch.state.right.players[2].penalty) == (told, None)


def test_a_half_waits_for_a_rolling_ball():
    pitch = in_play()
    pitch.act(do.AdjustClock, 1 - pitch.state.clock).move(4, {"ball": (2, 2)})
    assert pitch.state.stage == "playing"
    assert pitch.wait(1).state.stage == "finished"


def test_a_shoot_out_is_judged_and_ends_once_it_is_decided():
    pitch = Pitch("lead", SPL.changed(needs_winner=True, break_seconds=0), hands_free=True)
    for action in [(do.StartSetPlay, "kick_off", "left"), (do.FinishHalf,), (do.SwitchHalf,)] * 2:
        pitch.official.act(action[0](0, *action[1:]))
    pitch.places |= dict.fromkeys(FORMATION) | {"ball": (3.2, 0)}
    for ending in ("goal", "short", "keeper", "wide"):
        striker, keeper = (B2, R1) if ending in ("goal", "keeper") else (R2, B1)
        pitch.until(stage("set")).places |= dict.fromkeys(FORMATION) | {striker: (2.85, 0), keeper: (4.5, 0)}
        pitch.place_ball((3.2, 0)).until(stage("playing"))
        if ending == "keeper":
            pitch.walk(keeper, (4.1, 0)).wait(1)
        else:
            pitch.kick(striker, {"goal": (4.8, 0.55), "short": (4, 0.4), "wide": (4.8, 1.3)}[ending])
    misses = [call.miss for call in pitch.state.calls if call.shot]
    assert (misses, pitch.state.over) == ([None, "other", None, "wide"], True)
    assert pitch.state.sides.team(leader(pitch.state)) == "blue"


def test_a_verdict_changes_the_restart_until_it_is_taken_and_then_only_the_score():
    state = led(made("corner_kick"), do.Review(2, 2, "flip")).state
    assert (state.set_play, state.kicking, state.stopped) == ("goal_kick", "right", True)
    state = led(made("goal_kick", "right"), do.Review(2, 2, "turn")).state
    assert (state.score("left"), state.stage, state.kicking, state.robots_move) == (
        1,
        "ready",
        "right",
        False,
    )
    state = led(made(), do.EnterSet(2), do.Whistle(3), do.Review(4, 2, "reject")).state
    assert (state.score("left"), state.stage, state.set_play) == (0, "playing", "kick_off")


def test_a_rejected_penalty_is_lifted_and_does_not_count():
    team = led(do.Penalize(1, "left", 2, "pushing"), do.Review(2, 2, "reject")).state.left
    assert (team.players[1].penalty, team.offences) == (None, 0)


def test_a_lead_of_ten_ends_the_match():
    log = led(*(action for _ in range(9) for action in (made(), do.EnterSet(2), do.Whistle(2))))
    assert not log.state.over
    assert log.append(made())
    assert log.state.over


def test_a_timeout_gives_back_the_time_and_the_kick_off_to_the_other_team():
    log = led(do.ScoreGoal(100, "left"), do.TakeTimeout(120, "right"))
    assert (log.state.clock, log.state.kicking, log.state.countdown) == (500, "left", 300)
    assert not log.append(do.TakeTimeout(130, "right"))


def test_a_second_yellow_card_is_red_and_nobody_may_replace_the_robot():
    log = led(*[do.Penalize(1, "left", 2, "yellow_card")] * 2)
    assert log.state.left.players[1].penalty == "red_card"
    assert not log.append(do.Substitute(2, "left", 2, 6))
    assert log.append(do.Substitute(2, "left", 1, 6))
    assert (log.state.left.keeper, log.state.left.players[5].owed) == (6, 65)


def in_set_with_the_ball_elsewhere():
    pitch = Pitch("lead", hands_free=True).put("ball", (2, 1))
    return pitch.until(stage("set"))


def test_hands_free_goes_on_when_robots_hide_both_the_placed_ball_and_who_placed_it():
    pitch = in_set_with_the_ball_elsewhere().put("person", (2.3, 1)).wait(2)
    left = pitch.put("ball", None).put("person", None).time
    assert 10 <= pitch.until(stage("playing")).time - left < 15


def test_hands_free_waits_long_but_not_for_ever_when_it_sees_neither_ball_nor_person():
    pitch = in_set_with_the_ball_elsewhere().put("ball", None)
    began = pitch.time
    assert 45 <= pitch.until(stage("playing")).time - began < 50


def test_hands_free_waits_for_a_person_who_went_out_of_sight_in_midfield_to_walk_off():
    pitch = in_set_with_the_ball_elsewhere().put("person", (0.3, 0.3)).put("ball", (0, 0)).wait(4)
    hidden = pitch.put("person", None).time
    assert pitch.until(stage("playing")).time - hidden > 6


def test_a_free_kick_that_is_taken_out_of_sight_is_not_placed_again():
    pitch = in_play(SPL, hands_free=True).kick(B3, (-1, 3.4)).place_ball((-1, 3), visible=False).wait(2)
    pitch.walk(R2, (-1, 3.2)).wait(1).walk(R2, (-1, 1.5)).put("ball", (-1, 1.2)).wait(2)
    assert (pitch.state.set_play, pitch.official.spot) == (None, None)
