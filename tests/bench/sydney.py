"""The one real sideline clip: its variants, and scores against its model-labelled truth.

python -m tests.bench.sydney [VARIANT...]
"""

import json
import sys
import tempfile
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

import referee
from referee.training.scoring import Count
from referee.video.files import VideoFile
from referee.video.writer import write_video
from tests.bench.data import VIDEOS
from tests.bench.scoring import paired

CLIP = VIDEOS / "sydney2019.avi"
VARIANTS = ("original", "silent", "mirrored", "1080p", "30fps")


def variant(name, folder):
    """The clip encoded anew as H.264, which drops the sound."""
    if name == "original":
        return CLIP
    path, frames, rate, quality = folder / f"{name}.mp4", VideoFile(CLIP).frames(), 25, {"crf": "18"}
    if name == "mirrored":
        frames = (_each_plane(frame, lambda plane: plane[:, ::-1]) for frame in frames)
    elif name == "1080p":
        quality = {"b": "20M", "maxrate": "20M", "bufsize": "20M"}
        frames = (_each_plane(frame, _enlarged) for frame in frames)
    elif name == "30fps":
        frames, rate = (frame for frame in frames for _ in range(1 + (frame.index % 5 == 2))), 30
    if not path.exists():
        write_video(path, frames, rate, **quality)
    return path


def _each_plane(frame, change):
    return replace(frame, y=change(frame.y), u=change(frame.u), v=change(frame.v))


def _enlarged(plane):
    return cv2.resize(plane, None, fx=1.5, fy=1.5, interpolation=cv2.INTER_CUBIC)


class Scores:
    """A match on any variant, against the truth."""

    def __init__(self, match, mirrored=False):
        self.truth = json.loads((VIDEOS / "sydney2019.truth.json").read_text())
        self._match, self._mirrored = match, mirrored
        self.robots, self.teams, self.followed = Count(), [], defaultdict(dict)
        labelled = defaultdict(list)
        for robot in self.truth["robots"]:
            labelled[robot["frame"]].append(robot)
        for frame, robots in labelled.items():
            rows = self.rows(frame, "robot")
            boxes, hidden = [robot["box"] for robot in robots], [robot["hidden"] for robot in robots]
            pairs, count = paired([row.box for row in rows], boxes, hidden)
            self.robots += count
            for found, true in pairs:
                self.teams.append(rows[found].team == robots[true]["team"])
                self.followed[robots[true]["id"]][frame] = rows[found]

    def rows(self, frame, kind):
        """With their boxes in the original's pixels."""
        scale, rows = 1280 / self._match.camera.size[0], []
        for row in self._match.tracks.at(frame / 25 + 0.015):
            left, top, width, height = np.multiply(row.box, scale)
            box = (1280 - left - width if self._mirrored else left, top, width, height)
            rows += [row._replace(box=box)] * (row.object == kind)
        return rows

    @property
    def identity_switches(self):
        histories = ([row.id for row in rows.values()] for rows in self.followed.values())
        return sum(np.count_nonzero(np.diff(ids)) for ids in histories)

    def ball_errors(self):
        """Pixels by frame, where the ball is visible and not in a hand; infinite where none is reported."""
        errors = {}
        for ball in self.truth["ball"]:
            if ball.get("xy") and not ball.get("held"):
                boxes = np.reshape([row.box for row in self.rows(ball["frame"], "ball")], (-1, 4))
                centres = boxes[:, :2] + boxes[:, 2:] / 2
                errors[ball["frame"]] = min(np.linalg.norm(centres - ball["xy"], axis=1), default=np.inf)
        return errors


def report(name, match):
    scores = Scores(match, name == "mirrored")
    errors = np.array(list(scores.ball_errors().values()))
    print(
        f"{name}: robots {scores.robots}, team right {np.mean(scores.teams):.0%}, "
        f"{scores.identity_switches} identity switches, ball within 4 px in {(errors <= 4).sum()} of "
        f"{len(errors)} frames and elsewhere in {(np.isfinite(errors) & (errors > 8)).sum()}, {match.state.sides}"
    )
    for call in match.calls:
        print(
            f"  {call.time:.2f} s, decided {call.decided:.2f} s: {call.words} ({call.status}). {call.reason}"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or VARIANTS:
            report(name, referee.analyze(variant(name, Path(scratch)), Path(scratch, name)))
