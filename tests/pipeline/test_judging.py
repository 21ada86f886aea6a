import json

import pytest

import referee
from referee import Match, RefereeError
from referee.cli import main
from referee.pipeline.replay import Replay
from tests.game.pitch import B2, R3, Pitch


@pytest.fixture(scope="module")
def rows():
    """Blue scores while red's number 3 lies on the ground."""
    pitch = Pitch().put("ball", (2, 2)).put(B2, (1.5, 2))
    pitch.fallen.add(R3)
    rows = ["time,frame,object,id,team,player,x,y,fallen"]
    for scene in pitch.wait(12).kick(B2, (4.8, -0.3)).scenes:
        start = f"{scene.time:.2f},{scene.frame}"
        rows += [
            "{},robot,{},{},{},{:.3f},{:.3f},{:d}".format(
                start, r.id, r.team, r.player, *r.position, r.fallen
            )
            for r in scene.robots
        ]
        rows.append("{},ball,0,,,{:.3f},{:.3f},0".format(start, *scene.ball.position))
    return rows


def told(match):
    return [(call.kind, call.team, call.player, call.status) for call in match.calls]


TOLD = [("fallen_robot", "red", 3, "called"), ("goal", "blue", None, "called")]
SAVED = {
    "a German spreadsheet": lambda rows: "\r\n".join(
        row.replace(",", ";").replace(".", ",") for row in rows
    ).encode("utf-8-sig"),
    "a title, capitals, empty rows": lambda rows: "\n,,\n".join(["Our final", *rows]).upper().encode(),
    "tabs in UTF-16": lambda rows: "\n".join(rows).replace(",", "\t").encode("utf-16"),
    "sorted by object": lambda rows: "\n".join(
        [rows[0], *sorted(rows[1:], key=lambda row: row.split(",")[2:4])]
    ).encode(),
    "cut off": lambda rows: "\n".join(rows).encode()[:-20],
    "with a spare ball": lambda rows: "\n".join(
        [*rows, *(f"{frame / 10:.2f},{frame},ball,1,,,0,3.5,0" for frame in range(170))]
    ).encode(),
}


def test_the_command_writes_a_match_that_opens_replays_and_is_judged_alike(rows, tmp_path, capsys):
    (tmp_path / "game.csv").write_text("\n".join(rows))
    with pytest.raises(SystemExit, match="0"):
        main(["judge", str(tmp_path / "game.csv"), "--out", str(tmp_path / "match")])
    assert "Field spl-2020.\nRules spl-2025." in capsys.readouterr().out
    match = Match.open(tmp_path / "match")
    assert (told(match), match.score) == (TOLD, {"blue": 1, "red": 0})
    assert {row.player for row in match.tracks.at(5)} == {1, 2, 3, None}
    replay = Replay(match)
    replay.close()
    assert "judged from a tracks file" in replay.notice
    assert told(referee.judge(tmp_path / "match/tracks.csv", tmp_path / "again")) == TOLD
    assert told(referee.judge(tmp_path / "game.csv", tmp_path / "practice", practice=True)) == TOLD[1:]


@pytest.mark.parametrize("how", SAVED)
def test_a_file_as_people_save_it_gives_the_same_calls(rows, tmp_path, how):
    (tmp_path / "game.csv").write_bytes(SAVED[how](rows))
    assert told(referee.judge(tmp_path / "game.csv", tmp_path / "match")) == TOLD


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("1,1,robot,1,pink,,0,0,0", "line 2: team: 'pink' is not a jersey colour"),
        ("1,1,robot,1,red,,4500,0,0", "line 2: x: '4500' is not a number from -100 to 100 metres"),
        ("nan,1,ball,0,,,0,0,0", "line 2: time"),
        ("1,1,goal,0,,,0,0,0", "line 2: object"),
        ("1,1,robot,1,red,,0,0,maybe", "line 2: fallen"),
        ("1,1,robot\n1,1,ball,0,,,0,0,0", "line 2: it has 3 of 9 columns"),
        ("", "it holds no rows"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(rows, tmp_path, row, cause):
    (tmp_path / "game.csv").write_text(f"{rows[0]}\n{row}\n")
    with pytest.raises(RefereeError, match=rf"game\.csv: {cause}"):
        referee.judge(tmp_path / "game.csv", tmp_path / "match")
    assert not (tmp_path / "match").exists()


@pytest.mark.parametrize(
    ("content", "cause"), [(b"time,object,id,team\n", "no column x, y"), (b"\x89PNG\xff", "no CSV")]
)
def test_what_is_no_tracks_file_is_named(tmp_path, content, cause):
    (tmp_path / "game.csv").write_bytes(content)
    with pytest.raises(RefereeError, match=rf"game\.csv: not a tracks file: .*{cause}"):
        referee.judge(tmp_path / "game.csv", tmp_path / "match")


def test_a_log_is_followed_and_the_match_reopens_in_its_state(rows, shared, tmp_path):
    (tmp_path / "game.csv").write_text("\n".join(rows))
    log = shared / "spec/logs/scripted_hsl_v20.yaml"
    match = referee.judge(tmp_path / "game.csv", tmp_path / "match", gc_log=log, gc_offset=112)
    assert (match.score, match.state.stage, match.summary.rules) == (
        {"blue": 0, "red": 1},
        "ready",
        "hsl-2026",
    )
    assert Match.open(tmp_path / "match").state == match.state
    assert json.loads((tmp_path / "match/match.json").read_text())["gc_offset"] == 112
