import subprocess
import sys
import time
from contextlib import closing
from itertools import pairwise
from pathlib import Path

import numpy as np

from referee import Match
from referee.game.actions import Review
from referee.match.footage import footage
from referee.match.tracks import TrackWriter
from referee.pipeline.replay import Replay
from referee.video.frame import Frame
from referee.video.recorder import encode, saved_parts
from tests.builders import SIZE, made, number_shown, write_match

ROUNDS = 5


def test_sigkill_loses_no_announced_call_and_leaves_a_video_in_step_with_the_tracks(tmp_path):
    command = [sys.executable, "-m", "tests.match.crashing", tmp_path / "match", str(ROUNDS)]
    lines = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True).splitlines()
    kills = [(int(said), int(kept.split()[1])) for said, kept in pairwise(lines) if kept.startswith("kept")]
    assert len(kills) == ROUNDS
    assert all(0 < said <= kept <= said + 1 for said, kept in kills)

    match = Match.open(tmp_path / "match")
    assert len(saved_parts(match.folder)) == ROUNDS
    assert all(one.time < other.time for one, other in pairwise(match.tracks))
    numbers = {row.time: row.frame % 100 for row in match.tracks}
    shown = {round(frame.time, 3): number_shown(frame) for frame in footage(match).frames()}
    both = shown.keys() & numbers.keys()
    assert len(both) >= 10 * ROUNDS
    assert all(shown[at] == numbers[at] for at in both)


def test_the_half_lines_of_a_power_cut_are_dropped(tmp_path):
    write_match(tmp_path, "a.mp4", made(status="proposed"))
    for name, half in (("actions.jsonl", '{"time": 1.5, "by"'), ("tracks.csv", "2.000,50,rob")):
        with (tmp_path / name).open("a") as file:
            file.write(half)
    assert Match.open(tmp_path).act(Review(2, 0, "accept"))
    assert Match.open(tmp_path).score == {"blue": 1, "red": 0}
    writer = TrackWriter(tmp_path)
    writer.close()
    assert (writer.last_time, writer.last_frame, writer.last_id) == (1.96, 49, 1)
    assert (tmp_path / "tracks.csv").read_text().endswith("6.0\n")


def test_a_replay_runs_through_gaps_and_parts_and_starts_over_after_a_short_video(tmp_path):
    match, chroma = write_match(tmp_path, "camera:Gone"), np.full((SIZE[1] // 2, SIZE[0] // 2), 128, np.uint8)
    for name, indices in (("video-2.mp4", range(40, 44)), ("video-1.mp4", [2, 3, 35, 45])):
        frames = (
            Frame(n, n / 25, np.full(SIZE[::-1], 20 + 2 * n, np.uint8), chroma, chroma) for n in indices
        )
        encode(tmp_path / name, frames)
    (tmp_path / "video-3.mp4").write_bytes((tmp_path / "video-1.mp4").read_bytes()[:30])
    assert [number_shown(frame) for frame in footage(match).frames()] == [2, 3, 35, 40, 41, 42, 43]
    with closing(Replay(match, 1.6)) as replay:
        replay.play(True)
        while replay.playing:
            time.sleep(0.01)
        assert (number_shown(replay.moment.frame), replay.moment.sightings[0].frame) == (43, 43)
        replay.play(True)
        while replay.moment.frame and number_shown(replay.moment.frame) == 43:
            time.sleep(0.01)
        replay.play(False)
        assert replay.moment.time < 1.6
