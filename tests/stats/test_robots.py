import cmath
from dataclasses import replace

import numpy as np
import pytest
from scipy.signal import lfilter

from referee.game.actions import MakeCall, NameRobot, NameTeams, Observe
from referee.game.watch.roster import Report
from referee.match.reports import write_reports
from tests.builders import SIDES, made
from tests.stats.plays import folder_of, scenes, totals, walking


def test_a_robot_standing_for_ten_minutes_goes_nowhere(tmp_path):
    assert (
        totals(folder_of(tmp_path, scenes(600, {"r1": 1 + 2j}, rate=10, jitter=0.06)))["distance", "red"]
        < 0.5
    )


def test_nor_does_one_whose_track_wanders_or_swaps_with_a_neighbours(tmp_path):
    wander = lfilter([0.5], [1, -0.87], np.random.default_rng(1).normal(0, 0.08, 3001))
    robots = {"r1": lambda time: wander[round(10 * time)], "b2": lambda time: 2 + 0.4j * (time // 7 % 2)}
    found = totals(folder_of(tmp_path, scenes(300, robots, rate=10)))
    assert found["distance", "red"] == found["distance", "blue"] == 0


@pytest.mark.parametrize(
    ("rate", "speed", "jitter"),
    [(10, 0.1, 0.03), (60, 0.1, 0.06), (10, 0.3, 0.06), (25, 1, 0.06), (1, 0.3, 0)],
)
def test_a_walk_round_a_circle_is_measured_within_5_percent(tmp_path, rate, speed, jitter):
    shown = scenes(60, {"b2": lambda time: cmath.rect(1.5, speed * time / 1.5)}, rate=rate, jitter=jitter)
    found = totals(folder_of(tmp_path, shown))
    assert found["distance", "blue"] == found["distance", "blue", 2] == pytest.approx(60 * speed, rel=0.05)
    assert found["speed", "blue"] == pytest.approx(speed, rel=0.1)


def test_walking_to_and_fro_counts_and_a_jump_does_not(tmp_path):
    robots = {"b2": walking(0, 0, 4, 1, 8, 0), "r2": lambda time: 2j if time < 5 else 3 + 2j}
    found = totals(folder_of(tmp_path, scenes(10, robots)))
    assert (found["distance", "blue"], found["distance", "red"]) == (pytest.approx(2, rel=0.05), 0)


def test_a_track_that_glides_off_behind_a_robot_and_back_adds_little(tmp_path):
    aside = walking(20, 0, 20.5, 0.5j, 22, 0.5j, 22.5, 0)
    found = totals(folder_of(tmp_path, scenes(40, {"b2": lambda time: 0.2 * time - 4 + aside(time)})))
    assert found["distance", "blue"] == pytest.approx(8, rel=0.02)


@pytest.mark.parametrize(
    ("down", "falls", "seconds"),
    [
        ([(2, 6)], 1, 4),
        ([(2, 2.4)], 0, None),
        ([(2, 5), (5.4, 8)], 1, 6),
        ([(2, 4), (6, 8)], 2, 2),
        ([(0, 5)], 0, None),
        ([(5, 11)], 1, None),
    ],
)
def test_falls(tmp_path, down, falls, seconds):
    found = totals(folder_of(tmp_path, scenes(10, {"r1": 0}, down=[("r1", *span) for span in down])))
    assert (found["falls", "red"], found["falls", "blue"]) == (falls, 0)
    assert found.get(("time_to_get_up", "red")) == pytest.approx(seconds, abs=0.2)


def test_a_fall_in_which_the_track_breaks_twice_is_one_fall(tmp_path):
    spans = {"r0a": (0, 2), "r0b": (2.5, 5), "r0c": (6.5, 12)}
    robots = {
        name: lambda time, span=span: 1j if span[0] <= time < span[1] else None
        for name, span in spans.items()
    }
    found = totals(folder_of(tmp_path, scenes(12, robots, down=[("r0b", 0, 9), ("r0c", 0, 9)])))
    assert (found["falls", "red"], found["robots_seen", "red"]) == (1, pytest.approx(82, abs=2))


def test_unknown_teams_are_not_guessed(tmp_path):
    found = totals(folder_of(tmp_path, scenes(6, {"x0": 0}, down=[("x0", 2, 6)])))
    assert [found["falls", team] for team in ("blue", "red", "unknown")] == [0, 0, 1]


def test_the_operators_number_holds_for_the_whole_track(tmp_path):
    match = folder_of(tmp_path, scenes(6, {"r0": 0}, down=[("r0", 2, 4)]))
    match.act(NameRobot(6, 1, 7))
    assert totals(match)["falls", "red", 7] == 1


def test_only_play_counts_and_each_half_has_its_own_ends(tmp_path):
    robots = {"b1": walking(10, -4, 20, 3.5), "r1": walking(10, 1j, 20, -1j)}
    stages = (
        Observe(10, "initial", period="second_half"),
        NameTeams(15, SIDES.swapped()),
        Observe(20, "playing"),
    )
    match = folder_of(tmp_path, scenes(30, robots, ball=-2, down=[("r1", 12, 15)]), *stages)
    table = match.table().query("player.isna()").fillna({"half": "match"})
    found = table.set_index(["statistic", "team", "half"]).value
    halves = ["first_half", "second_half", "match"]
    assert list(found["distance_from_goal"]["blue"][halves]) == pytest.approx([0.475, 0.975, 0.725], abs=0.02)
    assert list(found["ball_distance_from_goal"]["red"][halves[:2]]) == pytest.approx(
        [6.475, 2.475], abs=0.02
    )
    assert found["distance", "blue", "match"] < 0.2
    assert (found["falls", "red", "match"], found["time_in_play", "", "match"]) == (0, 20)
    assert found["ball_alone_time", "", "first_half"] == pytest.approx(10, abs=0.2)
    heat = match.heat_map("blue")
    assert (
        heat[:, :5].sum()
        == heat.sum()
        == pytest.approx(2 * match.heat_map("blue", 1, "first_half").sum(), abs=0.2)
    )


def test_play_begins_and_ends_when_it_did_and_not_when_that_was_seen(tmp_path):
    whistle = MakeCall(13, replace(made(time=10).call, kind="half_end", decided=13, status="called"))
    stages = Observe(2, "initial"), Observe(4, "playing"), whistle, Observe(13, "finished")
    found = totals(folder_of(tmp_path, scenes(15, {"b1": 0}), *stages))
    assert found["time_in_play", ""] == pytest.approx(6, abs=0.15)


def test_what_never_comes_onto_the_field_is_no_player(tmp_path):
    robots = {"b0": walking(0, -5.3, 9, -5.3 + 2j), "r0": walking(0, 5.3, 9, 3.3)}
    found = totals(folder_of(tmp_path, scenes(9, robots)))
    assert (found["distance", "blue"], found["distance", "red"]) == (0, pytest.approx(2, rel=0.05))


def test_the_field_is_shared_where_two_robots_are_equally_far(tmp_path):
    found = totals(folder_of(tmp_path, scenes(3, {"b1": -3.25, "r1": -1.25, "r2": 3.5j})))
    assert (found["controlled_area", "blue"], found["controlled_area", "red"]) == (25, 75)


def test_a_robots_reports_are_in_its_own_teams_frame(tmp_path):
    match = folder_of(tmp_path, scenes(5, {"b2": -1 + 1j, "r2": 2 + 1j}, jitter=0))
    said = {(True, 2): (-1, 1.25), (False, 2): (-2.5, -1), (False, 5): (0, 0)}
    write_reports(
        tmp_path,
        [Report(100 + time, *who, place) for time in range(-3, 9) for who, place in said.items()],
        100,
    )
    errors = match.table().query("statistic == 'localisation_error' and half.isna() and player.notna()")
    assert errors[["team", "player", "value"]].values.tolist() == [["blue", 2, 0.25], ["red", 2, 0.5]]
