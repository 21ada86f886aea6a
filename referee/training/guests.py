"""Rendered robots, people and balls in real pictures.

Each real set shows one kind of robot in one kind of hall, and a network would tell them apart by the hall.
"""

from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from referee import sim
from referee.geometry.camera import Camera, Lens
from referee.geometry.field import Field
from referee.geometry.records import Array, Box
from referee.sim.hall import random_lamps
from referee.sim.raster import rasterise
from referee.training.labels import LabelledPicture
from referee.training.renders import label_of
from referee.video.frame import BLACK, Frame
from referee.vision.grouping import areas, corners_of, shared_areas
from referee.vision.picture import Picture
from referee.vision.turf import far_edge, guess_levels

TRIES = 7
TURF = np.array([0.2, 0.5, 0.2])  # it tints the light from below
MOST_COVERED = 0.1  # of another object's box
SMALLEST_ROBOT, SMALLEST_BALL = 22, 12  # pixels
LEAST_CONTRAST = 0.15  # with what is behind it, as a share of white
LIFTED = 0.3  # the share of balls that are in the air


def with_guests(labelled: LabelledPicture, bodies: sim.Bodies, rng: Generator) -> LabelledPicture:
    frame = labelled.read()
    levels, image, labels = guess_levels(frame), frame.bgr().astype(np.float32), list(labelled.labels)
    edge, (width, height) = far_edge(Picture(frame, levels)), frame.size
    black, white = ((level - BLACK) * 255 / 219 for level in (levels.black, levels.white))
    taken = [label.box for label in labels]
    for _ in range(TRIES):
        actor, pixels = _guest(bodies, height, rng)
        camera, sprite = _cut_out(actor, pixels, bodies, rng)
        left, top, across, down = cv2.boundingRect((sprite[..., 3] > 0.3).view(np.uint8))
        x = rng.integers(width)
        # What stands by the far edge is seen against the hall, and that is the hard case.
        farthest = max(edge[x] + down / 8, 0.7 * down)
        foot = farthest + (height + down / 3 - farthest) * rng.random() ** 2
        if isinstance(actor, sim.BallActor) and rng.random() < LIFTED:
            foot *= rng.uniform(0.5, 1)
        shift = np.array([x - left - across // 2, round(foot) - top - down])
        corners = np.clip(np.add([(left, top), (left + across, top + down)], shift), 0, frame.size)
        box, others = Box(*corners[0].tolist(), *np.diff(corners, axis=0)[0].tolist()), corners_of(taken)
        covers = shared_areas(others, corners.ravel()) > MOST_COVERED * np.minimum(
            areas(others), across * down
        )
        if covers.any() or box.width * box.height < across * down / 2:
            continue
        layer = cv2.warpAffine(sprite, np.column_stack([np.eye(2), shift]), frame.size)
        light = (white - black) * np.exp(rng.normal(-0.05, 0.25) + rng.normal(0, 0.04, 3))
        change = layer[..., 2::-1] * light.astype(np.float32) + layer[..., 3:] * (black - image)
        if np.abs(change).sum() < LEAST_CONTRAST * (white - black) * 3 * layer[..., 3].sum():
            continue
        image += change
        taken.append(box)
        if not isinstance(actor, sim.PersonActor):
            labels.append(label_of(actor, sim.Sighting(box, 1, False), camera))
    optics = sim.Optics(blur=0.3, sharpening=0, noise=rng.uniform(0, 3), quality=int(rng.integers(60, 96)))
    shown = optics.apply(cv2.convertScaleAbs(np.maximum(image, 0)), rng)
    return labelled._replace(read=partial(Frame.from_bgr, shown), labels=labels)


def _guest(bodies: sim.Bodies, height: int, rng: Generator) -> tuple[sim.Actor, float]:
    """At the origin, with its size in pixels."""

    def between(smallest: float, largest: float) -> float:
        return float(smallest * (max(largest, smallest) / smallest) ** rng.random())

    kind = rng.random()
    if kind < 0.2:
        return sim.random_person((0, 0), rng), between(0.2 * height, 0.9 * height)
    if kind < 0.5:
        ball = sim.BallActor((0, 0), 0.22, sim.random_ball_look(rng), tuple(rng.normal(0, 2, 3)))
        return ball, between(SMALLEST_BALL, 0.2 * height)
    model = bodies.robots[0] if rng.random() < 0.5 else rng.choice(bodies.robots)
    look, pose = sim.random_look(model, rng), sim.random_pose(rng, rng.random() < 0.12)
    return sim.RobotActor((0, 0), rng.uniform(0, 2 * np.pi), look, pose), between(
        SMALLEST_ROBOT, 0.5 * height
    )


def _cut_out(actor: sim.Actor, pixels: float, bodies: sim.Bodies, rng: Generator) -> tuple[Camera, Array]:
    """RGB times the coverage, and the coverage, as a camera of about a robot's height would see it."""
    mesh = actor.mesh(bodies).placed((0, 0, 1))  # a camera may not stand at the height of a lying robot
    extent, middle = np.ptp(mesh.vertices, axis=0).max(), 1 + np.ptp(mesh.vertices[:, 2]) / 2
    distance, tilt, side = extent * rng.uniform(2.5, 8), rng.uniform(0, 0.3), 2 * round(0.8 * pixels + 20)
    camera = Camera(
        size=(side, side),
        lens=Lens(focal=2 * pixels * distance / (side * extent), bend=1),
        position=(0, -distance * np.cos(tilt), middle + distance * np.sin(tilt)),
        pan=0,
        tilt=tilt,
        roll=rng.normal(0, 0.04),
        field=Field.load("spl-2020"),
    )
    sprite = rasterise(camera, mesh, actor.finish, random_lamps(TURF, rng), samples=2)
    layer = np.zeros((side, side, 4), np.float32)
    layer.reshape(-1, 4)[sprite.pixels] = sprite.colours
    # A walking robot's camera shakes, so the blur differs between the axes.
    across, down = 0.5 + rng.exponential(0.005 * pixels, 2)
    return camera, cv2.GaussianBlur(layer, (0, 0), across, sigmaY=down)
