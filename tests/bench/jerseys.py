"""The names that a model gives to real jerseys. It has learnt colours from renders alone.

python -m tests.bench.jerseys [MODEL]

The pictures are from the training sets, so colour settings may be chosen by this.
"""

import json
import sys
from functools import cache
from pathlib import Path

import numpy as np

from referee.cascade.network import patch
from referee.cascade.storage import load_model
from referee.training.datasets import read_dataset
from referee.vision.pyramid import pyramid
from referee.vision.turf import uncalibrated
from tests.bench.data import IMAGES

TRUTH = json.loads(Path(__file__).with_suffix(".json").read_text())


@cache
def teams(framing):
    """The network's input for each robot, by set and colour."""
    found = {}
    for name in sorted(TRUTH.keys() - {"about"}):
        labelled = {own.id: (each, own.box) for each in read_dataset(IMAGES / name) for own in each.labels}
        for colour, ids in TRUTH[name].items():
            found[name, colour] = [_patch(*labelled[id], framing) for id in ids]
    return found


def _patch(labelled, box, framing):
    picture = uncalibrated(labelled.read(), framing)
    levels = pyramid(picture.frame.size, framing, 2)
    level = min(levels, key=lambda own: abs(np.log(box.height * own.scale[0] / framing.height)))
    middle = np.array([box.top + box.height / 2, box.left + box.width / 2]) * level.scale + level.border
    return patch(level.sheet(picture), np.rint(middle).astype(int), framing.window)


def report(model):
    colours, losses = model.header.traits["jersey"], []
    for (name, colour), patches in teams(model.header.framing).items():
        traits = model.network.judge(patches, list(map(len, model.header.traits.values())))[2]
        odds = np.array([list(model.told(own, "jersey").values()) for own in traits])
        first, second = np.argsort(-odds.mean(axis=0))[:2]
        losses.append(-odds[:, colours.index(colour)].mean())
        print(
            f"{name:23} {len(patches)} in {colour:7} {np.mean(odds.argmax(1) == colours.index(colour)):4.0%} "
            f"right; together {colours[first]}, {np.ptp(odds.mean(0)[[first, second]]):.1f} "
            f"ahead of {colours[second]}"
        )
    print(f"Real footage: mean log-loss {np.mean(losses):.2f}")


if __name__ == "__main__":
    report(load_model(sys.argv[1] if sys.argv[1:] else "robots"))
