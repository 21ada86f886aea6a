"""The shipped tree of cascades against one cascade for each of its classes, with and without the network.

python -m tests.bench.tree [SINGLES.npz]        the single cascades are kept there, and reused if it exists

The single cascades get the same samples and the same layers, with the same targets, as their way down the
tree. They run in the same compiled call, and share its preparation of the windows.
"""

import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from referee import sim
from referee.cascade.learning.growth import Growth
from referee.cascade.learning.settings import silently
from referee.cascade.storage import load_model, save_model
from referee.cascade.tree import Branch
from referee.cascade.weaks import Weaks
from referee.training.evaluation import judge
from referee.training.recipe import Recipe
from referee.training.renders import render_hall
from referee.training.scoring import Count
from referee.training.train import marked_sheets
from referee.vision.detector import Detector
from referee.vision.picture import Picture, field_pixels, measure_levels
from referee.vision.strips import ground_strips
from tests.bench.data import DATA, NAO_MESH
from tests.bench.sydney import labelled_frames

HALLS = 30


def way_down(node, name):
    """The nodes that lead to one class."""
    branches = [way_down(branch, name) for branch in node.branches if name in branch.all_classes]
    return node.model_copy(update={"branches": branches, "classes": [] if branches else [name]})


def single_cascades(model):
    """As a tree in which every class has a root of its own."""
    recipe, sheets = marked_sheets(Recipe.load("robots"), DATA, silently)
    branches = []
    for index, name in enumerate(recipe.tree.all_classes):
        own = [
            sheet._replace(marks=[mark._replace(classes=mark.classes[[index]]) for mark in sheet.marks])
            for sheet in sheets
        ]
        alone = recipe.model_copy(update={"tree": way_down(recipe.tree, name)})
        *_, tree = Growth(own, alone).layers(silently)
        weaks = Weaks.joined(*(branch.weaks for branch in tree.branches))
        branches.append(Branch(-1, (index,), sum(branch.layers for branch in tree.branches), weaks))
    return replace(model.tree, branches=tuple(branches))


def seconds_to_scan(trees, framing, pictures):
    """For the channels, and then for each tree."""
    totals = np.zeros(1 + len(trees))
    for labelled in pictures:
        frame, camera = labelled.read(), labelled.camera
        picture = Picture(frame, measure_levels(frame, field_pixels(camera)))
        for strip in ground_strips(camera, framing, float(np.mean(camera.field.robot_height))):
            windows, stamps = strip.windows(), [time.thread_time()]
            sums = trees[0].planes.sums(strip.sheet(picture))
            stamps.append(time.thread_time())
            for tree in trees:
                tree.scan(sums, windows)
                stamps.append(time.thread_time())
            totals += np.diff(stamps)
    return totals / len(pictures)


def best_f1(model, groups):
    """Robots of any category, at the best threshold."""
    rows, objects = [], 0
    for pictures in groups:
        detector = Detector(model, pictures[0].camera)
        named = [
            own._replace(
                labels=[label._replace(category="robot") for label in own.labels if label.category != "ball"]
            )
            for own in pictures
        ]
        for judged in judge(detector, named, "").categories["robot"]:
            rows += zip((found.score for found in judged.found), judged.verdicts, strict=True)
            objects += judged.count(np.inf).missed
    verdicts = np.array([verdict for _, verdict in sorted(rows, reverse=True)])
    return max(Count.of(verdicts[:end], objects).f1 for end in range(len(verdicts) + 1))


def main(kept=None):
    model, bodies = load_model("robots"), sim.Bodies(NAO_MESH)
    singles = load_model(kept).tree if kept and kept.exists() else single_cascades(model)
    if kept:
        save_model(replace(model, tree=singles), kept)
    trees = {"tree": model.tree, "one cascade a class": singles}
    halls = [
        list(render_hall(bodies, 2, False, np.random.default_rng((3000, seed)))) for seed in range(HALLS)
    ]
    for name, groups in (("sydney2019, real", [labelled_frames()]), (f"{HALLS} halls, simulated", halls)):
        pictures = [picture for group in groups for picture in group]
        seconds_to_scan(list(trees.values()), model.header.framing, pictures[:1])
        channels, *scans = 1000 * seconds_to_scan(list(trees.values()), model.header.framing, pictures)
        print(f"{name}: channels {channels:.1f} ms; the tree is {scans[1] / scans[0]:.2f} times as fast")
        for (kind, tree), scan in zip(trees.items(), scans, strict=True):
            alone, judged = (
                best_f1(replace(model, tree=tree, network=last), groups) for last in (None, model.network)
            )
            print(
                f"  {kind:20} {scan:5.1f} ms, best F1 {alone:.3f}, with the network {judged:.3f}", flush=True
            )


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
