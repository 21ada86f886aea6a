"""Training sheets from uncalibrated pictures, shrunk until their objects look as from the sideline."""

from collections.abc import Iterator

import cv2
import numpy as np

from referee.cascade.bootstrap import Sheet
from referee.cascade.channels import CELL, Levels, integral_channels
from referee.geometry.records import Array, Box
from referee.training.labels import Label, LabelledPicture
from referee.training.recipe import Recipe
from referee.video.frame import Frame
from referee.vision.picture import measure_levels

UPRIGHT_SHAPES = (0.35, 0.85)  # width over height of a whole standing robot's box
BALL_SHAPES = (0.8, 1.25)
PLAIN_TURF = Levels(y=100, u=112, v=112, white=220)  # for pictures that show none


def close_up_sheets(
    picture: LabelledPicture, complete: bool, recipe: Recipe, rng: np.random.Generator
) -> Iterator[Sheet]:
    """A sheet at the scale of each whole object, and one of everything else."""
    image = picture.read()
    levels = _levels(Frame.from_bgr(image))
    own_kind = [label for label in picture.labels if label.is_ball == (recipe.target == "ball")]
    whole = [label.box for label in own_kind if _is_whole(label, image.shape)]
    for box in whole:
        scale = recipe.framing.pixels / box.height * rng.uniform(0.9, 1.1)
        sums = _shrunk_channels(image, scale, levels, recipe, rng)
        centre = np.rint(_cells(box, scale, recipe).mean(axis=0, keepdims=True)).astype(int)
        nothing = np.empty((0, 2), int)
        yield Sheet(sums, nothing, centre) if recipe.target == "fallen" else Sheet(sums, centre, nothing)
    if complete:
        # An object would fill between a tenth and a third of the picture's height.
        share = rng.uniform(0.1, 0.33) * (0.5 if recipe.target == "ball" else 1)
        scale = recipe.framing.pixels / (share * len(image))
        sums = _shrunk_channels(image, scale, levels, recipe, rng)
        margin = recipe.framing.margin
        free = np.zeros(sums.shape[:2], bool)
        free[margin:-margin, margin:-margin] = True
        for label in own_kind:
            (top, left), (bottom, right) = _cells(label.box, scale, recipe).astype(int)
            free[max(top, 0) : bottom + 2, max(left, 0) : right + 2] = False
        yield Sheet(sums, np.empty((0, 2), int), np.argwhere(free).astype(np.int16))


def _is_whole(label: Label, shape: tuple[int, ...]) -> bool:
    left, top, width, height = label.box
    if label.ignored or min(left, top, shape[1] - left - width, shape[0] - top - height) < 2:
        return False
    narrowest, widest = BALL_SHAPES if label.is_ball else UPRIGHT_SHAPES
    return narrowest <= width / height <= widest and height >= (8 if label.is_ball else 24)


def _cells(box: Box, scale: float, recipe: Recipe) -> Array:
    """A box's top left and bottom right, as (row, column) in the sheet."""
    corners = np.array([(box.top, box.left), (box.top + box.height, box.left + box.width)])
    return corners * scale / CELL + recipe.framing.margin


def _shrunk_channels(
    image: Array, scale: float, levels: Levels, recipe: Recipe, rng: np.random.Generator
) -> Array:
    cells = np.maximum(np.rint(np.array(image.shape[1::-1]) * scale / CELL), 2).astype(int)
    # By way of the few pixels, and the halved colour, that a sideline camera would have for it.
    filmed = CELL * np.maximum(np.rint(cells * rng.uniform(0.6, 1.6)), 2).astype(int)
    small = cv2.resize(image, tuple(filmed), interpolation=cv2.INTER_AREA)
    frame = Frame.from_bgr(cv2.GaussianBlur(small, (0, 0), rng.uniform(0.2, 0.7)))
    y, u, v = (
        np.pad(cv2.resize(plane, tuple(cells * step)), recipe.framing.margin * step, mode="edge")
        for plane, step in ((frame.y, CELL), (frame.u, 1), (frame.v, 1))
    )
    return integral_channels(y, u, v, levels)


def _levels(frame: Frame) -> Levels:
    green = np.argwhere((frame.v < 124) & (frame.u < 136))
    if len(green) < 0.05 * frame.v.size:
        return PLAIN_TURF
    turf = measure_levels(frame, green[:, ::-1] * 2)
    return turf._replace(white=max(turf.white, float(np.quantile(frame.y, 0.99))))
