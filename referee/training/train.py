"""From a recipe to a cascade."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

from referee.cascade.bootstrap import Sheet, train_cascade
from referee.cascade.model import Cascade
from referee.documents import check_replaceable, writing
from referee.errors import RefereeError
from referee.training.close_ups import close_up_sheets
from referee.training.ground import sideline_sheets
from referee.training.labels import labelled_pictures
from referee.training.recipe import PictureSet, Recipe


def train_into(
    out: Path, named: str | None, datasets: Sequence[Path], data: Path, progress: Callable[[str], None]
) -> None:
    """Train on a recipe's sets and on `datasets`. The model may replace only another model."""
    recipe = Recipe.load(named) if named else Recipe()
    sets = [*recipe.sets, *(PictureSet(folder=folder.absolute()) for folder in datasets)]
    if not sets and recipe.renders is None:
        raise RefereeError("there is nothing to train on: name a DATASET or a --recipe")
    check_replaceable(out, Cascade.load, "model")
    cascade = train(recipe.model_copy(update={"sets": sets}), data, progress)
    with writing(out):
        cascade.save(out)


def train(recipe: Recipe, data: Path, progress: Callable[[str], None]) -> Cascade:
    """The recipe's own paths are relative to `data`."""
    rng = np.random.default_rng(recipe.seed)
    sheets = [*_real_sheets(recipe, data, rng, progress), *_rendered_sheets(recipe, data, progress)]
    return train_cascade(
        [sheet for sheet in sheets if len(sheet.positives) or len(sheet.negatives)],
        recipe.window,
        recipe.rounds,
        recipe.features,
        recipe.negatives_per_round,
        recipe.boosting,
        rng,
        progress,
    )


def _real_sheets(
    recipe: Recipe, data: Path, rng: np.random.Generator, progress: Callable[[str], None]
) -> Iterator[Sheet]:
    for named in recipe.sets:
        source = named.model_copy(update={"folder": data / named.folder})
        progress(f"reading {source.folder}")
        if source.field:
            yield from sideline_sheets(source, recipe)
        else:
            for picture in labelled_pictures(source):
                yield from close_up_sheets(picture, source.complete, recipe, rng)


def _rendered_sheets(recipe: Recipe, data: Path, progress: Callable[[str], None]) -> Iterator[Sheet]:
    if recipe.renders is None:
        return
    try:
        from referee.training.renders import rendered_sheets
    except ModuleNotFoundError as error:
        raise RefereeError(f"rendering needs {error.name}: run pip install '.[sim]' in the clone") from error
    yield from rendered_sheets(recipe, recipe.renders, data, progress)
