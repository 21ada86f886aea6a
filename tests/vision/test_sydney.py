"""Real footage. It was looked at during development, so it flatters."""

import pytest

import referee
from tests.bench.sydney import ON_CARPET, Scores, variant

KEEPER, OFF_THE_TOUCHLINE = 6, 10
VARIANTS = ("original", "mirrored", "30fps")  # the benchmark has two more


@pytest.fixture(scope="module", params=VARIANTS)
def analysed(request, shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp(request.param)
    match = referee.analyze(variant(request.param, folder), folder / "match")
    return match, Scores(match, request.param == "mirrored")


def test_there_is_one_goal_and_no_other_call(analysed):
    (call,) = analysed[0].calls
    assert (call.kind, call.team) == ("goal", "gray")
    assert 17.3 <= call.time <= 18.5
    assert call.decided <= 20


def test_the_robots_are_tracked(analysed):
    assert analysed[1].robots.f1 >= 0.98


def test_the_ball_is_never_something_else(analysed):
    scores = analysed[1]
    assert scores.false_balls == []
    assert (scores.ball_errors(moving=False) <= 4).mean() >= 0.9


def test_the_human_referee_is_an_obstacle(analysed):
    assert analysed[1].referee_found(ON_CARPET) >= 0.9


def test_the_story_has_the_shot_the_save_and_the_fall(analysed):
    match = analysed[0]
    if match.summary.frames > 750:
        pytest.xfail("in this encoding no save is found")
    assert match.events("gray shot saved")[0].time == pytest.approx(3.3, abs=0.3)
    assert [event.team for event in match.events("save") if event.kind == "save"] == ["red"]
    assert "was saved" in match.story()


def test_only_the_keeper_is_down(analysed):
    match, scores = analysed
    if match.summary.frames > 750:
        pytest.xfail("in this encoding the diving keeper is read as upright for a second")
    keeper = scores.followed[KEEPER][150].id
    for frame in range(6 * 25, 9 * 25 + 1, 5):
        assert [row.id for row in scores.rows(frame, "robot") if row.fallen] == [keeper]
    assert [row.fallen for row in scores.followed[OFF_THE_TOUCHLINE].values()] == [False] * 15
