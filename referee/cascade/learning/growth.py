"""Growing a tree of cascades layer by layer, each on the negatives that fooled those before it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
from numpy.random import Generator, default_rng

from referee.cascade.learning.layer import Lesson, grow_layer
from referee.cascade.learning.marks import Mark, MarkedSheet
from referee.cascade.learning.samples import Binning, Samples, negatives, positives
from referee.cascade.learning.settings import Node, Plan, Progress
from referee.cascade.model import ClassMeaning, Header
from referee.cascade.planes import Sheet
from referee.cascade.pool import planes_for, random_features
from referee.cascade.tree import Branch, CascadeTree
from referee.cascade.weaks import Weaks
from referee.errors import RefereeError
from referee.geometry.records import Array

FEWEST_SAMPLES = 20
TREE_BINS = 64
MAX_GIGABYTES = 8


class TooFewSamples(RefereeError):
    pass


class Growth:
    """Each layer has a seed of its own, so a run that is stopped and resumed ends with the same tree."""

    def __init__(self, sheets: Sequence[MarkedSheet], plan: Plan) -> None:
        self._sheets, self._plan, self._names = sheets, plan, plan.tree.all_classes
        self.tree = CascadeTree(plan.framing.window, planes_for(plan.features), len(self._names))
        rng = default_rng(plan.seed)
        found = positives(sheets, plan, rng)
        self._marks = [mark for _, mark in found]
        self._members = np.array([mark.classes for mark in self._marks]).reshape(-1, len(self._names))
        self._check_positives(self._members, range(len(self._names)))
        self._check_memory()
        background, _ = negatives(sheets, self.tree, [], plan, rng)
        if len(background) < FEWEST_SAMPLES:
            raise TooFewSamples(f"too few samples: {len(background)} negatives, of {FEWEST_SAMPLES} needed")
        self._positives = Samples([crop for crop, _ in found], self.tree)
        features = random_features(set(plan.features), plan.framing.window, plan.feature_count, rng)
        bins = TREE_BINS if plan.boosting.weak == "tree" else plan.boosting.bins
        self._binning = Binning.of(
            features, [self._positives, Samples(background[:500], self.tree)], bins, rng
        )
        self._bins = self._positives.binned(self._binning)

    def header(self, recipe: str) -> Header:
        traits: dict[str, set[str]] = {}
        for mark in self._marks:
            for trait, answer in mark.traits.items():
                traits.setdefault(trait, set()).add(answer)
        classes = [
            _meaning(name, [mark for mark in self._marks if mark.classes[index]], self._plan)
            for index, name in enumerate(self._names)
        ]
        answers = {trait: sorted(traits[trait]) for trait in sorted(traits)}
        return Header(
            framing=self._plan.framing, cell=self._plan.cell, classes=classes, traits=answers, recipe=recipe
        )

    def layers(self, progress: Progress) -> Iterator[CascadeTree]:
        """The tree after each further layer. It goes on from `self.tree`."""
        nodes = list(self._plan.tree.walk())
        done, total = 0, sum(node.layers for node in nodes)
        for index, node in enumerate(nodes):
            parent = next((above for above in range(index) if node in nodes[above].branches), -1)
            begun = self.tree.branches[index].layers if index < len(self.tree.branches) else 0
            for layer in range(begun, node.layers if index >= len(self.tree.branches) - 1 else 0):
                progress("Boosting", done + layer, total)
                note = self._add_layer(index, parent, node, default_rng((self._plan.seed, index, layer)))
                name = f"{', '.join(node.all_classes).replace('=', '')}, layer {layer + 1}"
                progress("Boosting", done + layer + 1, total, f"{name}: {note or 'no negatives are left'}")
                if note is None:
                    break
                yield self.tree
            done += node.layers

    def _add_layer(self, index: int, parent: int, node: Node, rng: Generator) -> str | None:
        settings, classes = self._plan.boosting, tuple(map(self._names.index, node.all_classes))
        settings = settings.model_copy(update={"min_hit_rate": node.min_hit_rate or settings.min_hit_rate})
        above, own = self._path(parent), list(self.tree.branches[index : index + 1])
        crops, passing = negatives(self._sheets, self.tree, above + own, self._plan, rng)
        if len(crops) < FEWEST_SAMPLES:
            if own:
                return None
            # A branch needs one layer to tell its classes apart, so any negatives must do.
            crops, _ = negatives(self._sheets, self.tree, [], self._plan, rng)
        for repeat in range(settings.bootstraps + 1):
            lesson = self._lesson(crops, above + own, classes, node)
            weaks, false_alarm = grow_layer(
                lesson, self._binning, settings, node.components == "independent", rng
            )
            layers = 1 + sum(begun.layers for begun in own)
            branch = Branch(parent, classes, layers, Weaks.joined(*(begun.weaks for begun in own), weaks))
            if repeat < settings.bootstraps:
                crops += negatives(self._sheets, self.tree, [*above, branch], self._plan, rng)[0]
        self.tree = replace(self.tree, branches=(*self.tree.branches[:index], branch))
        return (
            f"{len(weaks.cuts)} weak classifiers pass {false_alarm:.0%} of {len(crops)} negatives, "
            f"mined at 1 in {1 / max(passing, 1e-12):,.0f} windows"
        )

    def _path(self, index: int) -> list[Branch]:
        return [] if index < 0 else [*self._path(self.tree.branches[index].parent), self.tree.branches[index]]

    def _lesson(self, crops: list[Sheet], path: list[Branch], classes: tuple[int, ...], node: Node) -> Lesson:
        columns, mined = list(classes), Samples(crops, self.tree)
        scores = self._positives.scores(path)[:, columns]
        members = self._members[:, columns] & (scores > -np.inf)
        self._check_positives(members, classes)
        # A positive that may be of several classes, such as a robot of unknown view, is given the likeliest.
        likeliest = members & (scores >= np.where(members, scores, -np.inf).max(axis=1, keepdims=True))
        labels = np.where(likeliest.sum(axis=0) >= FEWEST_SAMPLES, likeliest, members).astype(np.float32)
        labels -= node.rivals * (~self._members[:, columns] & (scores > -np.inf))
        kept = np.flatnonzero(labels.any(axis=1))
        wrong = mined.scores(path)[:, columns]
        wrong[np.isinf(wrong).all(axis=1)] = 0
        labels, scores = np.vstack([labels[kept], -1.0 * (wrong > -np.inf)]), np.vstack([scores[kept], wrong])
        if node.components == "coupled":
            labels = np.where(labels.max(axis=1) > 0, 1, -1)[:, None]
            scores = scores.max(axis=1, keepdims=True)
        bins = np.hstack([self._bins.take(kept, axis=1), mined.binned(self._binning)])
        return Lesson(bins, labels.astype(np.float32), scores, np.arange(len(labels)) >= len(kept))

    def _check_positives(self, members: Array, classes: Sequence[int]) -> None:
        for index, count in zip(classes, members.sum(axis=0), strict=True):
            if count < FEWEST_SAMPLES / (1 if not self.tree.branches else 4):
                raise TooFewSamples(
                    f"too few samples: {count:.0f} positives of {self._names[index].lstrip('=')!r}, of "
                    f"{FEWEST_SAMPLES} needed. Boxes too small for framing.height do not count"
                )

    def _check_memory(self) -> None:
        plan, (rows, columns) = self._plan, self._plan.framing.window
        samples = len(self._marks) + plan.boosting.negatives * (plan.boosting.bootstraps + 1)
        sums = (self.tree.planes.total + 1) * (rows + 3) * (columns + 3)
        needed = samples * (3 * plan.feature_count + 4 * sums)
        if needed > MAX_GIGABYTES * 1e9:
            raise RefereeError(
                f"the recipe's samples would take {needed / 1e9:.0f} GB, and the limit is {MAX_GIGABYTES}: "
                "lower its feature_count, window, positives or negatives"
            )


def _meaning(name: str, marks: Sequence[Mark], plan: Plan) -> ClassMeaning:
    known = [mark.edges for mark in marks if np.isfinite(mark.edges).all()]
    edges = np.median(known, axis=0) if known else np.array([-1, -1, 1, 1]) * plan.framing.height / 2
    votes = Counter(pair for mark in marks for pair in mark.traits.items())
    usual = dict(pair for pair, count in votes.most_common()[::-1] if count > len(marks) / 4)
    return ClassMeaning(name=name, edges=tuple(edges.tolist()), traits=usual)
