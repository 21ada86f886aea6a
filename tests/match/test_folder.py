import csv
import json

import pytest

from referee import Match, RefereeError
from referee.game.actions import Review, Undo
from referee.geometry.records import Box, Obstacle, Scene
from referee.match.destination import begin_match, promote
from referee.match.tracks import Tracks, TrackWriter
from referee.video.recorder import encode
from referee.video.recording import Recording
from tests.builders import HSL, ball, camera, contents, made, robot, summary, write_clip, write_match


def test_a_match_reopens_with_its_verdicts_and_can_still_undo_them(tmp_path):
    write_match(tmp_path, "a.mp4", made(status="proposed"), Review(2, 0, "flip"))
    (line,) = map(json.loads, (tmp_path / "calls.jsonl").read_text().splitlines())
    assert line == {
        "time": 1.0,
        "decided": 1.2,
        "kind": "goal",
        "side": "right",
        "team": "red",
        "player": None,
        "position": [4.6, 0.2],
        "status": "accepted",
        "confidence": 0.9,
        "reason": "Why",
        "words": "Goal red",
        "home": False,
    } | dict.fromkeys(("track", "restart", "shot", "miss"))
    match = Match.open(tmp_path)
    assert match.score == {"blue": 0, "red": 1}
    match.act(Undo(3))
    assert Match.open(tmp_path).calls[0].status == "proposed"


def test_tracks_get_the_team_that_was_learnt_later(tmp_path):
    writer = TrackWriter(tmp_path)
    writer.add(Scene(0.0, 0, (robot((1.5, -2), fallen=True, number=0), robot(number=2)), ball((3, 1))))
    writer.add(Scene(0.04, 1, (robot(team="red", number=0),)))
    writer.close()
    header, *rows = csv.reader((tmp_path / "tracks.csv").read_text().splitlines())
    assert ",".join(header) == "time,frame,object,id,team,player,x,y,fallen,left,top,width,height"
    assert ",".join(rows[0]) == "0.000,0,robot,0,red,,1.500,-2.000,1,100.0,60.0,20.0,40.0"
    assert [(row[2], row[4]) for row in rows[1:]] == [("robot", ""), ("ball", ""), ("robot", "red")]


def test_the_rows_of_any_moment_are_found(tmp_path):
    tracks = write_match(tmp_path, "a.mp4").tracks
    for index in range(50):
        assert [(row.frame, row.object) for row in tracks.at(index / 25 + 0.01)] == [
            (index, "robot"),
            (index, "ball"),
        ]
    assert tracks.at(-1) == tracks.at(9) == []


def test_tracks_read_after_a_crash_or_a_spreadsheet(tmp_path):
    whole = list(write_match(tmp_path, "a.mp4").tracks)
    path = tmp_path / "tracks.csv"
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n,,,\r\n")[:-20])
    assert list(Tracks(path)) == whole[:-1]


@pytest.mark.parametrize(
    "name", ["match.json", "camera.json", "rules.yaml", "actions.jsonl", "tracks.csv", "stats.csv"]
)
def test_a_damaged_file_is_named(tmp_path, name):
    write_match(tmp_path, "a.mp4")
    (tmp_path / name).write_bytes(b"\xff{]\nwhat,\n")
    with pytest.raises(RefereeError, match=name):
        match = Match.open(tmp_path)
        match.tracks, match.statistics  # noqa: B018


def test_a_newer_format_is_refused(tmp_path):
    write_match(tmp_path, "a.mp4")
    path = tmp_path / "match.json"
    path.write_text(path.read_text().replace('"version": 2', '"version": 3'))
    with pytest.raises(RefereeError, match="version"):
        Match.open(tmp_path)


@pytest.mark.parametrize("name", ["match.json", "camera.json", "tracks.csv"])
def test_somebody_elses_file_is_never_overwritten(tmp_path, name):
    (tmp_path / name).write_text("mine")
    with pytest.raises(RefereeError, match=f"its {name} would be overwritten"):
        begin_match(tmp_path, summary(), camera(), HSL)
    assert contents(tmp_path) == {name: b"mine"}


