"""Rendered people on and beside the carpet, by which the constants in vision/obstacles.py are chosen.

python -m tests.bench.people

Each constant starts in the middle of its ladder, whatever is shipped, and in turn moves to its best rung.
"""

import tempfile
from pathlib import Path
from unittest.mock import patch

import cv2
import numpy as np

from referee import sim
from referee.training.scoring import Count
from referee.video.files import VideoFile
from referee.video.writer import write_video
from referee.vision import obstacles
from referee.vision.perception import Perception
from tests.bench.data import NAO_MESH
from tests.bench.stage import Stage
from tests.bench.venues import ENCODER, miscalibrated, random_setting

STREAM, HALLS, SECONDS, RATE = 4002, 28, 9, 4
FIELDS = ("spl-2019", "spl-2020", "hsl-s", "hsl-m")
LADDERS = {
    "LEGS": (0.0125, 0.025, 0.05, 0.1, 0.2),
    "BODY": (0.1, 0.2, 0.3, 0.45, 0.7),
    "CHANGE": (0.05, 0.1, 0.2, 0.3, 0.5),
    "ROBOT_SLACK": (0, 0.1, 0.25, 0.4, 0.6),
    "FADING": (0.003, 0.01, 0.03, 0.1, 0.3),
    "KNOWN_LOOKS": (1, 2, 4, 8),
    "BACKDROP": (8, 16, 32, 64),
    "LINE_SLACK": (0.01, 0.025, 0.05, 0.1),
    "GOAL_SLACK": (0.025, 0.05, 0.1, 0.2),
    "STEP": tuple(np.radians((0.25, 0.35, 0.5)).tolist()),  # a finer one costs too much time
}
FALSE_COST = 3  # a false obstacle silences calls, while a missed look is bridged by the one before it
WORTH_A_MOVE = 0.02  # of the cost
SHOE, GIRTH = 0.2, 0.5  # metres from a person's middle


def _stage(seed):
    """One person crosses the field, one keeps to the near border, and one stays off the carpet."""
    s = Stage(FIELDS[seed % len(FIELDS)], "usual", np.random.default_rng((STREAM, seed)), RATE)
    s.keepers()
    striker = s.kick(s.attackers, s.between(-2 - 1j, 2 + 1j), s.between(-3 - 2j, 3 + 2j))
    s.then(striker, striker.fall(2))  # sprawling limbs must not pass for a person
    s.bystanders()
    edge = s.field.carpet[1]
    for near, far in ((-s.y, edge), (SHOE - edge, -s.y), (edge + SHOE, edge + 1)):
        person = s.person(0)
        person.place = s.between(-0.8 * s.x + near * 1j, 0.8 * s.x + far * 1j)
        for _ in range(3):
            along = np.clip(person.place.real + s.between(-2, 2), -s.x, s.x)
            s.then(person, person.wait(s.between(0, 4)), person.go(complex(along, s.between(near, far))))
    return s


def _looks(seed, bodies, folder):
    """The camera, and for each look the finder's arguments and the people's true places."""
    stage, rng, places, looks = _stage(seed), np.random.default_rng((STREAM, seed, 1)), [], []
    hall, optics, light = random_setting(stage.field, [(0, 0)], bodies, rng, SECONDS)

    def script(time):
        actors = stage.world.actors(time)
        places.append([(person.place.real, person.place.imag) for person in stage.world.people])
        return actors

    write_video(folder / "clip.mp4", sim.film(hall, script, SECONDS, RATE, optics, light), RATE, **ENCODER)
    camera, find = miscalibrated(hall.camera, rng), obstacles.ObstacleFinder.find

    def noted(finder, picture, *others):
        looks.append(((picture, *others), places[picture.frame.index]))
        return find(finder, picture, *others)

    with patch.object(obstacles.ObstacleFinder, "find", noted):
        perception = Perception(camera)
        for frame in VideoFile(folder / "clip.mp4"):
            perception.update(frame)
    return camera, looks


def _marked(camera, found, people):
    """Whoever stands on the carpet in view is due. An obstacle that is on nobody is false."""
    middles = np.reshape([np.add(own.box[:2], np.divide(own.box[2:], 2)) for own in found], (-1, 2))
    hits, missed, on_somebody = 0, 0, np.zeros(len(found), bool)
    for x, y in people:
        corners = [(x + a, y + b, z) for a in (-GIRTH, GIRTH) for b in (-GIRTH, GIRTH) for z in (0, 1.2)]
        pixels = np.nan_to_num(camera.to_pixels(corners))
        on_them = ((middles >= pixels.min(axis=0)) & (middles <= pixels.max(axis=0))).all(axis=1)
        on_somebody |= on_them
        if (np.abs((x, y)) + SHOE <= camera.field.carpet).all() and camera.sees([(x, y)]).all():
            hits, missed = hits + on_them.any(), missed + (not on_them.any())
    return Count(int(hits), int((~on_somebody).sum()), missed)


def score(halls, constants):
    count = Count()
    with patch.multiple(obstacles, **constants):
        for camera, looks in halls:
            finder = obstacles.ObstacleFinder(camera)
            for arguments, people in looks:
                count += _marked(camera, finder.find(*arguments), people)
    return count


def _cost(count):
    return FALSE_COST * count.false + count.missed


def main():
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as folder:
        bodies = sim.Bodies(NAO_MESH)
        halls = [_looks(seed, bodies, Path(folder)) for seed in range(HALLS)]
    chosen = {name: ladder[len(ladder) // 2] for name, ladder in LADDERS.items()}
    best = score(halls, chosen)
    for name, ladder in LADDERS.items():
        counts = {
            rung: best if rung == chosen[name] else score(halls, chosen | {name: rung}) for rung in ladder
        }
        rung = min(counts, key=lambda rung, counts=counts: _cost(counts[rung]))
        if _cost(counts[rung]) < (1 - WORTH_A_MOVE) * _cost(best):
            chosen[name], best = rung, counts[rung]
        print(name, *(f"{rung:.3g}: {_cost(count)}" for rung, count in counts.items()), sep=" | ", flush=True)
    print(f"Simulated: {best}", chosen, sep="\n")


if __name__ == "__main__":
    main()
