"""The pictures by which the settings of the two close models are chosen: none is trained or tested on.

python -m tests.bench.held_out [MODEL...]

Prints the F1 on each part for each number of votes that a box may need.
"""

import sys
from pathlib import Path
from unittest.mock import patch

import numpy as np

from referee import sim
from referee.cascade.storage import load_model
from referee.training.close_ups import relit
from referee.training.datasets import read_dataset
from referee.training.evaluation import judge
from referee.training.guests import with_guests
from referee.training.renders import render_hall
from referee.training.scoring import Count
from referee.vision.detector import Detector
from referee.vision.turf import uncalibrated
from tests.bench.data import IMAGES, NAO_MESH

KEPT_BACK = {
    "onboard-spqr": ("02200", "99999", 2),
    "humanoids-bonn": ("1400", "1500", 1),
}  # names, and a step
HALLS, VOTES = 25, range(1, 7)


def parts(category):
    bodies, rng, found = sim.Bodies(NAO_MESH), np.random.default_rng(4000), {}
    for name, (first, end, step) in KEPT_BACK.items():
        if category != "ball" or name == "onboard-spqr":  # Bonn's balls have no boxes
            found[name] = [own for own in read_dataset(IMAGES / name) if first <= Path(own.name).name < end][
                ::step
            ]
    real = [own for pictures in found.values() for own in pictures[::2]]
    found["the same, relit and with rendered guests"] = [
        relit(with_guests(own, bodies, rng), rng) for own in real
    ]
    found["renders"] = [own for _ in range(HALLS) for own in render_hall(bodies, 2, True, rng)]
    return found


def counts_by_votes(model, pictures):
    finder, counts = Detector(model), dict.fromkeys(VOTES, Count())
    for picture in pictures:
        windows = finder.windows(uncalibrated(picture.read(), model.header.framing))
        for votes in VOTES:
            with patch.multiple(finder, votes=votes, windows=lambda _, windows=windows: windows):
                evaluation = judge(finder, [picture._replace(labels=_known(model, picture))], picture.name)
            counts[votes] = sum(map(evaluation.count, evaluation.categories), counts[votes])
    return counts


def _known(model, picture):
    return [label for label in picture.labels if label.category in model.header.traits["category"]]


if __name__ == "__main__":
    for model in map(load_model, sys.argv[1:] or ("robots-close", "ball-close")):
        print(model.header.traits["category"], "with", *VOTES, "votes")
        for name, pictures in parts(model.header.traits["category"][0]).items():
            counts = counts_by_votes(model, pictures)
            print(f"  {name:42}", *(f"{count.f1:.3f}" for count in counts.values()), flush=True)
