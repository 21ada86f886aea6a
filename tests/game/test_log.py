import pytest

from referee.game.actions import NameTeams, Review, Undo
from referee.game.log import GameLog
from referee.geometry.records import Sides
from tests.builders import HSL, SIDES, game, made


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
    log = GameLog(HSL, "follow", [made(sides=Sides()), NameTeams(5, SIDES)])
    assert (log.state.calls[0].team, log.state.calls[0].words, score(log)) == ("blue", "Goal blue", (1, 0))


def test_a_team_takes_its_goals_to_the_other_end():
    log = game(made(), NameTeams(5, Sides("red", "blue")))
    assert (log.state.calls[0].team, score(log)) == ("blue", (0, 1))


def test_in_practice_play_goes_on_and_only_the_ball_is_judged():
    log = game(made(), made("kick_in"), mode="practice")
    assert log.state.in_play
    assert not log.append(made("fallen_robot", player=2))


def test_any_action_can_be_undone_and_later_verdicts_keep_their_calls():
    log = game(made(), made("kick_in", time=5), Review(9, 1, "flip"), Undo(10, 1))
    assert [(call.kind, call.team) for call in log.state.calls] == [("kick_in", "red")]
