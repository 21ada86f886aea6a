"""Training pictures from the renderer, crowded with what a detector gets wrong."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from numpy.random import Generator

from referee import sim
from referee.cascade.bootstrap import Sheet
from referee.geometry.camera import Camera
from referee.geometry.field import Field, subdivided
from referee.geometry.records import Array
from referee.training.ground import Thing, ground_sheets
from referee.training.recipe import Recipe, Renders
from referee.video.frame import Frame
from referee.vision.body import LYING_MIDDLE, along_sight
from referee.vision.strips import ground_strips

# Each robot's height, its fields, and its share of the halls.
LEAGUES: dict[sim.Model, tuple[float, tuple[str, ...], float]] = {
    "nao": (0.57, ("spl-2019", "spl-2020"), 0.6),
    "k1": (0.93, ("hsl-s", "hsl-s", "kidsize", "hsl-m"), 0.25),
    "t1": (1.17, ("hsl-s", "hsl-m", "adultsize"), 0.15),
}
SIZES = ((960, 540), (1280, 720), (1280, 720), (1280, 720), (1920, 1080))
ROBOTS, FALLEN_SHARE, BALLS, PEOPLE = 20, 0.45, 18, 3  # in each picture
CLEAR = 0.7  # the share of a thing that must be visible for it to be a positive
SMALLEST_BALL = 4.5  # pixels


class RenderedHall(NamedTuple):
    camera: Camera
    robot_height: float
    pictures: list[tuple[Frame, list[Thing]]]


def rendered_sheets(
    recipe: Recipe, renders: Renders, data: Path, progress: Callable[[str], None]
) -> Iterator[Sheet]:
    bodies = sim.Bodies(renders.nao_mesh and data / renders.nao_mesh)
    for number in range(renders.halls):
        if number % 10 == 0:
            progress(f"rendering hall {number + 1} of {renders.halls}")
        rng = np.random.default_rng((recipe.seed, number))
        yield from hall_sheets(render_hall(bodies, renders.pictures_per_hall, rng), recipe, rng)


def hall_sheets(hall: RenderedHall, recipe: Recipe, rng: Generator) -> Iterator[Sheet]:
    size = hall.camera.field.ball_diameter if recipe.target == "ball" else hall.robot_height
    # Neither the true size nor the calibration is ever exactly what the scanner takes it to be.
    size *= rng.uniform(0.88, 1.14)
    strips = ground_strips(hall.camera, recipe.framing, size)
    for frame, things in hall.pictures if strips else ():
        yield from ground_sheets(frame, strips, things, recipe.target)


def render_hall(bodies: sim.Bodies, pictures: int, rng: Generator) -> RenderedHall:
    models = [model for model in LEAGUES if model in bodies.robots]
    shares = np.array([LEAGUES[model][2] for model in models])
    model = models[rng.choice(len(models), p=shares / shares.sum())]
    height, fields, _ = LEAGUES[model]
    camera = sim.random_camera(Field.load(rng.choice(fields)), rng, SIZES[rng.integers(len(SIZES))])
    hall = sim.Hall(camera, bodies, rng, clutter=rng.uniform(0.4, 1))
    return RenderedHall(camera, height, [_picture(hall, camera, model, rng) for _ in range(pictures)])


def _picture(hall: sim.Hall, camera: Camera, model: sim.Model, rng: Generator) -> tuple[Frame, list[Thing]]:
    field, height = camera.field, LEAGUES[model][0]
    actors: list[sim.Actor] = []
    things: list[Thing] = []
    stands: list[Array] = []
    for _ in range(ROBOTS):
        place, fallen = _crowded_place(field, stands, height, rng), rng.random() < FALLEN_SHARE
        if _is_free(place, stands, (0.7 if fallen else 0.45) * height):
            look, pose = sim.random_look(model, rng), sim.random_pose(rng, fallen)
            actors.append(sim.RobotActor(tuple(place), rng.uniform(0, 2 * np.pi), look, pose))
            seen_at = along_sight(camera, place, LYING_MIDDLE * height, height / 2) if fallen else place
            things.append(Thing("fallen" if fallen else "robot", seen_at, True))
            stands.append(place)
    balls: list[Array] = []
    for _ in range(BALLS):
        place, diameter = _ball_place(field, stands, height, rng), field.ball_diameter
        if _is_free(place, stands, 0.15 * height + diameter / 2) and _is_free(place, balls, 6 * diameter):
            smear = rng.normal(0, 0.35 * diameter, 2) * (rng.random() < 0.35)
            look, turn = sim.random_ball_look(rng), tuple(rng.normal(0, 2, 3))
            actors.append(sim.BallActor(tuple(place), diameter, look, turn=turn, smear=tuple(smear)))
            things.append(Thing("ball", place, True))
            balls.append(place)
    people = [
        sim.random_person(tuple(rng.uniform(-1, 1, 2) * field.carpet), rng)
        for _ in range(rng.integers(PEOPLE + 1))
    ]
    picture = hall.draw([*actors, *people], light=rng.uniform(0.85, 1.15))
    things = [
        thing._replace(
            clear=seen.visible >= CLEAR and not seen.cut_off and max(seen.box[2:]) >= SMALLEST_BALL
        )
        for thing, seen in zip(things, picture.sightings, strict=False)
    ]
    return Frame.from_bgr(sim.random_optics(rng).apply(_with_glare(picture.image, rng), rng)), things


def _is_free(place: Array, others: list[Array], distance: float) -> bool:
    return all(np.linalg.norm(place - other) > distance for other in others)


def _crowded_place(field: Field, others: list[Array], height: float, rng: Generator) -> Array:
    """Often in front of a goal or beside another robot, sometimes at the carpet's edge."""
    choice, carpet = rng.random(), np.array(field.carpet)
    if choice < 0.25:
        x = rng.choice((-1, 1)) * (field.half_length + rng.uniform(-1.2, 0.4) * height)
        return np.array([x, rng.uniform(-1.3, 1.3) * field.post[1]])
    if choice < 0.45 and others:
        return np.clip(others[rng.integers(len(others))] + rng.normal(0, 0.9 * height, 2), -carpet, carpet)
    return rng.uniform(-1, 1, 2) * (carpet - 0.15)


