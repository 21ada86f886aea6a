"""Marked sheets from calibrated pictures: the very strips that the scanner reads."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.random import Generator

from referee.cascade.learning.marks import Mark, MarkedSheet
from referee.cascade.model import Framing
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.training.classes import Classes, traits_of
from referee.training.labels import Label, LabelledPicture
from referee.vision.body import LYING_MIDDLE, along_sight
from referee.vision.calibration import calibrate
from referee.vision.picture import Picture, field_pixels, measure_levels
from referee.vision.strips import Strip, ground_strips, sight_lines

SIZE_SPREAD = 0.09  # neither the true size nor the calibration is ever just what the scanner takes it to be
WRONG_SIZES, WRONG_SHARE = 0.8, 0.3  # on a field with mixed heights, robots also meet the other sizes' strips
LOOSE = np.array([1.0, 1.0, 0.0])  # the slack of a place that comes from a box


def ground_sheets(
    pictures: Sequence[LabelledPicture], camera: Camera, framing: Framing, classes: Classes, rng: Generator
) -> Iterator[MarkedSheet]:
    """The pictures share one camera."""
    heights = [own.height for each in pictures for own in each.labels if own.height and classes.concern(own)]
    usual = camera.field.ball_diameter if framing.round else float(np.mean(camera.field.robot_height))
    size, turf = heights[0] if heights else usual, field_pixels(camera)
    scans = [(ground_strips(camera, framing, size * np.exp(rng.normal(0, SIZE_SPREAD) * bool(heights))), 1.0)]
    if not framing.round:
        scans.append(
            (ground_strips(camera, framing, size * np.exp(rng.uniform(-1, 1) * WRONG_SIZES)), WRONG_SHARE)
        )
    for labelled in pictures if len(turf) else ():
        frame, labels = labelled.read(), list(filter(classes.concern, labelled.labels))
        picture = Picture(frame, measure_levels(frame, turf))
        places = np.array([_as_upright(label, camera, size) for label in labels]).reshape(-1, 2)
        angles, spans = sight_lines(camera, framing, places, size)
        truths = [(classes.of(label), _with_jersey(label), label.place is not None) for label in labels]
        for strips, share in scans:
            for strip in strips if rng.random() < share else ():
                marks = list(_marks(strip, framing, angles, spans, truths))
                yield MarkedSheet(strip.sheet(picture), strip.usable, marks, True)


def sideline_camera(pictures: Sequence[LabelledPicture], field: str) -> Camera:
    """A fixed camera is calibrated from its own pictures."""
    spread = [picture.read().bgr() for picture in pictures[:: len(pictures) // 30 + 1]]
    return calibrate(np.median(spread, axis=0).astype(np.uint8), Field.load(field))


def _with_jersey(label: Label) -> dict[str, str]:
    """Only a model for the sideline is asked about teams."""
    return traits_of(label) | ({"jersey": label.jersey} if label.jersey else {})


def _as_upright(label: Label, camera: Camera, size: float) -> Array:
    """Where an upright object would stand whose middle is seen where this one's is."""
    if label.place is None:
        left, top, width, height = label.box
        return camera.to_field((left + width / 2 - 0.5, top + height / 2 - 0.5), size / 2)
    return along_sight(camera, label.place, size * (LYING_MIDDLE if label.view == "lying" else 0.5), size / 2)


def _marks(
    strip: Strip,
    framing: Framing,
    angles: Array,
    spans: Array,
    truths: list[tuple[Array, dict[str, str], bool]],
) -> Iterator[Mark]:
    centres, heights = (angles - strip.origin) / strip.step, spans / strip.step[0]
    for index in np.flatnonzero(((centres > 0) & (centres < strip.usable.shape)).all(axis=1)):
        (classes, traits, exact), centre = truths[index], centres[index]
        half = heights[index] / 2 * np.array([1, 1 if framing.round else 0.55]) if exact else np.nan
        misfit = float(np.log(heights[index] / framing.height))
        yield Mark(
            centre, misfit, classes, np.append(centre - half, centre + half), traits, LOOSE * (not exact)
        )