def test_the_folder_may_hold_other_files_and_the_camera_in_use(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    camera().save(tmp_path / "camera.json")
    assert begin_match(tmp_path, summary(), camera(), HSL).folder == tmp_path
    assert (tmp_path / "notes.txt").read_text() == "mine"


def test_an_earlier_match_stays_until_the_new_one_is_whole_and_is_then_set_aside(tmp_path):
    write_match(tmp_path, "first.mp4", made())
    first = contents(tmp_path)
    second = write_match(tmp_path, "second.mp4")
    assert contents(tmp_path) == first
    promote(second, tmp_path)
    assert Match.open(tmp_path).summary.sources == ["second.mp4"]
    assert [contents(path) for path in tmp_path.iterdir() if path.is_dir()] == [first]


def test_saved_video_moves_with_its_match_and_a_users_video_of_that_name_stays(tmp_path):
    own = write_clip(tmp_path / "video-1.mp4", 2).read_bytes()
    write_match(tmp_path, "0")
    second = write_match(tmp_path, "0")
    for path in (tmp_path / "video-2.mp4", second.folder / "video-1.mp4"):
        encode(path, iter(list(Recording([tmp_path / "video-1.mp4"]).frames())))
    promote(second, tmp_path)
    assert (tmp_path / "video-1.mp4").read_bytes() == own
    videos = sorted(path.relative_to(tmp_path).as_posix() for path in tmp_path.rglob("*.mp4"))
    assert videos == ["earlier-1/video-1.mp4", "video-1.mp4", "video-2.mp4"]


def test_a_ball_known_only_later_gets_its_rows_in_order_and_obstacles_their_own_file(tmp_path):
    writer, person = TrackWriter(tmp_path), Obstacle((1, 2), Box(5, 6, 7, 8), ((1, 2), (2, 3), (0.5, 3)))
    late = tuple(Scene(frame / 25, frame, ball=ball((frame, 0))) for frame in (0, 1))
    writer.add(Scene(0, 0, (robot(),)))
    writer.add(Scene(0.04, 1, (robot(),), obstacles=(person,)))
    writer.add(Scene(0.08, 2, (robot(),), ball((2, 0)), hindsight=late))
    writer.close()
    rows = [(row.frame, row.object) for row in Tracks(tmp_path / "tracks.csv")]
    assert rows == [(frame, kind) for frame in range(3) for kind in ("robot", "ball")]
    (row,) = Tracks(tmp_path / "obstacles.csv")
    assert (row.frame, row.position, row.box, row.hidden) == (1, person.position, person.box, person.hidden)


def test_a_match_of_version_1_opens_with_its_calls_and_takes_verdicts(tmp_path):
    write_match(tmp_path, "a.mp4")
    (tmp_path / "rules.yaml").unlink()
    old = {"version": 1, "sources": ["a.mp4"], "field": "hsl-s", "rules": "hsl-2026", "mode": "lead"}
    (tmp_path / "match.json").write_text(json.dumps(old))
    goal = {"time": 1, "decided": 1.3, "kind": "goal", "side": "left", "team": "blue", "position": [4.5, 0]}
    goal |= {"status": "called", "confidence": 0.9, "reason": "Why", "words": "Goal blue", "player": None}
    actions = [
        {"time": 0, "sides": {"left": "blue", "right": "red"}, "type": "name_teams"},
        *[{"time": 0.5, "type": "play"}, {"time": 1.3, "call": goal, "type": "make_call"}] * 2,
        {"time": 2, "index": 0, "verdict": "flip", "type": "review"},
        {"time": 2, "type": "stop_play"},
    ]
    (tmp_path / "actions.jsonl").write_text("".join(json.dumps(action) + "\n" for action in actions))
    match = Match.open(tmp_path)
    assert match.score == {"blue": 1, "red": 1}
    match.act(Undo(3))
    assert Match.open(tmp_path).score == {"blue": 2, "red": 0}
