import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from referee import Match
from referee.game.actions import Review
from referee.match.footage import footage
from referee.match.tracks import TrackWriter
from referee.video.recorder import saved_parts
from tests.builders import made, number_shown, write_match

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
    assert all(shown[time] == numbers[time] for time in both)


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
