"""Finding roughly where the camera is, with no starting guess."""

from collections.abc import Sequence

import numpy as np

from referee.geometry import projection as p
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.vision.calibration.align import Aligner
from referee.vision.calibration.fit import SUPERVIEW
from referee.vision.calibration.lines import View
from referee.vision.calibration.model import Model

GUESSES = 8000  # for each field
# Each round keeps this many cameras a field and aligns them over a shrinking reach, in pixels.
ROUNDS = ((300, (40, 30, 20, 15)), (100, (20, 15, 12, 10, 8, 6)), (20, (10, 8, 6, 5, 4, 4, 3, 3)))
SHAKES = 24
FINE_REACH = 2.0
# Position, pan, tilt, roll, focal, bend, aspect, centre and stretch, as in `referee.geometry.projection`.
LOWEST = np.array([-40, -40, 0.5, -2.0, -0.2, -0.6, 0.3, -0.5, 0.65, -0.6, -0.6, 0.0])
HIGHEST = np.array([40, 0, 20, 2.0, 1.57, 0.6, 4.0, 1.2, 1.45, 0.6, 0.6, 0.6])
STRIDE = np.array([1, 1, 0.7, 0.2, 0.2, 0.1, 0.15, 0.25, 0.03, 0.01, 0.01, 0.04])
EDITED_STRIDE = np.r_[STRIDE[: p.ASPECT], 0.06, 0.08, 0.08, 0.06]


def search(view: View, fields: Sequence[Field], edited: bool) -> list[Array]:
    """The best camera for each field. An `edited` picture may have been cropped or squeezed."""
    aligner = Aligner(view, EDITED_STRIDE if edited else STRIDE, (LOWEST, HIGHEST))
    random = np.random.default_rng(int(edited))
    best = [_from_guesses(aligner, _guesses(view, field, edited, random), field) for field in fields]
    for _ in range(2):
        # Fields are much alike, so the leader's camera, scaled, is a good guess for all the others.
        leader = int(np.argmax([score for score, _ in best]))
        lead = best[leader][1]
        for index, field in enumerate(fields):
            scaled = lead.copy()
            scaled[:3] *= field.half_length / fields[leader].half_length
            best[index] = _shaken(aligner, np.array([scaled, best[index][1]]), field, random)
    return [camera for _, camera in best]


def _guesses(view: View, field: Field, edited: bool, random: np.random.Generator) -> Array:
    """Plausible cameras beside the near touchline, each with the centre mark on some line point."""
    cameras = np.zeros((GUESSES, p.PARAMETERS))
    centred = random.random(GUESSES) < 0.5
    cameras[:, p.X] = random.uniform(-1.15, 1.15, GUESSES) * field.half_length * np.where(centred, 0.2, 1)
    cameras[:, p.Y] = -field.half_width - random.triangular(0, 0.2, 1.5, GUESSES) * field.half_width
    cameras[:, p.Z] = np.exp(random.uniform(np.log(1.2), np.log(8), GUESSES))
    cameras[:, p.ROLL] = random.normal(0, 0.05, GUESSES)
    cameras[:, p.FOCAL] = 0.5 * 3.5 ** random.random(GUESSES)
    cameras[:, p.BEND] = np.minimum(random.uniform(-0.25, 1.25, GUESSES), 1)
    cameras[:, p.ASPECT] = 1
    cameras[random.random(GUESSES) < 0.2, p.BEND :] = SUPERVIEW.usual
    if edited:
        cameras[:, p.ASPECT] *= random.choice([1, 0.75, 4 / 3], GUESSES, p=[0.7, 0.15, 0.15])
        cameras[:, [p.CENTRE_U, p.CENTRE_V]] = random.normal(0, (0.2, 0.1), (GUESSES, 2))

    anchors = view.points[random.integers(len(view.points), size=GUESSES)]
    x, y, ahead = p.unproject(cameras, view.to_places(anchors)).T
    cos, sin = np.cos(cameras[:, p.ROLL]), np.sin(cameras[:, p.ROLL])
    right, down = cos * x - sin * y, sin * x + cos * y
    drop = cameras[:, p.Z] / np.linalg.norm(cameras[:, :3], axis=1)
    tilt = np.arcsin(np.minimum(drop / np.hypot(down, ahead), 1)) - np.arctan2(down, ahead)
    forward = ahead * np.cos(tilt) - down * np.sin(tilt)
    cameras[:, p.TILT] = tilt
    cameras[:, p.PAN] = np.arctan2(-cameras[:, p.X], -cameras[:, p.Y]) - np.arctan2(right, forward)
    return cameras[((cameras >= LOWEST) & (cameras <= HIGHEST)).all(axis=1)]


def _from_guesses(aligner: Aligner, cameras: Array, field: Field) -> tuple[float, Array]:
    model = Model.of(field, field.half_length / 7)
    for count, reaches in ROUNDS:
        order = np.argsort(-aligner.scores(cameras, model, reaches[0] / 2))
        cameras = aligner.align(cameras[order[:count]], model, np.array(reaches))
    return _best(aligner, cameras, field)


def _shaken(
    aligner: Aligner, starts: Array, field: Field, random: np.random.Generator
) -> tuple[float, Array]:
    """Shake cameras out of near misses, such as a goal line lying on the goal area's line."""
    model = Model.of(field, field.half_length / 14)
    cameras = np.repeat(starts, SHAKES // 2, axis=0)
    cameras[:, p.FOCAL :] += random.normal(size=(SHAKES, 6)) * aligner.stride[p.FOCAL :] * 0.5
    cameras = aligner.align(np.clip(cameras, LOWEST, HIGHEST), model, np.geomspace(30, 6, 8))
    cameras = aligner.align(np.vstack([starts, cameras]), model, np.geomspace(6, FINE_REACH, 6))
    return _best(aligner, cameras, field)


def _best(aligner: Aligner, cameras: Array, field: Field) -> tuple[float, Array]:
    scores = aligner.scores(cameras, Model.of(field, field.half_length / 40), FINE_REACH)
    return float(scores.max()), cameras[scores.argmax()]
