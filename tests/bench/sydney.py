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
from referee.cascade.storage import load_model
from referee.geometry.records import Box
from referee.pipeline.cameras import find_camera
from referee.training.evaluation import judge
from referee.training.labels import Label, LabelledPicture
from referee.training.scoring import Count
from referee.video.files import VideoFile
from referee.video.writer import write_video
from referee.vision.detector import Detector
from tests.bench.data import VIDEOS
from tests.bench.scoring import paired

CLIP = VIDEOS / "sydney2019.avi"
TRUTH = CLIP.with_suffix(".truth.json")
# Model-labelled: the frames in which the human referee has a whole foot on the carpet, and those in which the
# feet straddle its edge. That person is the only one in the near half.
ON_CARPET, ON_ITS_EDGE = [*range(220), *range(735, 750)], [*range(220, 282), *range(715, 735)]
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


def labelled_frames():
    """The frames with true boxes, and the camera found from the clip."""
    video, labels = VideoFile(CLIP), defaultdict(list)
    for robot in json.loads(TRUTH.read_text())["robots"]:
        labels[robot["frame"]].append(Label("nao", Box(*robot["box"]), robot["hidden"]))
    camera = find_camera(video, None)
    return [
        LabelledPicture(str(frame.index), lambda frame=frame: frame, labels[frame.index], camera)
        for frame in video
        if frame.index in labels
    ]


def single_frames():
    pictures = labelled_frames()
    evaluation = judge(Detector(load_model("robots"), pictures[0].camera), pictures, CLIP.name)
    return evaluation.count("nao") + evaluation.count("humanoid")


class Scores:
    """A match on any variant, against the truth."""

    def __init__(self, match, mirrored=False):
        self.truth = json.loads(TRUTH.read_text())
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

    def ball_errors(self, moving):
        """Pixels, in the frames where the ball is visible and in play; infinite where none is reported."""
        seen = [ball for ball in self.truth["ball"] if ball.get("xy") and not ball.get("held")]
        places = [ball["xy"] for ball in seen]
        return np.array(
            [self._ball_error(ball) for ball in seen if (places.count(ball["xy"]) == 1) == moving]
        )

    @property
    def false_balls(self):
        """Reports on something else: far from the ball, or while it is out of sight."""
        return [ball["frame"] for ball in self.truth["ball"] if 8 < self._ball_error(ball) < np.inf]

    def _ball_error(self, ball):
        boxes = np.reshape([row.box for row in self.rows(ball["frame"], "ball")], (-1, 4))
        offsets = boxes[:, :2] + boxes[:, 2:] / 2 - (ball.get("xy") or (-99, -99))
        return min(np.linalg.norm(offsets, axis=1), default=np.inf)

    @property
    def keeper_down(self):
        """The share of the frames from 6 to 9 s in which one robot is fallen, and that in the right goal."""
        fallen = ([row for row in self.rows(frame, "robot") if row.fallen] for frame in range(150, 226))
        return np.mean([len(rows) == 1 and rows[0].box[0] > 950 for rows in fallen])

    def referee_found(self, frames):
        obstacles = self._match.obstacles
        return np.mean(
            [any(row.position[1] < 0 for row in obstacles.at(frame / 25 + 0.015)) for frame in frames]
        )


def report(name, match):
    scores = Scores(match, name == "mirrored")
    moving, resting = (f"{(own <= 4).sum()} of {len(own)}" for own in map(scores.ball_errors, (True, False)))
    print(
        f"{name}: robots {scores.robots}, {scores.identity_switches} identity switches\n"
        f"  team right {np.mean(scores.teams):.1%}, {match.state.sides}\n"
        f"  keeper down at 6-9 s: {scores.keeper_down:.0%}\n"
        f"  ball within 4 px: moving {moving}, resting {resting}; on something else in {scores.false_balls}\n"
        f"  referee an obstacle: {scores.referee_found(ON_CARPET):.0%} on the carpet, "
        f"{scores.referee_found(ON_ITS_EDGE):.0%} on its edge"
    )
    for call in match.calls:
        print(
            f"  {call.time:.2f} s, decided {call.decided:.2f} s: {call.words} ({call.status}). {call.reason}"
        )


if __name__ == "__main__":
    print(f"single frames: {single_frames()}")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or VARIANTS:
            report(name, referee.analyze(variant(name, Path(scratch)), Path(scratch, name)))
