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
from referee.training.datasets import read_dataset
from referee.training.labels import Label, LabelledPicture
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
        return sum((own.count(threshold) for own in self.categories[category]), Count())

    def curve(self, category: str) -> list[tuple[float, Count]]:
        """The count that each score would give as the lowest to be accepted, highest first."""
        judged, objects = self.categories[category], self.count(category, np.inf).missed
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
    return judge(Detector(loaded, Camera.load(camera) if camera else None), pictures, str(dataset), progress)


def judge(
    detector: Detector, pictures: Sequence[LabelledPicture], name: str, progress: Progress = silently
) -> Evaluation:
    known = detector.model.header.traits["category"]
    labelled = sorted({label.category for picture in pictures for label in picture.labels})
    names = {category: category for category in known}
    if labelled and not set(known) & set(labelled):
        if len(known) * len(labelled) > 1:
            raise RefereeError(
                f"{name}: its boxes are of {', '.join(labelled)}; the model finds {', '.join(known)}"
            )
        names = {known[0]: labelled[0]}  # OpenCV's cascades and lists do not name their one class
    categories: dict[str, list[Judged]] = {category: [] for category in names.values()}
    for done, picture in enumerate(pictures, 1):
        detections = sorted(detector(picture.read(), picture.name), key=lambda own: -own.score)
        for own, category in names.items():
            found = [each for each in detections if each.category == own]
            labels = [label for label in picture.labels if label.category == category]
            true, ignored = [label.box for label in labels], [label.ignored for label in labels]
            categories[category].append(
                Judged(picture, labels, found, match_boxes([each.box for each in found], true, ignored))
            )
        progress("Evaluating", done, len(pictures))
    return Evaluation(categories)
