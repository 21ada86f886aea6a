"""Training pictures from the renderer, crowded with what a detector gets wrong."""

from collections.abc import Callable, Iterator
from functools import partial

import cv2
import numpy as np
from numpy.random import Generator

from referee import sim
from referee.geometry.camera import Camera
from referee.geometry.field import Field, subdivided
from referee.geometry.records import Array
from referee.sim.player import BUILDS
from referee.training.labels import Label, LabelledPicture, View
from referee.video.frame import Frame

# Each robot's fields, and its share of the halls.
LEAGUES: dict[sim.Model, tuple[tuple[str, ...], float]] = {
    "nao": (("spl-2019", "spl-2020"), 0.6),
    "k1": (("hsl-s", "hsl-s", "kidsize", "hsl-m"), 0.25),
    "t1": (("hsl-s", "hsl-m", "adultsize"), 0.15),
}
SIZES = ((960, 540), (1280, 720), (1280, 720), (1280, 720), (1920, 1080))
# The robots, the share of them that is down, the balls and the most people in one picture.
SIDELINE_CAST, CLOSE_CAST = (20, 0.4, 18, 5), (6, 0.12, 5, 3)
CLEAR = 0.5  # the share of a thing that must be visible for it to be a positive
SMALLEST = 4.5  # pixels


def render_hall(bodies: sim.Bodies, pictures: int, close: bool, rng: Generator) -> Iterator[LabelledPicture]:
    """From the sideline, or if `close` from among the robots."""
    models = [model for model in LEAGUES if model in bodies.robots]
    shares = np.array([LEAGUES[model][1] for model in models])
    model = models[rng.choice(len(models), p=shares / shares.sum())]
    field = Field.load(rng.choice(LEAGUES[model][0]))
    if close:
        camera = sim.onboard_camera(field, BUILDS[model].height, rng)
    else:
        camera = sim.random_camera(field, rng, SIZES[rng.integers(len(SIZES))])
    hall = sim.Hall(camera, bodies, rng, clutter=rng.uniform(0.4, 1))
    for _ in range(pictures):
        actors = _actors(camera, model, close, rng)
        picture = hall.draw(actors, light=rng.uniform(0.85, 1.15))
        labels = [
            label_of(actor, seen, camera)
            for actor, seen in zip(actors, picture.sightings, strict=True)
            if seen.visible and not isinstance(actor, sim.PersonActor)
        ]
        image = sim.random_optics(rng).apply(_with_glare(picture.image, rng), rng)
        yield LabelledPicture("render", partial(Frame.from_bgr, image), labels, camera)


def label_of(actor: sim.Actor, seen: sim.Sighting, camera: Camera) -> Label:
    place, ignored = np.array(actor.position), seen.visible < CLEAR or max(seen.box[2:]) < SMALLEST
    if isinstance(actor, sim.BallActor):
        return Label("ball", seen.box, ignored, place=place, height=actor.diameter)
    x, y = camera.position[:2] - place
    facing = np.cos(actor.heading - np.arctan2(y, x))
    view: View = "front" if facing > 0.6 else "back" if facing < -0.6 else "side"
    model, view = actor.look.model, "lying" if actor.pose.is_down else view
    category = "nao" if model == "nao" else "humanoid"
    return Label(category, seen.box, ignored, view, actor.look.jersey, place, BUILDS[model].height)


