"""Random halls, cameras and lights for the exam and the matches."""

from dataclasses import replace

import numpy as np

from referee import sim
from referee.geometry.projection import PARAMETERS

AIM_ERROR = 0.0006  # radians, or 0.4 px, by which the camera file is off in pan and in tilt
AIM_DOUBTS = tuple(map(tuple, (AIM_ERROR * np.eye(2, PARAMETERS, 3)).tolist()))
LEAST_ERROR, STRAY = 0.02, 0.012  # metres; what a calibration on real footage reports
ENCODER = {"crf": "27", "preset": "ultrafast", "threads": "1"}


def miscalibrated(camera, rng):
    pan, tilt = rng.normal((camera.pan, camera.tilt), AIM_ERROR)
    found, lines = camera.model_copy(update={"pan": pan, "tilt": tilt}), np.vstack(camera.field.lines)
    lines = lines[camera.sees(lines)]
    misses = np.linalg.norm(found.to_field(camera.to_pixels(lines)) - lines, axis=1)
    error = max(LEAST_ERROR, float(np.sqrt(np.mean(misses**2))))
    return found.model_copy(update={"error": error, "doubts": AIM_DOUBTS, "stray": STRAY})


def random_setting(field, path, bodies, rng, seconds):
    while not _shows(camera := sim.random_camera(field, rng), path):
        pass
    hall, optics = sim.Hall(camera, bodies, rng, clutter=rng.uniform(0.4, 1)), sim.random_optics(rng)
    flicker, hertz = rng.uniform(0, 0.02) * (rng.random() < 0.3), rng.uniform(1, 9)
    cloud, passes = rng.uniform(0.7, 1.2) if rng.random() < 0.12 else 1, rng.uniform(0, seconds)

    def light(time):
        return np.interp(time, (passes, passes + 1), (1, cloud)) + flicker * np.sin(2 * np.pi * hertz * time)

    return hall, replace(optics, noise=min(optics.noise, 2.5)), light


def _shows(camera, path):
    """Both goals and the whole path, on which a ball would be 5 px high or more."""
    field, radius = camera.field, camera.field.ball_diameter / 2
    tops, bottoms = (camera.to_pixels([(x, y, z) for x, y in path]) for z in (2 * radius, 0))
    goals = [(field.half_length, 0), (-field.half_length, 0)]
    return camera.sees([*path, *goals]).all() and np.linalg.norm(tops - bottoms, axis=1).min() >= 5
