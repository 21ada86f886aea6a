"""Marked sheets from uncalibrated pictures: levels of their pyramids."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from referee.cascade.learning.marks import WRONG_SIZE, Mark, MarkedSheet
from referee.cascade.learning.settings import Plan
from referee.geometry.records import Array
from referee.training.classes import PARTS, ROBOTS, Classes, traits_of
from referee.training.labels import Label, LabelledPicture
from referee.video.frame import Frame
from referee.vision.grouping import areas, shared_areas
from referee.vision.pyramid import STEP, Level, pyramid
from referee.vision.turf import uncalibrated

ROBOT_SHAPE, WIDE = 0.52, 0.95  # width over height of a standing robot, and of one that may be lying
TOUCHING = 3  # pixels from the picture's edge at which a box is taken to be cut by it
SHOWN = {
    "whole": 0.6,
    "legs": 0.4,
    "upper": 0.6,
}  # the share of a part in the picture that makes it a positive
USUAL_LEVEL = 6000  # cells; a larger level is kept whole less often, and else only round its objects


class _Part(NamedTuple):
    """In the pixels of the source."""

    centre: Array
    size: float
    classes: Array
    edges: Array
    traits: dict[str, str]
    slack: Array


def pyramid_sheets(
    labelled: LabelledPicture, plan: Plan, classes: Classes, background: float, rng: Generator
) -> Iterator[MarkedSheet]:
    frame, framing = labelled.read(), plan.framing
    picture = uncalibrated(frame, framing)
    labels = filter(classes.concern, labelled.labels)
    parts = [part for label in labels for part in _parts(label, frame.size, plan, classes)]
    for level in pyramid(frame.size, framing, plan.cell, STEP ** -rng.random()):
        marks = [_mark(part, level, framing.height) for part in parts]
        fitting = [mark.centre for mark in marks if mark.classes.any() and abs(mark.misfit) < WRONG_SIZE / 2]
        whole = rng.random() < background * np.sqrt(USUAL_LEVEL * (2 / plan.cell) ** 2 / level.usable.size)
        if whole or fitting:
            marked = MarkedSheet(level.sheet(picture), level.usable, marks, True)
            yield marked if whole else marked.around(np.array(fitting), framing)


def relit(labelled: LabelledPicture, rng: Generator) -> LabelledPicture:
    """Under uneven, coloured light, and with another tone curve."""
    image = labelled.read().bgr()
    curves = np.linspace(0, 1, 256)[:, None] ** np.exp(rng.normal(0.1, 0.3)) * np.exp(rng.normal(0, 0.12, 3))
    shade = cv2.resize(np.exp(rng.normal(-0.15, 0.35, (3, 4))).astype(np.float32), image.shape[1::-1])
    lit = cv2.LUT(image, (255 * curves[:, None]).astype(np.float32)) * shade[..., None]
    return labelled._replace(read=partial(Frame.from_bgr, cv2.convertScaleAbs(lit)))


def _parts(label: Label, size: tuple[int, int], plan: Plan, classes: Classes) -> Iterator[_Part]:
    left, top, width, height = label.box
    seen, picture = np.array([top, left, top + height, left + width]), np.array([0, 0, size[1], size[0]])
    if min(width, height) <= 0:
        return
    cut = (seen - picture) * (1, 1, -1, -1) < TOUCHING
    is_robot, (rows, columns) = label.category in ROBOTS, plan.framing.window
    wide = is_robot and (
        label.view == "lying" or (not label.view and width > WIDE * height and not cut[::2].any())
    )
    edges = (
        seen if wide else _uncut(seen, cut, ROBOT_SHAPE if is_robot else 1 if plan.framing.round else None)
    )
    height, width = edges[2:] - edges[:2]
    for name in classes.parts:
        start, stop = edges[0] + np.multiply(PARTS[name], height)
        own = np.array([start, edges[1], stop, edges[3]])
        whole = name == "whole"
        positive = shared_areas(own, picture) >= SHOWN[name] * areas(own) and (whole or not wide)
        members = classes.of(label, name, wide) & positive
        extent = max(stop - start, whole * width * min(rows / columns, 1))
        # Of what is not a positive, such as a crowd or a robot's one arm, neither middle nor size is known.
        vague = not members.any() and (whole or wide)
        slack = np.array([*(vague * (own[2:] - own[:2]) / 4), 0.3 * vague + 0.15 * cut[::2].any()])
        yield _Part((own[:2] + own[2:]) / 2, extent, members, edges, traits_of(label, wide), slack)


def _uncut(seen: Array, cut: Array, shape: float | None) -> Array:
    """The box grown beyond the picture's edges to the usual shape, if there is one."""
    if shape is None:
        return seen
    height, width = seen[2:] - seen[:2]
    missing = np.maximum([width / shape - height, height * shape - width], 0)
    shares = cut / np.maximum(np.tile(cut[:2].astype(int) + cut[2:], 2), 1)
    return seen + shares * np.tile(missing, 2) * (-1, -1, 1, 1)


def _mark(part: _Part, level: Level, height: float) -> Mark:
    scale, border = level.scale, level.border
    misfit = float(np.log(part.size * scale[0] / height))
    edges = part.edges * np.tile(scale, 2) + np.tile(border, 2)
    return Mark(
        part.centre * scale + border, misfit, part.classes, edges, part.traits, part.slack * (*scale, 1)
    )