def _actors(camera: Camera, model: sim.Model, close: bool, rng: Generator) -> list[sim.Actor]:
    field, height = camera.field, BUILDS[model].height
    robots, fallen_share, balls, people = CLOSE_CAST if close else SIDELINE_CAST

    def anywhere(nearest: float = height) -> Array:
        if not close:
            return rng.uniform(-1, 1, 2) * np.subtract(field.carpet, 0.12)
        bearing, distance = camera.pan + rng.uniform(-0.55, 0.55), nearest * 12 ** rng.random()
        return camera.position[:2] + distance * np.array([np.sin(bearing), np.cos(bearing)])

    def is_free(place: Array, others: list[Array], distance: float) -> bool:
        on_carpet = (np.abs(place) < field.carpet).all()
        return bool(on_carpet) and all(np.linalg.norm(place - other) > distance for other in others)

    actors: list[sim.Actor] = []
    stands = [np.array(camera.position[:2])]
    for _ in range(robots):
        place, fallen = _crowded_place(field, stands[1:], height, anywhere, rng), rng.random() < fallen_share
        if is_free(place, stands, (0.7 if fallen else 0.45) * height):
            look, pose = sim.random_look(model, rng), sim.random_pose(rng, fallen)
            actors.append(sim.RobotActor(tuple(place), rng.uniform(0, 2 * np.pi), look, pose))
            stands.append(place)
    rests: list[Array] = []
    for _ in range(balls):
        diameter = field.ball_diameter
        place = anywhere(0.5 * height) if close else _ball_place(field, stands, height, anywhere, rng)
        if is_free(place, stands, 0.15 * height + diameter / 2) and is_free(place, rests, 6 * diameter):
            smear = rng.normal(0, (0.15 if close else 0.45) * diameter, 2) * (rng.random() < 0.35)
            print_, turn = sim.random_ball_look(rng), tuple(rng.normal(0, 2, 3))
            actors.append(sim.BallActor(tuple(place), diameter, print_, turn=turn, smear=tuple(smear)))
            rests.append(place)
    return actors + [sim.random_person(tuple(anywhere(1.5)), rng) for _ in range(rng.integers(people + 1))]


def _crowded_place(
    field: Field, others: list[Array], height: float, anywhere: Callable[[], Array], rng: Generator
) -> Array:
    """Often in front of a goal or beside another robot."""
    choice = rng.random()
    if choice < 0.25:
        x = rng.choice((-1, 1)) * (field.half_length + rng.uniform(-1.0, 0.7) * height)
        return np.array([x, rng.uniform(-1.3, 1.3) * field.post[1]])
    if choice < 0.5 and others:
        return others[rng.integers(len(others))] + rng.normal(0, 0.9 * height, 2)
    return anywhere()


def _ball_place(
    field: Field, robots: list[Array], height: float, anywhere: Callable[[], Array], rng: Generator
) -> Array:
    """Often at a robot's feet, on a line or in a goal."""
    choice = rng.random()
    if choice < 0.35:
        angle, gap = rng.uniform(0, 2 * np.pi), rng.uniform(0.24, 0.55) * height
        return robots[rng.integers(len(robots))] + gap * np.array([np.cos(angle), np.sin(angle)])
    if choice < 0.55:
        lines = np.vstack([subdivided(line, 0.15) for line in field.lines])
        return lines[rng.integers(len(lines))] + rng.normal(0, 0.7 * field.ball_diameter, 2)
    if choice < 0.8:
        x = rng.choice((-1, 1)) * (field.half_length + rng.uniform(-0.5, 0.9) * field.goal.depth)
        return np.array([x, rng.uniform(-1.2, 1.2) * field.post[1]])
    return anywhere()


def _with_glare(image: Array, rng: Generator) -> Array:
    """Blue LEDs bleed, an exposure set for dark turf burns out the whites, and windows veil the picture."""
    blue, _, red = cv2.split(image)
    lit = np.uint8(255) * ((blue >= 254) & (cv2.subtract(blue, red) >= 40))
    halo = cv2.GaussianBlur(lit, (0, 0), rng.uniform(0.8, 2.5))
    image = cv2.add(
        image, cv2.merge([cv2.convertScaleAbs(halo, alpha=gain) for gain in (rng.uniform(0, 2), 0.2, 0)])
    )
    if rng.random() < 0.45:
        pivot = rng.uniform(40, 110)
        image = cv2.addWeighted(
            image, gain := rng.uniform(1.1, 1.7), image, 0, pivot * (1 - gain) * rng.random()
        )
    if rng.random() < 0.45:
        return image
    veil: Array = cv2.resize(rng.uniform(0, 1, (3, 5)).astype(np.float32) ** 2, image.shape[1::-1])
    veil *= rng.uniform(0.1, 0.5)
    glow = np.empty_like(image)
    glow[:] = rng.uniform(225, 255, 3) * (1 - rng.uniform(-0.1, 0.3) * np.array([0, 0.7, 1])).clip(max=1)
    return cv2.blendLinear(image, glow, 1 - veil, veil)
