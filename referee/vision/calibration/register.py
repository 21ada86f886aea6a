"""A camera's new pose from two pictures of the same scene, before and after it moved."""

import cv2
import numpy as np
from scipy.spatial.transform import Rotation

from referee.geometry import projection as p
from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.calibration.fit import Fit, Prior, Sightings, fit
from referee.vision.calibration.lines import working_copy
from referee.vision.calibration.patches import cut, evened, track
from referee.vision.calibration.plan import Plan

FEWEST = 25  # pieces of the picture that agree
SAME_TURN = 0.01  # radians; it leaves room for the parallax of a small shift
ALIKE = 0.75
AGREES = 1.0  # pixels
HALL = 1.3  # times as far as the carpet's edge: a guess at what is not on the carpet
CARPET_WEIGHT, HALL_WEIGHT = 15, 0.5  # how many independent measurements each is worth
CELL = 15  # pixels
FAINTEST = 4.0  # gray levels a pixel


def register(camera: Camera, before: Array, after: Array, prior: Prior) -> Fit | None:
    """None unless most of the edges that are found again on the carpet agree on one pose."""
    old, new = (cv2.cvtColor(working_copy(picture), cv2.COLOR_BGR2GRAY) for picture in (before, after))
    camera = camera.resized((old.shape[1], old.shape[0]))
    parameters = _turned(camera, evened(old), evened(new))
    if parameters is None:
        return None
    plan, (pixels, across) = Plan(camera.field), _edges(old)
    for levels in (3, 1, 0):
        now = Camera.from_parameters(parameters[: p.PARAMETERS], camera.size, camera.field)
        warped = _seen_from(camera, now, new)  # so that patches keep their shape
        shifts = ((track(evened(old), evened(warped), pixels, levels) - pixels) * across).sum(axis=1)
        found = pixels + shifts[:, None] * across
        alike = (cut(old, pixels) * cut(warped, found)).sum(axis=(1, 2)) > ALIKE
        points, on_carpet = _in_space(camera, pixels[alike])
        if on_carpet.sum() < FEWEST:
            return None
        seen = now.to_pixels(_in_space(camera, found[alike])[0])
        places = (seen - (np.array(camera.size) - 1) / 2) / (camera.size[0] / 2)
        weights = np.where(on_carpet, CARPET_WEIGHT / on_carpet.sum(), HALL_WEIGHT / len(points))
        levers = np.zeros((len(points), 3, plan.count))
        sightings = Sightings(plan, points, levers, places, across[alike], weights)
        result = fit(parameters, sightings, prior)
        parameters = result.parameters
    agrees = np.abs(sightings.misses(parameters)[0][on_carpet]) * camera.size[0] / 2 < AGREES
    return result if agrees.sum() >= max(FEWEST, 0.7 * len(agrees)) else None


def _edges(gray: Array) -> tuple[Array, Array]:
    """The steepest pixel of each cell that has an edge, and the direction across it."""
    smooth = cv2.GaussianBlur(gray.astype(np.float32), (0, 0), 1.5)
    slopes = np.dstack(np.gradient(smooth, axis=(1, 0)))
    steepness = np.linalg.norm(slopes, axis=2)
    y, x = np.nonzero((steepness == cv2.dilate(steepness, np.ones((CELL, CELL)))) & (steepness > FAINTEST))
    return np.column_stack([x, y]), slopes[y, x] / steepness[y, x, None]


def _seen_from(old: Camera, new: Camera, picture: Array) -> Array:
    counts = np.array(old.size) // 8
    pixels = (np.indices(counts).T + 0.5) * old.size / counts - 0.5
    table = np.nan_to_num(new.to_pixels(_in_space(old, pixels)[0]), nan=-1).astype(np.float32)
    return cv2.remap(picture, cv2.resize(table, old.size), None, cv2.INTER_LINEAR)


def _in_space(camera: Camera, pixels: Array) -> tuple[Array, Array]:
    """What (..., 2) pixels show of a bare carpet in a hall, and whether that is carpet."""
    rays, position = camera.rays(pixels), np.array(camera.position)
    ground = position[2] / np.maximum(-rays[..., 2], 1e-6)
    edges = (camera.field.carpet - np.sign(rays[..., :2]) * position[:2]) / (np.abs(rays[..., :2]) + 1e-9)
    edge = np.maximum(edges.min(axis=-1), position[2])
    return position + np.minimum(ground, HALL * edge)[..., None] * rays, ground < edge


def _turned(camera: Camera, old: Array, new: Array) -> Array | None:
    """The camera turned on the spot, in the way that the most matching features agree on."""
    finder = cv2.ORB.create(1500, nlevels=3, fastThreshold=10)
    (old_spots, old_looks), (new_spots, new_looks) = (
        finder.detectAndCompute(own, None) for own in (old, new)
    )
    if min(len(old_spots), len(new_spots)) < FEWEST:
        return None
    matches = cv2.BFMatcher(cv2.NORM_HAMMING, crossCheck=True).match(old_looks, new_looks)
    was = camera.rays([old_spots[match.queryIdx].pt for match in matches])
    seems = camera.rays([new_spots[match.trainIdx].pt for match in matches])
    pairs = np.random.default_rng(0).integers(len(matches), size=(300, 2))
    left, _, right = np.linalg.svd(was[pairs].transpose(0, 2, 1) @ seems[pairs])
    left[..., 2] *= np.linalg.det(left @ right)[:, None]
    agreeing = np.linalg.norm(seems @ (left @ right).transpose(0, 2, 1) - was, axis=2) < SAME_TURN
    best = agreeing[agreeing.sum(axis=1).argmax()]
    if best.sum() < FEWEST:
        return None
    turn = Rotation.align_vectors(was[best], seems[best])[0].as_matrix()
    parameters = np.array(camera.parameters)
    parameters[p.PAN : p.ROLL + 1] = p.angles_of(camera.rotation @ turn.T)
    return parameters
