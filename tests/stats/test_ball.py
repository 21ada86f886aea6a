import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.game.actions import NameTeams, Observe, Review
from referee.game.log import GameLog
from referee.geometry.field import Field
from referee.stats.commentary import CALL_SECONDS, Commentator
from referee.stats.index import events
from referee.stats.play import Play
from referee.stats.table import tabulate
from referee.stats.timeline import history_of
from tests.builders import HSL, SIDES, game, made
from tests.stats.plays import ATTACK_GOAL, attack, folder_of, rolling, scenes, totals, walking


@pytest.fixture
def match(tmp_path):
    return folder_of(tmp_path, attack(), ATTACK_GOAL)


def test_an_attack_is_counted_and_told(match):
    assert [(round(event.time), event.words) for event in match.events()] == [
        (1, "Pass by blue 2 to 3"),
        (3, "Fall of red 4, up after 4 s"),
        (8, "Shot by blue 3, saved"),
        (10, "Save by red 1"),
        (17, "Shot by blue 3, perhaps scored"),
        (18, "Goal blue (unconfirmed)"),
    ]
    found = totals(match)
    counts = [
        found[name, "blue"] for name in ("passes", "passes_completed", "shots", "shots_on_target", "saves")
    ]
    assert (counts, found["saves", "red", 1]) == ([1, 1, 2, 2, 0], 1)
    assert found["possession", "red"] == pytest.approx(100 * (15.3 - 9.6) / 17.9, abs=3)
    assert found["ball_distance", "blue"] == pytest.approx(2.24 + 3.03 + 0.85, rel=0.08)
    assert "A shot by Blue at 8.0 s was saved." in match.story()


@pytest.mark.parametrize(
    ("target", "mate", "opponent", "told"),
    [
        (2j, 2.3j, -3, ["Pass by blue 2 to 3"]),
        (1.2j, 2.5j, 1.5j, ["Pass by blue 2, lost"]),
        (1.2j, -2.5j, 1.5j, []),
        (0.3j, 0.75j, -3, []),
        (4.3, -2j, -3, ["Shot by blue 2, on target"]),
        (4.3 + 1.6j, -2j, -3, ["Shot by blue 2, wide"]),
        (3, -2j, -3, []),
        (-4.3, -2j, 3, []),
    ],
)
def test_what_a_kick_is(tmp_path, target, mate, opponent, told):
    robots = {"b2": -0.25 * target / abs(target), "b3": mate, "r2": opponent}
    match = folder_of(tmp_path, scenes(8, robots, rolling(0, (1, target))))
    assert [event.words for event in match.events()] == told


def test_a_kick_that_is_hidden_is_the_robots_that_stood_behind_the_ball(tmp_path):
    ball = rolling(0, (3, 2.5j))
    robots = {"b2": -0.27j, "r2": 0.25, "b3": 2.8j}
    match = folder_of(tmp_path, scenes(8, robots, lambda time: None if 1.5 < time < 3.5 else ball(time)))
    assert [(round(event.time), event.words) for event in match.events()] == [(3, "Pass by blue 2 to 3")]
    assert totals(match)["ball_seen", ""] == pytest.approx(77, abs=3)


def test_a_keeper_saves_with_the_whole_length_of_its_dive(tmp_path):
    def ball(time):
        return complex(np.interp(time, (1, 3, 5), (1, 4.1, 4 + 0.9j)))

    shown = scenes(7, {"b2": 0.75, "r1": 4.2 - 0.7j}, ball, [("r1", 3.3, 7)])
    assert totals(folder_of(tmp_path, shown))["saves", "red"] == 1


def test_a_ball_that_is_brought_back_is_not_played(tmp_path):
    ball = walking(1, 2j, 2, 3.4j, 4, 3.4j, 6, 2 + 2.9j)
    robots = {"b2": 1.75j, "b3": walking(7, 3 + 2j, 9, 2.2 + 2.8j)}
    found = totals(folder_of(tmp_path, scenes(10, robots, ball), made("kick_in", time=1.8)))
    assert (found["passes_completed", "blue"], found["set_plays_kick_in", "blue"]) == (0, 1)
    assert found["ball_distance", "blue"] == pytest.approx(1.1, abs=0.15)


