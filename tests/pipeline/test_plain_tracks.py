"""Short, exact tracks files, as a team's own simulator or script would write them."""

import numpy as np
import pytest

import referee
from referee import RefereeError

STANDS = {
    (1, "blue"): (-4.3, 0.9),
    (2, "blue"): (-2.5, 1.8),
    (3, "blue"): (-1.5, -1.6),
    (11, "red"): (4.3, 0.9),
    (12, "red"): (2.6, 2),
    (13, "red"): (1.6, -2),
}
STRIKER = (3, "blue")
GOAL, KICK_IN = [("goal", "blue", "called")], [("kick_in", "red", "called")]


def kick(start, stop, speed=1.2, at=2):
    """Each thing's (time, x, y), between which it moves evenly."""
    way = np.subtract(stop, start)
    length = np.hypot(*way)
    return {
        (0, ""): [(at, *start), (at + length / speed, *stop)],
        STRIKER: [(at - 2, *(start - 0.6 * way / length)), (at, *(start - 0.15 * way / length))],
    }


@pytest.fixture
def judge(tmp_path):
    def judged(moves, seconds=6, stands=STANDS, edit=lambda row: row, **options):
        ways = {thing: [(0, *place)] for thing, place in stands.items()} | moves
        lines = ["time,object,id,team,x,y"]
        for time in np.arange(round(10 * seconds)) / 10:
            for (track, team), way in ways.items():
                times, *places = np.transpose(way)
                x, y = (np.interp(time, times, values) for values in places)
                row = {"time": time, "object": "robot" if team else "ball", "id": track, "team": team}
                lines.append(",".join(map(str, edit(row | {"x": x, "y": y}).values())))
        (tmp_path / "game.csv").write_text("\n".join(lines))
        return referee.judge(tmp_path / "game.csv", tmp_path / "match", **options)

    return judged


def told(match):
    return [(call.kind, call.team, call.status) for call in match.calls if call.kind != "kick_off"]


@pytest.mark.parametrize("speed", [1.2, 2.5])
def test_a_rolling_ball_that_no_net_stops_is_a_goal(judge, speed):
    assert told(judge(kick((3, 0), (5.8, 0), speed))) == GOAL


def test_a_fast_ball_that_no_net_stops_went_over_the_bar(judge):
    assert [call.kind for call in judge(kick((2, 0), (6.5, 0), 5)).calls] == ["goal_kick"]


@pytest.mark.parametrize(
    ("seconds", "calls"), [(3.4, []), (3.6, [("goal", "blue", "proposed")]), (3.7, GOAL)]
)
def test_a_goal_in_the_last_moment_of_a_file_is_not_lost(judge, seconds, calls):
    assert told(judge(kick((3, 0), (4.9, 0)), seconds)) == calls


def test_one_stray_does_not_make_the_field_larger_but_a_team_does(judge):
    match = judge(kick((0.5, 2), (1.3, 4.6)), 9)
    assert (match.field.name, told(match)) == ("spl-2020", KICK_IN)
    match = judge({(0, ""): [(0, 1, 1)], (12, "red"): [(0, 2.6, 2), (6, 2.6, 4.4)]}, 10)
    assert (match.field.name, [call.kind for call in match.calls]) == ("spl-2020", ["leaving_field"])
    assert judge({}, 1, edit=lambda row: row | {"x": 1.5 * row["x"]}).field.name == "hsl-m"


def test_robots_may_have_rows_between_the_balls(judge):
    def later(row):
        return row | {"time": row["time"] + 0.05 * (row["object"] == "robot")}

    assert told(judge(kick((0.5, 2), (1, 3.4)), edit=later)) == KICK_IN


def test_teams_may_share_ids(judge):
    match = judge(kick((0.5, 2), (1, 3.4)), edit=lambda row: row | {"id": row["id"] % 10})
    assert told(match) == KICK_IN
    assert len({row.id for row in match.tracks if row.object == "robot"}) == len(STANDS)


def test_ids_with_a_decimal_point_are_kept(judge):
    match = judge({}, 1, edit=lambda row: row | {"id": float(row["id"])})
    assert {row.id for row in match.tracks} == {track for track, _ in STANDS}


def test_two_keepers_in_one_colour_are_no_team(judge):
    stands = {(1, "black"): (-4.3, 0.9), (11, "black"): (4.3, 0.9), (13, "red"): (1.6, -2)}
    match = judge(kick((-0.5, 2), (0, 3.4)), stands=stands)
    assert (list(match.score), told(match)) == (["blue", "red"], KICK_IN)


def test_a_kick_just_as_the_robots_have_settled_ends_the_stoppage(judge):
    goal = kick((3, 0), (4.9, 0))
    for at in (11.5, 11.7, 11.9):
        out = kick((2.5, -1.5), (2.5, -3.4), at=at)
        ball = [*goal[0, ""], (6, 4.9, 0), (6.01, 2.5, -1.5), *out[0, ""]]
        walk = [*goal[STRIKER], (4, 2.85, 0), (6, -1, -1)]
        stands = STANDS | {(13, "red"): (2.5, -1.35)}
        match = judge({(0, ""): ball, STRIKER: walk}, 16, stands)
        assert told(match) == [*GOAL, ("kick_in", "blue", "called")]


@pytest.mark.parametrize(
    ("edit", "options", "cause"),
    [
        (lambda row: row | {"time": 1000 * row["time"]}, {}, "its frames are 100 s apart"),
        (lambda row: row | {"x": row["x"] + 4.5}, {"field": "spl-2020"}, "far off the field spl-2020"),
        (lambda row: row, {"left": "yellow", "right": "red"}, "no robot in it is yellow"),
    ],
)
def test_a_file_that_would_be_misread_is_refused(judge, tmp_path, edit, options, cause):
    with pytest.raises(RefereeError, match=rf"game\.csv: .*{cause}"):
        judge({}, 1, edit=edit, **options)
    assert not (tmp_path / "match").exists()


def test_the_log_of_other_teams_is_refused(judge, shared):
    log = shared / "spec/logs/scripted_spl_v18.yaml"
    with pytest.raises(RefereeError, match=r"v18\.yaml: it is the log of .*, not of green"):
        judge({}, 1, edit=lambda row: row | {"team": row["team"].replace("blue", "green")}, gc_log=log)
