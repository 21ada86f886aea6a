"""From a recipe to a model file."""

import zlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from numpy.random import default_rng

from referee.cascade.learning.growth import FEWEST_SAMPLES, Growth, TooFewSamples
from referee.cascade.learning.marks import MarkedSheet
from referee.cascade.learning.settings import Progress, silently
from referee.cascade.model import Model
from referee.cascade.storage import load_model, save_model
from referee.documents import check_replaceable
from referee.errors import RefereeError
from referee.training.labels import Label
from referee.training.recipe import PictureSet, Recipe
from referee.training.sheets import read_set, real_sheets, rendered_sheets


def train(
    datasets: str | Path | Sequence[str | Path],
    out: str | Path,
    recipe: str | Path | Recipe | None = None,
    data: str | Path = ".",
    progress: Progress = silently,
) -> Model:
    """Train on `datasets` and on the recipe's own sets, whose paths are relative to `data`.

    Each finished layer is kept in `OUT.unfinished`, and the same call goes on from there.
    """
    datasets = [datasets] if isinstance(datasets, str | Path) else datasets
    own = recipe if isinstance(recipe, Recipe) else Recipe.load(recipe) if recipe else Recipe()
    own = own.model_copy(
        update={"sets": [*own.sets, *(PictureSet(path=Path(each).absolute()) for each in datasets)]}
    )
    if not own.sets and own.renders is None:
        raise RefereeError("there is nothing to train on: name a DATASET or a --recipe")
    if own.network and not (find_spec("torch") and find_spec("onnx")):
        raise RefereeError(
            "a network is trained with torch and onnx: run pip install '.[train]' in the clone"
        )
    out, unfinished = Path(out), Path(f"{out}.unfinished")
    if out.suffix.lower() == ".xml":
        raise RefereeError(f"{out}: a model is not written as OpenCV's XML; name it .npz")
    for path in (out, unfinished):
        check_replaceable(path, load_model, "model")
    try:
        own, sheets = marked_sheets(own, Path(data), progress)
        model = learn(sheets, own, unfinished, progress)
    except TooFewSamples as error:
        names = ", ".join(str(source.path) for source in own.sets) or recipe
        raise RefereeError(f"{names}: {error}") from error
    save_model(model, out)
    unfinished.unlink(missing_ok=True)
    return model


def marked_sheets(recipe: Recipe, data: Path, progress: Progress) -> tuple[Recipe, list[MarkedSheet]]:
    """A recipe that names no class gets one for each category in its sets."""
    sets = [(source, read_set(source, data)) for source in recipe.sets]
    if not recipe.tree.all_classes:
        labels = [label for _, pictures in sets for picture in pictures for label in picture.labels]
        # Unless a network tells the category, classes that never learn against each other mix theirs up.
        rivals = recipe.tree.rivals if "rivals" in recipe.tree.model_fields_set else not recipe.network
        tree = recipe.tree.model_copy(
            update={"classes": _common_categories(labels, progress), "rivals": rivals}
        )
        recipe = recipe.model_copy(update={"tree": tree})
    rng = default_rng(recipe.seed)
    sheets = [
        sheet for source, own in sets for sheet in real_sheets(source, own, recipe, data, rng, progress)
    ]
    if recipe.renders:
        sheets += rendered_sheets(recipe.renders, recipe, data, progress)
    return recipe, sheets


def learn(sheets: Sequence[MarkedSheet], recipe: Recipe, unfinished: Path, progress: Progress) -> Model:
    growth = Growth(sheets, recipe)
    header = growth.header(recipe.without_folders().model_dump_json(exclude_defaults=True))
    stamped = header.model_copy(update={"recipe": f"{header.recipe} on {_checksum(sheets)}"})
    if unfinished.exists() and (begun := load_model(unfinished)).header == stamped:
        growth.tree = begun.tree
        progress("Boosting", 0, 1, f"Going on from {unfinished}")
    for tree in growth.layers(progress):
        save_model(Model(stamped, tree), unfinished)
    model = Model(header, growth.tree)
    if recipe.network is None:
        return model
    from referee.cascade.learning.fitting import fit_network

    return replace(model, network=fit_network(sheets, model, recipe, recipe.network, progress))


def _common_categories(labels: Sequence[Label], progress: Progress) -> list[str]:
    counts = Counter(label.category for label in labels if not label.ignored)
    common = sorted(name for name, count in counts.items() if count >= FEWEST_SAMPLES / 2)
    if not common:
        raise TooFewSamples(
            f"too few samples: {counts.total()} boxes, and no category has {FEWEST_SAMPLES // 2}"
        )
    for name in sorted(counts.keys() - common):
        progress("Reading", 0, 1, f"{name!r} is left out: it has only {counts[name]} boxes")
    return [f"={name}" for name in common]


def _checksum(sheets: Sequence[MarkedSheet]) -> int:
    """So that a run is not resumed on other pictures or labels."""
    total = 0
    for marked in sheets:
        total = zlib.crc32(
            np.array([mark.centre for mark in marked.marks]).tobytes(), zlib.crc32(marked.sheet.y.data, total)
        )
    return total
