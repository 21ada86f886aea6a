"""Training sheets from calibrated pictures: the very strips that the scanner reads."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from referee.cascade.bootstrap import Sheet
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.training.labels import LabelledPicture, labelled_pictures
from referee.training.recipe import PictureSet, Recipe, Target
from referee.video.frame import Frame
from referee.vision.calibration import calibrate
from referee.vision.picture import Picture, field_pixels, measure_levels
from referee.vision.scanner import apparent_offsets
from referee.vision.strips import Strip, ground_strips

# A window this far from an object, in object heights across and up, has missed it.
NEAR_MISS = {"robot": (0.22, 0.33), "fallen": (0.35, 0.35), "ball": (0.6, 0.6)}


class Thing(NamedTuple):
    kind: Target
    place: Array  # as the scanner would report it
    clear: bool  # if not, it is neither a positive nor a negative


def ground_sheets(
    frame: Frame, strips: Sequence[Strip], things: Sequence[Thing], target: Target
) -> Iterator[Sheet]:
    camera = strips[0].camera
    picture = Picture(frame, measure_levels(frame, field_pixels(camera)))
    wanted = [thing for thing in things if thing.kind == target]
    places = np.array([thing.place for thing in wanted]).reshape(-1, 2)
    clear = np.array([thing.clear for thing in wanted], bool)
    radii = np.linalg.norm(places - camera.position[:2], axis=1)
    for strip in strips:
        centres = np.rint(strip.cell_of(places)).astype(int)
        inside = ((centres >= strip.centres[0, 0]) & (centres <= strip.centres[-1, -1])).all(axis=1)
        free, ground = strip.centres[strip.usable], strip.places[strip.usable]
        near = places[(radii > strip.radii[0] / 1.6) & (radii < strip.radii[1] * 1.6)]
        offsets = apparent_offsets(camera, ground[:, None], near) / np.multiply(NEAR_MISS[target], strip.size)
        missed = ((offsets**2).sum(axis=-1) > 1).all(axis=1)
        yield Sheet(strip.channels(picture), centres[inside & clear], free[missed].astype(np.int16))


def sideline_sheets(source: PictureSet, recipe: Recipe) -> Iterator[Sheet]:
    """The boxed robots of a fixed camera, which is calibrated from the pictures themselves."""
    pictures, field = labelled_pictures(source), Field.load(str(source.field))
    spread = pictures[:: len(pictures) // 30 + 1]
    camera = calibrate(np.median([picture.read() for picture in spread], axis=0).astype(np.uint8), field)
    size = field.ball_diameter if recipe.target == "ball" else float(np.mean(field.robot_height))
    strips = ground_strips(camera, recipe.framing, size)
    for picture in pictures:
        things = list(_boxed_things(picture, camera, size))
        for sheet in ground_sheets(Frame.from_bgr(picture.read()), strips, things, recipe.target):
            yield sheet if source.complete else sheet._replace(negatives=sheet.negatives[:0])


def _boxed_things(picture: LabelledPicture, camera: Camera, size: float) -> Iterator[Thing]:
    for (left, top, width, height), is_ball, ignored in picture.labels:
        place = camera.to_field((left + width / 2, top + height / 2), size / 2)
        if np.isfinite(place).all():
            yield Thing("ball" if is_ball else "robot", place, not ignored)
            if ignored and not is_ball:
                yield Thing("fallen", place, False)
