"""An evaluation as pictures: its ROC curves, and its errors."""

from collections.abc import Iterator
from pathlib import Path

import cv2
from matplotlib.figure import Figure

from referee.documents import writing
from referee.errors import RefereeError
from referee.geometry.records import Array, Box
from referee.training.evaluation import Evaluation, Judged
from referee.training.scoring import FALSE
from referee.video.stills import DRAWN, ERRORS, ROC

MOST_PICTURES = 200
HIT, FALSE_HIT, MISS = (80, 220, 80), (60, 60, 255), (0, 220, 255)  # blue, green, red


def check_folder(folder: Path) -> None:
    """An earlier evaluation's drawings may be replaced, but nothing else."""
    with writing(folder):
        folder.mkdir(parents=True, exist_ok=True)
        taken = [name for name in (ERRORS, ROC) if (folder / name).exists()]
        if len(taken) == 1:
            raise RefereeError(f"{folder}: its {taken[0]!r} is not from an evaluation; name another folder")


def draw(evaluation: Evaluation, folder: Path) -> None:
    """Writes `roc.png`, and into `errors/` the pictures with most mistakes."""
    check_folder(folder)
    pictures = [own for own in zip(*evaluation.categories.values(), strict=True) if _mistakes(own)]
    with writing(folder):
        _curves(evaluation).savefig(folder / ROC, dpi=120)
        (folder / ERRORS).mkdir(exist_ok=True)
        for old in (folder / ERRORS).glob(f"[0-9][0-9][0-9]-*{DRAWN}"):
            old.unlink()
        for rank, judged in enumerate(sorted(pictures, key=_mistakes, reverse=True)[:MOST_PICTURES], 1):
            name = f"{rank:03}-{Path(judged[0].picture.name).stem[:200]}{DRAWN}"
            cv2.imencode(".jpg", _marked(judged))[1].tofile(folder / ERRORS / name)


def _mistakes(judged: tuple[Judged, ...]) -> int:
    return sum(count.false + count.missed for count in map(Judged.count, judged))


def _curves(evaluation: Evaluation) -> Figure:
    figure = Figure(figsize=(6, 4.5), layout="constrained")
    axes = figure.add_subplot(xlabel="False hits per picture", ylabel="Hit rate", ylim=(0, 1.01))
    for category, judged in evaluation.categories.items():
        usual, counts = evaluation.count(category), [count for _, count in evaluation.curve(category)]
        if usual.hits + usual.missed:
            false, rates = [own.false / len(judged) for own in counts], [own.hit_rate for own in counts]
            (line,) = axes.step(false, rates, where="post", label=f"{category}, F1 {usual.f1:.3f}")
            axes.plot(usual.false / len(judged), usual.hit_rate, "o", color=line.get_color())
    axes.grid(alpha=0.3)
    if axes.lines:
        for text in axes.legend(title="Dots: the default threshold", loc="lower right").get_texts():
            text.set_parse_math(False)
    return figure


def _marked(judged: tuple[Judged, ...]) -> Array:
    image = judged[0].picture.read().bgr().copy()
    for box, colour, text in (mark for own in judged for mark in _marks(own)):
        left, top, width, height = map(round, box)
        cv2.rectangle(image, (left, top, width, height), colour, 2)
        cv2.putText(
            image, text, (left, max(top - 4, 12)), cv2.FONT_HERSHEY_SIMPLEX, 0.45, colour, 1, cv2.LINE_AA
        )
    return image


def _marks(judged: Judged) -> Iterator[tuple[Box, tuple[int, int, int], str]]:
    sure = [pair for pair in zip(judged.found, judged.verdicts.tolist(), strict=True) if pair[0].score > 0]
    for found, verdict in sure:
        if verdict >= 0:
            yield found.box, HIT, ""
        elif verdict == FALSE:
            yield found.box, FALSE_HIT, f"false {found.category} {found.score:.1f}"
    for index, label in enumerate(judged.labels):
        if not label.ignored and index not in (verdict for _, verdict in sure):
            yield label.box, MISS, f"missed {label.category}"
