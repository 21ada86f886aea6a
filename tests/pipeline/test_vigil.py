"""Live matches on a real stream over loopback."""

import json
import resource
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace

import numpy as np
import pytest

from referee import Match, RefereeError
from referee.game.actions import EnterSet, FreeBall, Penalize, ResumePlay, StartSetPlay, Whistle
from referee.match.footage import CameraHistory, footage
from referee.pipeline import preparing
from referee.pipeline.job import default_folder
from referee.pipeline.refereeing import Referee
from referee.pipeline.remembered import live_view, memory_of
from referee.pipeline.replay import Replay
from referee.pipeline.settings import Settings
from referee.video import recorder
from referee.video.frame import Frame
from referee.video.live import open_source
from tests.builders import SIZE, camera, made
from tests.cameras import NetworkCamera, encoder
from tests.stages import BUMP, GOAL, Stage


@contextmanager
def running(address, out, leads=False, **options):
    """The referee, what it has said, and a way to wait for something."""
    said = []
    with closing(open_source(address)) as source, ThreadPoolExecutor(1) as thread:
        referee = Referee(source, out, Settings.of(**options), leads, warn=said.append)
        referee.notices.append(said.append)
        run = thread.submit(referee.run)

        def until(condition):
            deadline = time.monotonic() + 120
            while not condition():
                assert not run.done() or run.result() is None, said
                assert time.monotonic() < deadline, said
                time.sleep(0.02)

        try:
            yield referee, said, until
        finally:
            referee.stop()
            run.result()


def test_a_match_outlasts_a_restarted_covered_and_bumped_camera(tmp_path):
    stage = Stage("http", 15)
    stage.camera.save(tmp_path / "pole.json")
    options = {"camera": tmp_path / "pole.json", "practice": True, "left": "blue", "right": "red"}
    with NetworkCamera("http", stage, 15) as webcam:
        with running(webcam.address, tmp_path / "match", **options) as (referee, said, until):
            until(lambda: referee.match.summary.frames >= 15)
            stage.shift = (0, -BUMP)
            until(lambda: "Camera moved" in said and referee.trouble is None)
            bumped = referee.time
            until(lambda: referee.time > bumped + 0.7)
            stage.is_covered = True
            until(lambda: "Camera covered" in said)
            webcam.switch(on=False)
            until(lambda: referee.trouble == "Camera lost")
            lost = referee.time
            until(lambda: referee.time > lost + 1.2)
            stage.is_covered = False
            stage.play((GOAL[0], GOAL[0] + 0.2))
            webcam.switch(on=True)
            until(lambda: referee.trouble is None)
            assert referee.match.calls == ()
            stage.play(GOAL, once=True)
            until(lambda: referee.match.calls)
        with closing(open_source(webcam.address)) as source:
            assert live_view(source, None, said.append).camera == referee.camera
            assert json.loads(memory_of(source).read_text())["version"] == 1

    match = Match.open(tmp_path / "match")
    assert [(call.kind, call.team) for call in match.calls] == [("goal", "blue")]
    assert said.count("Camera back") >= 2
    cameras, spots = CameraHistory(match), [(-3, -2), (0, 0), (4, 2.5)]
    shifts = cameras.at(bumped).to_pixels(spots) - cameras.at(0).to_pixels(spots)
    assert np.abs(shifts - (0, -BUMP)).max() < 4
    filmed = {round(frame.time, 3) for frame in footage(match).frames()}
    assert len(filmed & {row.time for row in match.tracks}) >= 0.9 * len({row.time for row in match.tracks})
    early, late = ({row.id for row in match.tracks.at(at) if row.id} for at in (0.8, match.summary.duration))
    assert max(early) < min(late)
    for at, has_video in ((lost + 0.1, False), (match.calls[0].time, True)):
        with closing(Replay(match, at)) as replay:
            while not replay.moment.time:
                time.sleep(0.02)
        assert (replay.moment.frame is not None, bool(replay.moment.sightings)) == (has_video, has_video)
        assert replay.moment.camera == referee.camera


