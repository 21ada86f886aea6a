"""IDF1 on the rendered RoboCup 2019 tracks, and what each part of the tracker brings.

python -m tests.bench.identities FOLDER development|test [VARIANT...]

The clips stay in FOLDER, so that a second run only tracks them.
"""

import sys
import time
from contextlib import ExitStack
from pathlib import Path
from unittest.mock import patch

import motmetrics
import numpy as np

from referee import sim
from referee.geometry.records import Scene
from referee.training.scoring import LEAST_OVERLAP
from referee.video.files import VideoFile
from referee.vision.grouping import corners_of, overlaps
from referee.vision.perception import Perception
from referee.vision.tracking import robots
from referee.vision.tracking.ball import BallTracker
from referee.vision.tracking.histogram import FilteredHistogram
from referee.vision.tracking.robot_track import RobotTrack
from tests.bench.crowds import GAMES, filmed
from tests.bench.data import NAO_MESH


def _without_mean_shift():
    return patch.object(RobotTrack, "follow", lambda *_: None)


def _scanning_every(seconds):
    return patch.object(robots, "SCAN_SECONDS", seconds)


VARIANTS = {
    "shipped": [],
    "no-mean-shift": [_without_mean_shift()],
    "no-histogram-filter": [patch.object(FilteredHistogram, "update", lambda *_: True)],
    "every-0.1s": [_scanning_every(0.1)],
    "every-1s": [_scanning_every(1.0)],
    "every-1s-no-mean-shift": [_scanning_every(1.0), _without_mean_shift()],
}


def tracked(clip, camera, truth):
    """Every robot counts, however well it is hidden."""
    perception, tally, seconds = Perception(camera), motmetrics.MOTAccumulator(auto_id=True), 0
    for frame in VideoFile(clip):
        start = time.process_time()
        found = perception.update(frame).robots
        seconds += time.process_time() - start
        if frame.index in truth:
            true = [(id, box) for id, box in truth[frame.index] if box[2]]
            overlap = overlaps(
                corners_of([box for _, box in true])[:, None], corners_of([own.box for own in found])
            )
            tally.update(
                [id for id, _ in true],
                [own.id for own in found],
                np.where(overlap >= LEAST_OVERLAP, 1 - overlap, np.nan),
            )
    return tally, 1000 * seconds / (frame.index + 1)


def main(folder, stretch, names):
    bodies = sim.Bodies(NAO_MESH)
    clips = [filmed(game, stretch, folder, bodies) for game in GAMES]
    for name in names:
        with ExitStack() as stack:
            for change in (
                patch.object(BallTracker, "update", lambda _, picture, robots: Scene(picture.frame.time, 0)),
                *VARIANTS[name],
            ):
                stack.enter_context(change)
            tallies, costs = zip(*(tracked(*own) for own in clips), strict=True)
        metrics = ["idf1", "mota", "num_switches", "num_false_positives", "num_misses"]
        games = [game.stem for game in GAMES]
        table = motmetrics.metrics.create().compute_many(
            list(tallies), metrics, names=games, generate_overall=True
        )
        print(
            f"{name}, simulated footage, {np.mean(costs):.1f} ms a frame",
            table[metrics].round(3).to_string(),
            sep="\n",
            flush=True,
        )


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    main(Path(sys.argv[1]), sys.argv[2], sys.argv[3:] or VARIANTS)
