import numpy as np
import pytest

from referee.game.log import GameLog
from referee.geometry.records import Scene
from referee.stats.tally import Tally
from tests.builders import HSL, game, made, robot


def totals(seconds, robot_at, rate=25, log=None):
    tally = Tally()
    for index in range(seconds * rate):
        tally.add(Scene(index / rate, index, (robot_at(index / rate),)))
    return {(row.statistic, row.team): row.value for row in tally.rows((log or game()).state)}


def jittered(place, noise):
    return tuple(np.add(place, noise.normal(0, 0.06, 2)))


def test_a_robot_standing_for_ten_minutes_goes_nowhere():
    noise = np.random.default_rng(0)
    assert totals(600, lambda _: robot(jittered((1, 2), noise), "red"))["distance", "red"] < 0.5


@pytest.mark.parametrize("rate", [10, 60])
@pytest.mark.parametrize("speed", [0.1, 0.3, 1.0])
def test_a_walk_round_a_circle_is_measured_within_5_percent(rate, speed):
    noise = np.random.default_rng(1)

    def walker(time):
        angle = speed * time / 1.5
        return robot(jittered((1.5 * np.cos(angle), 1.5 * np.sin(angle)), noise), "blue")

    assert totals(120, walker, rate)["distance", "blue"] == pytest.approx(120 * speed, rel=0.05)


def test_a_track_that_jumps_has_not_walked():
    assert totals(10, lambda time: robot((0, 0) if time < 5 else (3, 0), "red"))["distance", "red"] == 0


@pytest.mark.parametrize(
    ("down", "falls"),
    [
        ([(2, 6)], 1),
        ([(2, 2.4)], 0),
        ([(2, 5), (5.4, 8)], 1),
        ([(2, 4), (7, 9)], 2),
        ([(0, 5)], 0),
    ],
)
def test_falls(down, falls):
    counted = totals(10, lambda time: robot(team="red", fallen=any(a <= time < b for a, b in down)))
    assert (counted["falls", "red"], counted["falls", "blue"]) == (falls, 0)


def test_what_a_robot_did_before_its_team_was_known_counts_for_that_team():
    counted = totals(10, lambda time: robot(team="red" if time > 9 else None, fallen=2 < time < 5))
    assert counted["falls", "red"] == 1


def test_proposed_goals_are_kept_apart():
    counted = totals(0, robot, log=game(made(), made(side="right", status="proposed")))
    assert [counted["goals", team] for team in ("blue", "red")] == [1, 0]
    assert [counted["goals_unconfirmed", team] for team in ("blue", "red")] == [0, 1]


def test_unknown_teams_are_not_guessed():
    counted = totals(10, lambda time: robot(fallen=time > 2), log=GameLog(HSL))
    assert [counted["falls", team] for team in ("left", "right", "unknown")] == [0, 0, 1]