def _ball_place(field: Field, robots: list[Array], height: float, rng: Generator) -> Array:
    """Often at a robot's feet, on a line or in a goal."""
    choice = rng.random()
    if choice < 0.3 and robots:
        angle = rng.uniform(0, 2 * np.pi)
        return robots[rng.integers(len(robots))] + rng.uniform(0.24, 0.55) * height * np.array(
            [np.cos(angle), np.sin(angle)]
        )
    if choice < 0.55:
        lines = np.vstack([subdivided(line, 0.15) for line in field.lines])
        return lines[rng.integers(len(lines))] + rng.normal(0, 0.7 * field.ball_diameter, 2)
    if choice < 0.7:
        x = rng.choice((-1, 1)) * (field.half_length + rng.uniform(-0.5, 0.9) * field.goal.depth)
        return np.array([x, rng.uniform(-0.9, 0.9) * field.post[1]])
    return rng.uniform(-1, 1, 2) * (np.array(field.carpet) - 0.1)


def _with_glare(image: Array, rng: Generator) -> Array:
    """Windows and lamps near the picture's edge veil parts of it."""
    if rng.random() < 0.5:
        return image
    veil = cv2.resize(
        rng.uniform(0, 1, (3, 5)).astype(np.float32) ** 2, image.shape[1::-1], interpolation=cv2.INTER_LINEAR
    )
    veil *= rng.uniform(0.1, 0.45)
    glow = np.empty_like(image)
    glow[:] = rng.uniform(225, 255, 3)
    return cv2.blendLinear(image, glow, 1 - veil, veil)
