"""All the marked sheets that a recipe asks for."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from numpy.random import Generator, default_rng

from referee.cascade.learning.marks import MarkedSheet
from referee.cascade.learning.settings import Progress
from referee.errors import RefereeError
from referee.training.classes import Classes
from referee.training.close_ups import pyramid_sheets, relit
from referee.training.datasets import read_dataset
from referee.training.ground import ground_sheets, sideline_camera
from referee.training.labels import LabelledPicture
from referee.training.recipe import PictureSet, Recipe, Renders

if TYPE_CHECKING:
    from referee.sim import Bodies

RENDERED_BACKGROUND = 0.4


def read_set(source: PictureSet, data: Path) -> list[LabelledPicture]:
    views = {id: view for view, ids in source.views.items() for id in ids}
    pictures = [
        picture._replace(labels=[own._replace(view=views.get(own.id or -1)) for own in picture.labels])
        for picture in read_dataset(data / source.path)
        if not source.before or Path(picture.name).name < source.before
    ]
    if not pictures:
        raise RefereeError(f"{data / source.path}: no file name sorts before {source.before!r}")
    return pictures


def real_sheets(
    source: PictureSet,
    pictures: Sequence[LabelledPicture],
    recipe: Recipe,
    data: Path,
    rng: Generator,
    progress: Progress,
) -> Iterator[MarkedSheet]:
    classes, stage = Classes(recipe.tree.all_classes), f"Reading {source.path.name}"
    boxes = sum(classes.concern(label) for picture in pictures for label in picture.labels)
    note = f"{source.path.name}: {len(pictures)} pictures with {boxes or 'no'} boxes to learn"
    progress(stage, 0, len(pictures), note)

    def sheets() -> Iterator[MarkedSheet]:
        if source.field and recipe.framing.scan == "ground":
            yield from ground_sheets(
                pictures, sideline_camera(pictures, source.field), recipe.framing, classes, rng
            )
            return
        bodies = _bodies(recipe.renders, data) if source.guests else None
        for done, shown in enumerate(pictures, 1):
            if bodies and rng.random() < source.guests:
                from referee.training.guests import with_guests

                shown = with_guests(shown, bodies, rng)
            if source.relit and rng.random() < source.relit:
                shown = relit(shown, rng)
            yield from pyramid_sheets(shown, recipe, classes, source.background * source.complete, rng)
            progress(stage, done, len(pictures))

    return (sheet._replace(complete=source.complete, weight=source.weight) for sheet in sheets())


def rendered_sheets(
    renders: Renders, recipe: Recipe, data: Path, progress: Progress
) -> Iterator[MarkedSheet]:
    bodies, classes = _bodies(renders, data), Classes(recipe.tree.all_classes)
    from referee.training.renders import render_hall

    for number in range(renders.halls):
        hall = render_hall(
            bodies, renders.pictures_per_hall, renders.close, default_rng((recipe.seed, number))
        )
        pictures, rng = list(hall), default_rng((recipe.seed, number, 1))
        if recipe.framing.scan == "ground" and pictures[0].camera:
            yield from ground_sheets(pictures, pictures[0].camera, recipe.framing, classes, rng)
        else:
            for picture in pictures:
                yield from pyramid_sheets(picture, recipe, classes, RENDERED_BACKGROUND, rng)
        progress("Rendering halls", number + 1, renders.halls)


def _bodies(renders: Renders | None, data: Path) -> "Bodies":
    try:
        from referee.sim import Bodies
    except ModuleNotFoundError as error:
        raise RefereeError(
            f"rendering needs {error.name}: run pip install '.[train]' in the clone"
        ) from error
    return Bodies(data / renders.nao_mesh if renders and renders.nao_mesh else None)
