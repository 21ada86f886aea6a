"""The two real clips of a Booster T1, uncalibrated, against model-labelled boxes in every tenth frame.

python -m tests.bench.booster
"""

import json
from collections import Counter
from pathlib import Path

from referee.cascade.storage import load_model
from referee.video.files import VideoFile
from referee.vision.detector import Detector
from referee.vision.grouping import areas, corners_of, shared_areas
from tests.bench.data import VIDEOS
from tests.bench.scoring import paired

TRUTH = json.loads(Path(__file__).with_name("booster.truth.json").read_text())
CLIPS = ("booster-goal", "booster-no-goal")


def tally(clip, frames, models=("robots-close", "ball-close")):
    counts, people = Counter(), corners_of(TRUTH[clip]["where_people_go"])
    for true in TRUTH[clip]["frames"]:
        for model, thing, hidden in zip(models, ("robot", "ball"), (False, true["ball_hidden"]), strict=True):
            found = [own.box for own in Detector(load_model(model))(frames[true["frame"]]) if own.score > 0]
            pairs, _ = paired(found, [true[thing]], [False])
            false = corners_of([box for index, box in enumerate(found) if (index, 0) not in pairs])
            seen = f"hidden {thing}" if hidden else thing
            counts.update({f"{seen} frames": 1, f"{seen} found": len(pairs), f"false {thing}": len(false)})
            counts["on a person"] += int(
                (shared_areas(false[:, None], people) > areas(false)[:, None] / 2).sum()
            )
    return counts


if __name__ == "__main__":
    for name in CLIPS:
        print(
            name,
            dict(
                tally(
                    name, {own.index: own for own in VideoFile(VIDEOS / f"{name}.mp4") if own.index % 10 == 0}
                )
            ),
        )
