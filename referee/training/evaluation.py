"""How well a model does on a labelled set."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from referee.cascade.learning.settings import Progress, silently
from referee.cascade.model import Model
from referee.cascade.storage import load_model
from referee.errors import RefereeError
from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.training.classes import ROBOTS
from referee.training.datasets import read_dataset
from referee.training.labels import Label, LabelledPicture
from referee.training.layouts.lists import UNNAMED
from referee.training.scoring import FALSE, Count, match_boxes
from referee.vision.detector import Detection, Detector


@dataclass(frozen=True)
class Judged:
    """One category in one picture."""

    picture: LabelledPicture
    labels: list[Label]
    found: list[Detection]  # best first, the doubtful ones included
    verdicts: Array

    def count(self, threshold: float = 0) -> Count:
        sure = sum(own.score > threshold for own in self.found)
        return Count.of(self.verdicts[:sure], sum(not label.ignored for label in self.labels))


@dataclass(frozen=True)
class Evaluation:
    categories: dict[str, list[Judged]]

    def count(self, category: str, threshold: float = 0) -> Count:
        return sum((own.count(threshold) for own in self.categories[category.lower()]), Count())

    def curve(self, category: str) -> list[tuple[float, Count]]:
        """The count that each score would give as the lowest to be accepted, highest first."""
        judged, objects = self.categories[category.lower()], self.count(category, np.inf).missed
        scores = np.array([found.score for own in judged for found in own.found])
        order = np.argsort(-scores)
        verdicts = np.concatenate([own.verdicts for own in judged])[order]
        rows = zip(
            scores[order].tolist(),
            np.cumsum(verdicts >= 0).tolist(),
            np.cumsum(verdicts == FALSE).tolist(),
            strict=True,
        )
        return list({score: Count(hits, false, objects - hits) for score, hits, false in rows}.items())


def evaluate(
    model: str | Path | Model,
    dataset: str | Path,
    camera: str | Path | None = None,
    start: str = "",
    progress: Progress = silently,
) -> Evaluation:
    """`start` leaves out the pictures whose file names sort before it."""
    loaded = model if isinstance(model, Model) else load_model(model)
    pictures = [own for own in read_dataset(Path(dataset)) if Path(own.name).name >= start]
    if not pictures:
        raise RefereeError(f"{dataset}: no file name sorts from {start!r} on")
    boxes = sum(len(picture.labels) for picture in pictures)
    progress(
        "Evaluating", 0, len(pictures), f"{dataset}: {len(pictures)} pictures with {boxes or 'no'} boxes"
    )
    return judge(Detector(loaded, Camera.load(camera) if camera else None), pictures, str(dataset), progress)


def judge(
    detector: Detector, pictures: Sequence[LabelledPicture], name: str, progress: Progress = silently
) -> Evaluation:
    known = detector.model.header.traits["category"]
    names = _common_names(
        detector.model, {own.category for picture in pictures for own in picture.labels}, name
    )
    categories: dict[str, list[Judged]] = {names.get(own, own): [] for own in known}
    for done, picture in enumerate(pictures, 1):
        detections = sorted(detector(picture.read(), picture.name), key=lambda own: -own.score)
        for category in categories:
            found = [each for each in detections if names.get(each.category, each.category) == category]
            labels = [
                label for label in picture.labels if names.get(label.category, label.category) == category
            ]
            true, ignored = [label.box for label in labels], [label.ignored for label in labels]
            categories[category].append(
                Judged(picture, labels, found, match_boxes([each.box for each in found], true, ignored))
            )
        progress("Evaluating", done, len(pictures))
    return Evaluation(categories)


def _common_names(model: Model, labelled: set[str], name: str) -> dict[str, str]:
    """What to call the categories on which a model and a set use different words."""
    known = set(model.header.traits["category"])
    if (
        "robot" in known | labelled
        and known & set(ROBOTS)
        and labelled & set(ROBOTS)
        and not known & labelled & set(ROBOTS)
    ):
        return dict.fromkeys(ROBOTS, "robot")
    if known & labelled or not labelled:
        return {}
    # OpenCV's cascades and lists do not name their one class.
    if len(known) == len(labelled) == 1 and (model.tree.leaps or UNNAMED in known | labelled):
        return dict(zip(known, labelled, strict=True))
    raise RefereeError(
        f"{name}: its boxes are of {', '.join(sorted(labelled))}; the model finds {', '.join(sorted(known))}"
    )
