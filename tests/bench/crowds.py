"""Simulated footage of real movement: the RoboCup 2019 tracks, put on the ground and rendered."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.optimize import least_squares

from referee import sim
from referee.geometry.camera import Camera, Lens
from referee.geometry.field import Field
from referee.geometry.records import COLOURS
from referee.sim.poses import blend
from referee.video.writer import write_video
from referee.vision.body import outlines
from referee.vision.grouping import shared_areas
from tests.bench.data import DATA

GAMES = sorted((DATA / "tracks").glob("rc2019-*.csv"))
FIELD, HEIGHT, RATE, SECONDS = Field.load("spl-2019"), 0.57, 30, 45
CARRIED = (RATE, 0.4)  # after a longer gap in frames, or a longer jump in metres, a robot is a new one
WALKING = 0.08  # m/s
BODY = 0.25  # metres: a NAO is 0.28 wide and 0.31 deep
STRETCHES = ("development", "test")  # the tracker's constants were chosen on the first


def filmed(game, stretch, folder, bodies):
    """The clip, its camera, and for every fifth frame each robot's id and box."""
    clip, number = folder / f"{game.stem}-{stretch}.mp4", STRETCHES.index(stretch)
    truth, rng = clip.with_suffix(".truth.json"), np.random.default_rng((2000 + number, GAMES.index(game)))
    if not truth.exists():
        rows = _robot_rows(game)
        camera = _pole_camera(rows[::50])
        walks = list(_walks(_crowded(rows, number), camera, rng))
        hall, optics = sim.Hall(camera.resized((1280, 720)), bodies, rng, 0.7), sim.random_optics(rng)
        casts = [
            _apart({id: walk[n] for id, walk in enumerate(walks) if n in walk}) for n in range(SECONDS * RATE)
        ]
        frames = sim.film(
            hall,
            lambda time: list(casts[round(time * RATE)].values()),
            SECONDS,
            RATE,
            replace(optics, noise=2),
        )
        write_video(clip, frames, RATE, "SIMULATED", crf="23", preset="superfast")
        hall.camera.save(clip.with_suffix(".camera.json"))
        seen = {
            index: [(id, _box(actor.mesh(bodies), hall.camera)) for id, actor in casts[index].items()]
            for index in range(0, len(casts), 5)
        }
        truth.write_text(json.dumps(seen))
    return (
        clip,
        Camera.load(clip.with_suffix(".camera.json")),
        {int(k): v for k, v in json.loads(truth.read_text()).items()},
    )


def _box(mesh, camera):
    pixels = np.clip(camera.to_pixels(mesh.vertices[::5]) + 0.5, 0, camera.size)
    return [*pixels.min(axis=0), *np.ptp(pixels, axis=0)]


def _apart(cast):
    """Boxes give places only roughly, and would have robots walk through each other."""
    places = np.array([actor.position for actor in cast.values()])
    for _ in range(3):
        offsets = places[:, None] - places
        distances = np.linalg.norm(offsets, axis=-1, keepdims=True) + 1e-9
        places = places + (offsets / distances * np.maximum(BODY - distances, 0) / 2).sum(axis=1)
    return {
        id: replace(cast[id], position=tuple(place)) for id, place in zip(cast, places.tolist(), strict=True)
    }


def _robot_rows(game):
    """Frame, four edges, colour and number."""
    table = np.loadtxt(game, delimiter=",", skiprows=1, converters={0: lambda name: float(name[:-4])})
    table[:, 0] = np.unique(table[:, 0], return_inverse=True)[1]
    return np.delete(table[table[:, 1] == 0], 1, axis=1)


def _crowded(rows, rank):
    """The most crowded stretch, or the most crowded of those that do not overlap it."""
    frames = np.split(rows[:, 1:5], np.flatnonzero(np.diff(rows[:, 0])) + 1)
    touching = [np.count_nonzero(shared_areas(boxes[:, None], boxes)) - len(boxes) for boxes in frames]
    crowding = np.convolve(touching, np.ones(SECONDS * RATE), "valid")
    if rank:
        crowding[np.abs(np.arange(len(crowding)) - crowding.argmax()) < SECONDS * RATE] = -1
    start = crowding.argmax()
    return rows[(rows[:, 0] >= start) & (rows[:, 0] < start + SECONDS * RATE)] - np.eye(7)[0] * start


def _places(rows, camera):
    return np.nan_to_num(camera.to_field((rows[:, 1:3] + rows[:, 3:5]) / 2, HEIGHT / 2), nan=9)


def _pole_camera(rows):
    """One for which the boxes are as high as NAOs, and the keepers stand in the goals."""

    def camera(guess):
        x, y, z, pan, tilt, focal = guess
        return Camera(
            size=(1920, 1080), lens=Lens(focal=focal), position=(x, y, z), pan=pan, tilt=tilt, field=FIELD
        )

    def misfits(guess):
        places = _places(rows, camera(guess))
        shapes = outlines(camera(guess), places, np.full(len(rows), HEIGHT), np.zeros(len(rows)))
        sizes = np.log([shape.box.height + 1 for shape in shapes] / (rows[:, 4] - rows[:, 2]))
        keepers = places[rows[:, 6] == 1]
        return np.concatenate([sizes, np.abs(keepers[:, 0]) - 4.2, keepers[:, 1]])

    bounds = ((-1, -5, 1.8, -0.2, 0.3, 0.8), (1, -3.6, 3.5, 0.2, 1, 1.3))
    return camera(
        least_squares(misfits, (0, -3.9, 2.5, 0, 0.7, 1), bounds=bounds, loss="cauchy", f_scale=0.2).x
    )


def _walks(rows, camera, rng):
    """For each robot, its actor by frame."""
    shades = {colour: sim.random_shade(COLOURS[int(colour)], rng) for colour in np.unique(rows[:, 5])}
    for colour, number in np.unique(rows[:, 5:], axis=0):
        own = rows[(rows[:, 5] == colour) & (rows[:, 6] == number)]
        look = sim.random_look("nao", rng, COLOURS[int(colour)], int(number), shades[colour])
        places = np.clip(_places(own, camera), *np.outer((-1, 1), np.subtract(FIELD.carpet, 0.2)))
        breaks = (np.diff(own[:, 0]) > CARRIED[0]) | (np.hypot(*np.diff(places, axis=0).T) > CARRIED[1])
        for start, stop in pairwise([0, *np.flatnonzero(breaks) + 1, len(own)]):
            if stop - start > RATE:
                yield _walk(own[start:stop, 0].astype(int), places[start:stop], look, rng)


def _walk(labelled, places, look, rng):
    frames = np.arange(labelled[0], labelled[-1] + 1)
    path = gaussian_filter1d([np.interp(frames, labelled, axis) for axis in places.T], 4, mode="nearest")
    velocity = RATE * gaussian_filter1d(path, 15, order=1, mode="nearest")
    heading, phase, actors = rng.uniform(-np.pi, np.pi), rng.random(), {}
    for frame, place, (x, y) in zip(frames, path.T, velocity.T, strict=True):
        gait = min(np.hypot(x, y) / WALKING, 1)
        heading += 0.05 * gait * np.sin(np.arctan2(y, x) - heading)
        pose = blend(sim.STANDING, sim.walking(phase + 2 * frame / RATE, bend=0.4), gait)
        actors[frame] = sim.RobotActor(tuple(place), heading, look, pose)
    return actors
