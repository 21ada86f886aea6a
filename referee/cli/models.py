"""The commands that make, score and run detectors."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

DATASET = "A folder in COCO, YOLO or OpenCV's layout, or its label file."
MODEL = "A model file, one of OpenCV's Haar cascades, or robots, ball, robots-close or ball-close."
Calibrated = Annotated[
    Path | None,
    Option(metavar="FILE", help="From `referee calibrate`, if one fixed camera took the pictures."),
]


def train(
    out: Annotated[Path, Option(metavar="MODEL", help="The model file to write.")],
    datasets: Annotated[list[Path] | None, Argument(metavar="[DATASET]...", help=DATASET)] = None,
    recipe: Annotated[
        str | None, Option(metavar="NAME|FILE", help="robots, ball, robots-close, ball-close, or your own.")
    ] = None,
    data: Annotated[Path, Option(metavar="DIR", help="Where the recipe's own sets lie.")] = Path(),
) -> None:
    """Train a detector from sets of pictures, from a recipe, or from both."""
    from referee.cli.progress import stages
    from referee.cli.running import INTERRUPTED, say, warn
    from referee.training.train import train

    try:
        with stages() as progress:
            train(datasets or [], out, recipe, data, progress)
    except KeyboardInterrupt:
        warn("referee: stopped. The same command goes on from the last finished layer.")
        raise Exit(INTERRUPTED) from None
    say(f"Saved as {out}")


def evaluate(
    model: Annotated[str, Argument(metavar="MODEL", help=MODEL)],
    dataset: Annotated[Path, Argument(metavar="DATASET", help=DATASET)],
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="For the ROC plot and the drawn errors. Left out, a temporary one."),
    ] = None,
    camera: Calibrated = None,
    start: Annotated[
        str, Option("--from", metavar="NAME", help="Skip file names that sort before this.")
    ] = "",
) -> None:
    """Count a detector's hits, false hits and misses, plot its ROC and draw its errors."""
    from tempfile import mkdtemp

    from referee.cli.progress import stages
    from referee.cli.running import say
    from referee.training import drawings
    from referee.training.evaluation import evaluate

    if out:
        drawings.check_folder(out)
    with stages() as progress:
        evaluation = evaluate(model, dataset, camera, start, progress)
    say(f"{'class':12}{'hits':>7}{'false hits':>12}{'misses':>8}{'precision':>11}{'hit rate':>10}{'F1':>7}")
    for category in evaluation.categories:
        own = evaluation.count(category)
        if own.hits + own.false + own.missed or len(evaluation.categories) == 1:
            say(
                f"{category:12}{own.hits:7}{own.false:12}{own.missed:8}{own.precision:11.3f}{own.hit_rate:10.3f}{own.f1:7.3f}"
            )
    out = out or Path(mkdtemp(prefix="referee-evaluation-"))
    drawings.draw(evaluation, out)
    say(f"The ROC plot and the errors are in {out}")


def detect(
    pictures: Annotated[list[Path], Argument(metavar="IMAGE_OR_FOLDER...", help="What to search.")],
    out: Annotated[Path, Option(metavar="FILE", help="The JSON file of hits to write.")],
    camera: Calibrated = None,
    model: Annotated[str | None, Option(metavar="NAME|FILE", help=MODEL)] = None,
) -> None:
    """Find robots and balls in pictures."""
    from referee.cli.progress import stages
    from referee.cli.running import say
    from referee.pipeline.stills import detect

    with stages() as progress:
        hits = detect(pictures, out, camera, model, progress)
    say(f"{len(hits)} hits, saved as {out}")
