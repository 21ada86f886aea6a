"""Cameras as teams put them up beside a field."""

import numpy as np
from numpy.random import Generator

from referee.geometry.camera import Camera, Lens
from referee.geometry.field import Field


def overview_camera(field: Field, size: tuple[int, int] = (1280, 720)) -> Camera:
    """A fisheye on a pole behind the near touchline that sees every line and both goals."""
    position = (0.02 * field.half_length, -1.6 * field.half_width, 0.72 * field.half_length)
    lens = Lens(focal=0.98)
    return Camera(size=size, lens=lens, position=position, pan=-0.015, tilt=0.69, roll=0.005, field=field)


def random_camera(field: Field, rng: Generator, size: tuple[int, int] = (1280, 720)) -> Camera:
    """On a pole, in the stands or on a tripod. Narrow lenses leave part of the field out."""
    mount = rng.random()
    if mount < 0.75:
        height, setback = rng.uniform(1.6, 3.5), 0.4 + 1.4 * rng.random() ** 2
    elif mount < 0.88:
        height, setback = rng.uniform(3.5, 6), rng.uniform(1.5, 5)
    else:
        height, setback = rng.uniform(1.2, 1.6), rng.uniform(0.5, 2)
    along = rng.normal(0, 0.1) if rng.random() < 0.75 else rng.uniform(-1, 1)
    x, y = along * field.half_length, -field.half_width - setback
    lens = _random_lens(rng)
    # The far touchline goes into the picture's upper half.
    far_line = np.arctan2(height, field.half_width - y)
    half_view = np.arctan(size[1] / size[0] / (lens.focal * lens.aspect))
    return Camera(
        size=size,
        lens=lens,
        position=(x, y, height),
        pan=np.arctan2(-0.8 * x, -y) + rng.normal(0, 0.06 if lens.bend < 0.5 else 0.25),
        tilt=far_line + half_view * rng.uniform(0.35, 0.8),
        roll=rng.normal(0, 0.02),
        field=field,
    )


def onboard_camera(field: Field, robot_height: float, rng: Generator) -> Camera:
    """In a robot's head, or held at about its height. It looks ahead, or now and then down at its feet."""
    x, y = rng.uniform(-1, 1, 2) * (field.half_length - 0.3, field.half_width + 0.3)
    return Camera(
        size=(640, 480),
        lens=Lens(focal=rng.uniform(1.4, 1.9), bend=1),
        position=(
            x,
            y,
            robot_height * (rng.uniform(0.75, 0.95) if rng.random() < 0.8 else rng.uniform(1, 2)),
        ),
        pan=np.arctan2(-x, -y) + rng.uniform(-1, 1),
        tilt=rng.uniform(-0.05, 0.45) if rng.random() < 0.85 else rng.uniform(0.45, 0.9),
        roll=rng.normal(0, 0.04),
        field=field,
    )


def _random_lens(rng: Generator) -> Lens:
    kind, (u, v) = rng.random(), rng.normal(0, 0.012, 2)
    if kind < 0.5:
        return Lens(focal=rng.uniform(0.75, 1.05), bend=rng.uniform(-0.2, 0.25), centre=(u, v))
    if kind < 0.75:  # SuperView
        focal, stretch = rng.uniform(0.68, 0.8), rng.uniform(0.25, 0.55)
        return Lens(focal=focal, aspect=rng.uniform(0.92, 1.05), centre=(u, v), stretch=stretch)
    return Lens(focal=rng.uniform(0.75, 1.5), bend=1, centre=(u, v))
