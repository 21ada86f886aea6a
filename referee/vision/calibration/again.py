"""Finding a camera again that has been moved: its lens and its field are known, and its pose roughly."""

from contextlib import suppress

import numpy as np

from referee.geometry import projection as p
from referee.geometry.camera import Camera, same_shape
from referee.geometry.records import Array
from referee.vision.calibration.align import Aligner
from referee.vision.calibration.bump import SPOILS
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.evidence import borne_out
from referee.vision.calibration.fit import HIGHEST, LOWEST, MAX_ERROR, Fit, Prior, trusted
from referee.vision.calibration.lines import View, find_lines
from referee.vision.calibration.model import Model
from referee.vision.calibration.plan import Plan
from referee.vision.calibration.refine import refine
from referee.vision.calibration.register import register

# How far a knock, or setting the tripod up again, moves a camera. Its lens stays as it is.
MOVE = np.array([0.25, 0.25, 0.1, 0.12, 0.08, 0.04, *[1e-6] * 6])
GUESSES = 2000
ROUNDS = ((200, (40, 30, 20, 15, 10)), (30, (10, 8, 6, 4, 3, 3)))


def still_fits(camera: Camera, picture: Array, before: Array | None = None) -> bool:
    """Whether a BGR picture shows the field where the camera has it. `before` is as for `recalibrate`."""
    fit = _found(camera, picture, before, search=False)
    if fit is None:
        return False
    points = Model.of(camera.field, 0.1).points
    points = points[camera.sees(points)]
    shifts = fit.rough_camera(camera.size).to_pixels(points) - camera.to_pixels(points)
    return bool(np.sqrt(np.square(shifts).sum(axis=1).mean()) < SPOILS * camera.size[0])


def recalibrate(camera: Camera, picture: Array, before: Array | None = None) -> Camera:
    """The camera's new pose, from a BGR picture. One that it took `before` it moved does without lines."""
    fit = _found(camera, picture, before, search=True)
    if fit is None:
        raise CalibrationError("the field cannot be found from near where the camera was")
    # The old doubts carry over, as the lens is taken on trust.
    doubts = np.reshape(camera.doubts, (-1, p.PARAMETERS))
    moved = fit.rough_camera(camera.size).model_copy(update={"assumed": camera.assumed})
    covariance = fit.covariance[: p.PARAMETERS, : p.PARAMETERS] + doubts.T @ doubts
    limit = MAX_ERROR + camera.error / camera.field.half_length
    return trusted(moved, covariance, max(fit.miss, camera.stray), limit)


def _found(camera: Camera, picture: Array, before: Array | None, search: bool) -> Fit | None:
    if not all(same_shape(camera.size, own.shape[1::-1]) for own in (picture, before) if own is not None):
        return None
    with suppress(CalibrationError):
        view = find_lines(picture)
        rough = _search(view, camera) if search else np.array(camera.parameters)
        if fit := borne_out(view, refine(view, Plan(camera.field), rough, [_near(camera)])):
            return fit
    with suppress(CalibrationError):
        return None if before is None else register(camera, before, picture, _near(camera))
    return None


def _near(camera: Camera) -> Prior:
    return Prior(camera.parameters, tuple(MOVE))


def _search(view: View, camera: Camera) -> Array:
    aligner = Aligner(view, MOVE, (LOWEST, HIGHEST))
    model = Model.of(camera.field, camera.field.half_length / 20)
    random = np.random.default_rng(0)
    shakes = random.normal(size=(GUESSES, p.PARAMETERS)) * random.random((GUESSES, 1)) * 1.5
    cameras = camera.parameters + shakes * MOVE
    for count, reaches in ROUNDS:
        order = np.argsort(-aligner.scores(cameras, model, reaches[0] / 2))
        cameras = aligner.align(cameras[order[:count]], model, np.array(reaches))
    return cameras[aligner.scores(cameras, model, 2).argmax()]