def test_statistics_follow_a_verdict(match):
    def goals():
        return [
            totals(match)[key]
            for key in (("goals_unconfirmed", "blue"), ("goals", "blue", 3), ("goals", "red"))
        ]

    assert goals() == [1, 0, 0]
    match.act(Review(20, 0, "accept"))
    assert (goals(), len(match.events("shot scored"))) == ([0, 1, 0], 1)
    match.act(Review(20, 0, "flip"))
    assert (goals(), match.events("shot scored")) == ([0, 0, 1], [])


def test_a_killed_run_has_all_its_statistics(match):
    whole = totals(match)
    match.note(status="running")
    (match.folder / "stats.csv").write_text("statistic,team,player,value,unit\n")
    with (match.folder / "tracks.csv").open("a") as file:
        file.write("20.067,301,rob")
    assert totals(match) == whole


@pytest.mark.parametrize(
    ("query", "times"),
    [
        ("Blue SHOTS", [8, 17]),
        ("red 4", [3]),
        ("passes", [1]),
        ("call", [18]),
        ("htwk", [3, 10]),
        ("red shot", []),
    ],
)
def test_searching(match, query, times):
    match.name_teams(red="HTWK Robots")
    assert [round(event.time) for event in match.events(query)] == times


def test_the_commentator_says_the_same_live_as_in_a_replay(match):
    commentator, state = Commentator(match.field), game().state
    live = [
        (scene.time, line)
        for scene in attack()
        if scene.time < 17 and (line := commentator.update(scene, state))
    ]
    assert (
        [text for _, text in live]
        == [line.text for line in match.commentary()]
        == ["Blue 2 finds a team mate.", "Saved by red 1."]
    )
    assert [time for time, _ in live] == pytest.approx(
        [line.time + 1 for line in match.commentary()], abs=0.8
    )


def test_the_commentator_varies_and_keeps_clear_of_calls(tmp_path):
    ball = rolling(0, *((1 + 10 * turn, 0 if turn % 2 else 2j) for turn in range(5)))
    call = made("pushing", "right", "proposed", time=23.5)
    lines = folder_of(tmp_path, scenes(50, {"b2": -0.25j, "b3": 2.25j}, ball), call).commentary()
    assert len({line.text for line in lines}) == len(lines) == 4
    assert not any(call.time - 2 < line.time < call.time + CALL_SECONDS for line in lines)


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.integers(0, 60), st.sampled_from([0.01, 0.3, 4]))
def test_any_sightings_give_finite_statistics(seed, count, spread):
    rng = np.random.default_rng(seed)
    times, places = np.sort(rng.choice(np.arange(0, 3, 0.05), count)), rng.normal(0, spread, (2, count))
    kinds, ids, teams, players, fallen = (
        rng.integers(*span, count) for span in ((0, 3), (1, 4), (-1, 3), (1, 4), (0, 2))
    )
    table = np.column_stack([times, times * 20, kinds, ids, teams, players, *places, fallen])
    log = GameLog(HSL, "follow", [NameTeams(0, SIDES), made(time=rng.uniform(0, 4))])
    play = Play(Field.load("hsl-s"), history_of(log), table)
    assert all(
        np.isfinite(row.value) and row.value >= 0 and 0 <= row.robots_seen <= 100 for row in tabulate(play)
    )
    assert [event.kind for event in events(play)].count("goal") == 1


def test_a_goal_from_before_the_video_is_in_the_score_but_in_neither_half(tmp_path):
    table = folder_of(tmp_path, scenes(2, {"b1": 0}), made(time=-90)).table()
    assert list(table.query("statistic == 'goals' and team == 'blue' and player.isna()").value) == [1, 0]


@pytest.mark.parametrize(("stage", "seconds"), [("ready", 12), ("set", 6)])
def test_a_doubtful_goal_without_a_kick_off_has_not_stopped_play(tmp_path, stage, seconds):
    stages = [
        Observe(time, name, "kick_off", "right")
        for time, name in ((2.2, "ready"), (5, stage), (8, "playing"))
    ]
    match = folder_of(tmp_path, scenes(12, {"b1": 0}), made(time=2, status="proposed"), *stages)
    assert totals(match)["time_in_play", ""] == pytest.approx(seconds, abs=0.3)


def test_robots_that_walk_have_not_been_stopped(tmp_path):
    robots = {"b2": walking(4, 0, 10, 3), "r2": walking(4, 1j, 10, 3 + 1j)}
    found = totals(folder_of(tmp_path, scenes(10, robots), Observe(1, "playing", stopped=True)))
    assert found["distance", "red"] == pytest.approx(3, abs=0.35)
    assert found["time_in_play", ""] == pytest.approx(7, abs=0.7)
