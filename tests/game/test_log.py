import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.game.actions import NameTeams, Play, Review, StopPlay, Undo
from referee.game.log import GameLog
from referee.geometry.records import Sides
from tests.builders import SIDES, game, made


def score(log):
    return log.state.score("left"), log.state.score("right")


def test_only_called_goals_count():
    log = game(made(), made("kick_in"), made(side="right", status="proposed"))
    assert score(log) == (1, 0)
    assert (log.state.unconfirmed("left"), log.state.unconfirmed("right")) == (0, 1)


@pytest.mark.parametrize(("verdict", "expected"), [("accept", (1, 0)), ("flip", (0, 1)), ("reject", (0, 0))])
def test_a_verdict_settles_a_proposal_and_undo_reopens_it(verdict, expected):
    log = game(made(status="proposed"), Review(2, 0, verdict))
    assert (score(log), log.state.unconfirmed("left")) == (expected, 0)
    log.append(Undo(3))
    assert (score(log), log.state.unconfirmed("left")) == ((0, 0), 1)


def test_a_flipped_corner_is_the_other_teams_goal_kick():
    (flipped,) = game(made("corner_kick", status="proposed"), Review(2, 0, "flip")).state.calls
    assert (flipped.kind, flipped.team, flipped.status) == ("goal_kick", "red", "accepted")
    assert flipped.words.lower() == "goal kick red"


def test_a_goal_from_before_the_teams_were_known_gets_its_team():
    log = GameLog("follow", [made(sides=Sides()), NameTeams(5, SIDES)])
    assert (log.state.calls[0].team, log.state.calls[0].words, score(log)) == ("blue", "Goal blue", (1, 0))


def test_a_team_takes_its_goals_to_the_other_end():
    log = game(made(), NameTeams(5, Sides("red", "blue")))
    assert (log.state.calls[0].team, score(log)) == ("blue", (0, 1))


def test_when_leading_nothing_is_called_before_play_and_a_call_stops_it():
    log = game(made(), mode="lead")
    assert (log.state.calls, log.state.in_play) == ((), False)
    for action in (Play(1), made(), made()):
        log.append(action)
    assert (score(log), log.state.stopped) == ((1, 0), True)


def test_in_practice_play_goes_on():
    assert game(made(), made("kick_in"), mode="practice").state.in_play


reviews = st.builds(Review, st.just(0.0), st.integers(-1, 3), st.sampled_from(["accept", "flip", "reject"]))
calls = st.builds(
    made,
    st.sampled_from(["goal", "corner_kick", "kick_in"]),
    st.sampled_from(["left", "right"]),
    st.sampled_from(["called", "proposed"]),
)
others = st.sampled_from([Undo(0), Play(0), StopPlay(0), NameTeams(0, Sides("red", "blue"))])
logs = st.builds(
    GameLog, st.sampled_from(["follow", "practice", "lead"]), st.lists(reviews | calls | others, max_size=20)
)


@given(logs, reviews)
def test_undo_restores_the_state_before_any_review(log, review):
    before = log.state
    if log.append(review):
        assert log.append(Undo(0))
    assert log.state == before


@given(logs)
def test_undo_neither_starts_play_nor_loses_a_call(log):
    before = log.state
    log.append(Undo(0))
    assert (log.state.in_play, len(log.state.calls)) == (before.in_play, len(before.calls))
