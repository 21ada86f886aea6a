"""The names given to real jerseys, with and without measuring their colour.

python -m tests.bench.jerseys [--table]

The pictures are from the training sets, so colour settings may be chosen by this. `--table` prints
`referee.vision.cloth.KNOWN` instead. Each team is named without its own row of that table.
"""

import json
import sys
from collections import defaultdict
from pathlib import Path
from unittest import mock

import numpy as np
from scipy.stats import median_abs_deviation

from referee import sim
from referee.cascade.network import patch
from referee.cascade.storage import load_model
from referee.geometry.records import COLOURS
from referee.training.datasets import read_dataset
from referee.training.renders import render_hall
from referee.vision.body import outlines
from referee.vision.cloth import KNOWN, measure_cloths, name_costs, offsets
from referee.vision.picture import Picture, field_pixels, measure_levels
from referee.vision.pyramid import pyramid
from referee.vision.turf import uncalibrated
from tests.bench.data import IMAGES, NAO_MESH

TRUTH = json.loads(Path(__file__).with_suffix(".json").read_text())
HALLS = 120


def real_teams(model):
    """By set and colour, each robot's measured cloth and the network's log-probabilities."""
    for name in sorted(TRUTH.keys() - {"about"}):
        labelled = {own.id: (each, own.box) for each in read_dataset(IMAGES / name) for own in each.labels}
        for colour, ids in TRUTH[name].items():
            yield name, colour, *map(np.array, zip(*(_read(model, *labelled[id]) for id in ids), strict=True))


def _read(model, labelled, box):
    framing = model.header.framing
    picture = uncalibrated(labelled.read(), framing)
    levels = pyramid(picture.frame.size, framing, 2)
    level = min(levels, key=lambda own: abs(np.log(box.height * own.scale[0] / framing.height)))
    middle = np.array([box.top + box.height / 2, box.left + box.width / 2]) * level.scale + level.border
    centre = np.rint(middle).astype(int)
    _, (edges,), (traits,) = model.network.judge(
        [patch(level.sheet(picture), centre, framing.window)], list(map(len, model.header.traits.values()))
    )
    corners = (centre + framing.height * edges.reshape(2, 2) - level.border) / level.scale
    height = np.ptp(corners[:, 0])
    ellipse = np.array([corners.mean(axis=0)[::-1] - 0.5, (0.27 * height, 0), (0, -0.52 * height)])
    return measure_cloths(picture, ellipse[None])[0], [model.told(traits, "jersey")[own] for own in COLOURS]


def rendered_cloths(seeds):
    """Of robots that show their chest or back, in the halls that the shipped models were trained in."""
    bodies, cloths = sim.Bodies(NAO_MESH), defaultdict(list)
    for seed in seeds:
        for labelled in render_hall(bodies, 5, False, np.random.default_rng((0, seed))):
            frame, camera = labelled.read(), labelled.camera
            picture = Picture(frame, measure_levels(frame, field_pixels(camera)))
            for label in labelled.labels:
                if (
                    label.view in ("front", "back")
                    and not label.ignored
                    and camera.sees(label.place[None])[0]
                ):
                    (outline,) = outlines(camera, label.place[None], np.array([label.height]), np.zeros(1))
                    cloths[label.jersey].extend(measure_cloths(picture, outline.ellipse[None]))
    return cloths


def _row(measures):
    cloths = np.array(measures)[:, :3] / np.array(measures)[:, 3:]
    usual = np.median(cloths, axis=0)
    spreads = median_abs_deviation(offsets(cloths, usual), scale="normal")
    return tuple(np.round([*usual, *spreads], 3).tolist())


def print_table():
    rendered = rendered_cloths(range(HALLS))
    real = [(colour, cloths) for _, colour, cloths, _ in real_teams(load_model("robots"))]
    for colour, measures in [*((colour, rendered[colour]) for colour in COLOURS), *real]:
        print(f'    ("{colour}", {_row(measures)}),')


def report():
    print("Real footage. Each team's name, and the log-odds by which it leads the next")
    for row, (name, colour, cloths, odds) in enumerate(real_teams(load_model("robots")), len(COLOURS)):
        names = []
        for measured in (cloths, 0 * cloths):
            with mock.patch("referee.vision.cloth.KNOWN", KNOWN[:row] + KNOWN[row + 1 :]):
                costs = name_costs(np.ones(len(cloths)), -2 * odds, measured)
            first, second = np.argsort(costs)[:2]
            names.append(f"{COLOURS[first]:7} {(costs[second] - costs[first]) / 2:.1f}")
        print(f"{name:23} {len(cloths)} in {colour:7} named {names[0]}   by the network alone {names[1]}")


if __name__ == "__main__":
    print_table() if "--table" in sys.argv else report()
