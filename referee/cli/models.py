"""The commands that make cascades."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def train(
    out: Annotated[Path, Option(metavar="MODEL", help="The model file to write.")],
    datasets: Annotated[
        list[Path] | None,
        Argument(metavar="[DATASET]...", help="Folders of pictures, each with COCO boxes in labels.json."),
    ] = None,
    recipe: Annotated[
        str | None, Option(metavar="NAME|FILE", help="robot, fallen, ball, or a recipe file of your own.")
    ] = None,
    data: Annotated[Path, Option(metavar="DIR", help="Where the recipe's own sets lie.")] = Path(),
) -> None:
    """Train a cascade from a recipe, from sets of pictures, or from both."""
    from referee.cli.running import say
    from referee.training.train import train_into

    train_into(out, recipe, datasets or [], data, say)
    say(f"Saved as {out}")
