from importlib.resources import files
from itertools import islice

import numpy as np
import pytest

import referee
from referee import Match, RefereeError
from referee.game.actions import StopPlay
from referee.pipeline.cameras import find_camera
from referee.pipeline.refereeing import Referee
from referee.pipeline.settings import Settings
from referee.video.files import VideoFile
from referee.video.frame import Frame
from referee.video.recording import Recording
from referee.video.writer import write_video
from tests.builders import camera, contents, made, write_clip, write_match


@pytest.fixture
def start(tmp_path):
    camera().save(tmp_path / "pole.json")
    video = write_clip(tmp_path / "a.mp4")
    settings = Settings(camera=tmp_path / "pole.json")
    return lambda live=False: Referee(Recording([video]), tmp_path / "match", settings, live=live)


def at_frame(index, act):
    return lambda frame, _: act() if frame.index == index else None


def throw(error):
    raise error


def test_the_library_analyses_parts_with_a_camera_of_another_resolution(tmp_path):
    camera().resized((1280, 720)).save(tmp_path / "pole.json")
    parts = [write_clip(tmp_path / name, 10) for name in ("1.mp4", "2.mp4")]
    referee.analyze(parts, tmp_path / "match", camera=tmp_path / "pole.json", left="Grey", right="red")
    match = Match.open(tmp_path / "match")
    assert (match.summary.status, match.summary.frames, match.camera.size) == ("complete", 20, (320, 180))
    assert (match.score, match.summary.rules) == ({"gray": 0, "red": 0}, "hsl-2026")
    assert {(row.statistic, row.team) for row in match.statistics} >= {("falls", "gray"), ("distance", "red")}


def test_a_call_is_on_disk_while_the_run_goes_on(start):
    running, seen = start(), []

    def call_and_look():
        running.act(made(status="proposed"))
        seen.append(Match.open(running.match.folder))
        seen.append({row.statistic: row.value for row in seen[0].statistics if row.team == "left"})

    running.run(at_frame(5, call_and_look))
    assert (seen[0].summary.status, len(seen[0].calls), seen[1]["goals_unconfirmed"]) == ("running", 1, 1)


def test_listeners_hear_a_stop_that_cannot_be_written(start):
    running, heard = start(), []
    running.listeners.append(lambda _, after: heard.append(after.stopped))
    (running.match.folder / "actions.jsonl").unlink()
    with pytest.raises(RefereeError, match=r"actions\.jsonl"):
        running.act(StopPlay(0))
    (running.match.folder / "actions.jsonl").touch()
    running.finish("failed")
    assert heard == [True]
    assert Match.open(running.match.folder).state.stopped


def test_ctrl_c_keeps_what_was_read(start, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        start().run(at_frame(9, lambda: throw(KeyboardInterrupt())))
    summary = Match.open(tmp_path / "match").summary
    assert (summary.status, summary.frames) == ("interrupted", 10)


def test_stopping_ends_a_live_match_properly_but_interrupts_an_analysis(start):
    for live, status in ((True, "complete"), (False, "interrupted")):
        running = start(live)
        summary = running.run(at_frame(0, running.stop)).summary
        assert (summary.status, summary.frames) == (status, 1)


def test_a_failed_run_leaves_the_earlier_match_as_it_was(start, tmp_path):
    write_match(tmp_path / "match", "first.mp4", made())
    before = contents(tmp_path / "match")
    with pytest.raises(RefereeError, match="disk full"):
        start().run(at_frame(3, lambda: throw(RefereeError("disk full"))))
    assert contents(tmp_path / "match") == before
    assert Match.open(tmp_path / "match/unfinished-1").summary.status == "failed"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"left": "pink"}, "left: Input should be 'blue'"),
        ({"left": "red", "right": "RED"}, "cannot both be red"),
        ({"robot_height": "1.2,0.6"}, "the smaller first"),
        ({"robot_height": "57"}, "robot height.*2.5"),
        ({"ball_diameter": float("nan")}, "ball diameter"),
        ({"field": "hsl-l"}, r"pole\.json: calibrated on the field hsl-s"),
        ({"field": "wembley"}, "wembley: no such field"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(tmp_path, options, cause):
    camera().save(tmp_path / "pole.json")
    video = write_clip(tmp_path / "a.mp4", 2)
    with pytest.raises(RefereeError, match=cause):
        referee.analyze(video, tmp_path / "match", camera=tmp_path / "pole.json", **options)
    assert not (tmp_path / "match").exists()


def test_sizes_follow_the_division_unless_given():
    assert Settings.of(division="Middle", robot_height="0.95").sizes == ((0.95, 0.95), 0.205)


def test_a_title_card_does_not_spoil_the_calibration(tmp_path):
    demo = list(islice(VideoFile(files("referee.resources") / "demo.mp4"), 0, 150, 15))
    card = Frame.from_bgr(np.full((720, 1280, 3), 40, np.uint8))
    write_video(tmp_path / "titled.mp4", [card] * 11 + demo, 2)
    assert find_camera(VideoFile(tmp_path / "titled.mp4"), None).field.name == "hsl-s"