@pytest.fixture
def plain(tmp_path, monkeypatch):
    """A small stream of a still pattern, for what needs no vision."""
    monkeypatch.setattr(preparing, "warm_up", lambda: None)
    noise, chroma = np.random.default_rng(0), np.full((SIZE[1] // 2, SIZE[0] // 2), 128, np.uint8)
    pattern, encode = np.kron(noise.integers(60, 180, (9, 16)), np.ones((20, 20))), encoder("http", SIZE, 10)
    frame = Frame(0, 0, None, chroma, chroma)
    camera().save(tmp_path / "pole.json")

    def picture(_):
        return encode(replace(frame, y=(pattern + noise.integers(0, 6, pattern.shape)).astype(np.uint8)))

    with NetworkCamera("http", picture, 10) as webcam:
        yield lambda out=tmp_path / "match", **more: running(
            webcam.address, out, camera=tmp_path / "pole.json", **more
        )


def test_a_full_disk_stops_nothing_and_a_resumed_match_holds_its_robots(plain, tmp_path, monkeypatch):
    monkeypatch.setattr(recorder, "RETRY", 0.2)
    folder, (soft, hard), heard = tmp_path / "match", resource.getrlimit(resource.RLIMIT_FSIZE), []
    with plain(leads=True, rules="spl-2025", left="blue", right="red") as (referee, said, until):
        referee.listeners.append(lambda _, after: heard.append(after.score("left")))
        until(lambda: referee.time > 0.5)
        now = referee.time
        resource.setrlimit(resource.RLIMIT_FSIZE, ((folder / "actions.jsonl").stat().st_size + 40, hard))
        try:
            for action in (StartSetPlay(now, "kick_off", "left"), EnterSet(now), Whistle(now), FreeBall(now)):
                assert referee.act(action)
            assert referee.act(Penalize(now, "right", 2, "pushing"))
            assert referee.act(made(time=now))
            until(lambda: "Cannot save" in said and any("video is not being saved" in line for line in said))
            assert (heard[-1], Match.open(folder).calls) == (1, ())
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, (soft, hard))
        until(lambda: any("up to date again" in line for line in said) and (folder / "video-2.mp4").exists())
        with pytest.raises(RefereeError, match="still running"), plain(leads=True, resume=folder):
            pass
    before = Match.open(folder)
    before.note(status="running")  # as a crash leaves it
    with (folder / "actions.jsonl").open("a") as file:
        file.write('{"time": 9')
    ended = before.state.at(before.summary.duration)
    assert (ended.score("left"), ended.robots_move, ended.right.player(2).penalty) == (1, True, "pushing")

    with pytest.raises(RefereeError, match="with --link control"), plain(resume=folder):
        pass
    with plain(leads=True, hands_free=True) as (referee, said, until):
        until(lambda: referee.time > before.summary.duration + 0.5)
        state = referee.match.state.at(referee.time)
        assert (state.held, state.robots_move, state.calls) == (True, False, ended.calls)
        assert state.clock == pytest.approx(ended.clock, abs=0.05)
        assert state.right.player(2).timer == pytest.approx(ended.right.player(2).timer, abs=0.05)
        assert referee.act(ResumePlay(referee.time))
    assert "blue 1 - 0 red" in said[0]
    assert Match.open(folder).state.robots_move
    times = [frame.time for frame in footage(Match.open(folder)).frames()]
    assert times == sorted(times)
    assert times[0] < 0.5 < before.summary.duration < times[-1]


def test_a_match_that_was_given_no_folder_goes_on_and_ends_in_its_own(plain, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    folder = default_folder()
    with plain(folder) as (referee, _, until):
        until(lambda: referee.match.summary.frames)
    referee.match.note(status="running")  # as a crash leaves it
    with plain(default_folder()) as (referee, said, _):
        assert said[0].startswith("Going on")
    assert [*folder.parent.iterdir()] == [referee.match.folder] == [folder]
    assert Match.open(folder).summary.status == "complete"
