"""The precise fit of one camera to sightings of the field, and how far it can be trusted."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy.optimize import least_squares

from referee.geometry import projection as p
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.vision.calibration.errors import CalibrationError

PAINT_NOISE = 0.012  # metres by which real lines stray from the rule book
PICTURE_NOISE = 0.0008  # half picture widths: half a pixel at 720p
OUTLIER = 2.5  # standard deviations
MAX_ERROR = 0.025  # of half the field's length: 11 cm on a 9 m field

LOWEST = np.array([-100, -100, 0.3, -6.0, -0.3, -1.0, 0.2, -0.9, 0.5, -0.9, -0.9, 0.0])
HIGHEST = np.array([100, 100, 50, 6.0, 1.8, 1.0, 10.0, 1.5, 1.5, 0.9, 0.9, 1.0])


@dataclass(frozen=True)
class LensKind:
    """What is known of a lens beforehand. Ground lines alone trade height against aspect and stretch."""

    usual: tuple[float, ...]  # bend, aspect, centre and stretch
    spread: tuple[float, ...]
    rarity: float  # how much better it must fit, in the units of `Fit.cost`


PLAIN = LensKind((0.4, 1.0, 0, 0, 0), (0.5, 0.003, 0.03, 0.03, 0.0003), 0)
SUPERVIEW = LensKind((0.15, 0.96, 0, 0, 0.32), (0.1, 0.02, 0.02, 0.02, 0.02), 1)
CROPPED = LensKind((0.4, 1.0, 0, 0, 0), (0.5, 0.003, 0.2, 0.2, 0.0003), 4)
ANY = LensKind((0.3, 0.95, 0, 0, 0.15), (0.4, 0.1, 0.15, 0.15, 0.15), 10)
LENS_KINDS = (PLAIN, SUPERVIEW, CROPPED, ANY)


@dataclass(frozen=True, eq=False)
class Sightings:
    """Points of the field that were seen at `places`, each measured in one direction only."""

    points: Array  # (n, 3)
    places: Array  # (n, 2)
    across: Array  # (n, 2), unit vectors in the picture
    weights: Array  # the share of an independent measurement that each is worth
    least_noise: float = 0.3  # of what is expected of a real field, however well they fit


@dataclass(frozen=True, eq=False)
class Fit:
    parameters: Array
    covariance: Array
    miss: float  # metres on the ground between the sightings and the fit, root mean square
    noise: float  # the misses over those expected of a real field
    cost: float  # minus the log likelihood, comparable between fits to the same sightings

    def camera(self, size: tuple[int, int], field: Field) -> Camera:
        """The fitted camera with its error, which is refused if the sightings leave it loose."""
        camera = Camera.from_parameters(self.parameters, size, field)
        points = _grid(field)
        points = points[camera.sees(points)]
        spread = self._spread(points) if len(points) else np.inf
        # Misses are measured in one direction, and a position has two.
        error = float(np.sqrt(np.mean(np.square(spread)) + 2 * self.miss**2))
        if not error < MAX_ERROR * field.half_length:
            raise CalibrationError("too little of the field can be made out to place the camera precisely")
        return camera.model_copy(update={"error": round(error, 4)})

    def _spread(self, points: Array) -> Array:
        """By how many metres the fit's own uncertainty moves each of (n, 3) ground points."""
        slopes = p.project_with_slopes(self.parameters[None], points)[1][0]
        moves = np.linalg.pinv(slopes[:, :, :2]) @ slopes
        return np.sqrt(np.abs(np.einsum("nai,ij,naj->n", moves, self.covariance, moves)))


def _grid(field: Field) -> Array:
    x, y = np.meshgrid(np.linspace(-1, 1, 19) * field.half_length, np.linspace(-1, 1, 13) * field.half_width)
    return np.column_stack([x.ravel(), y.ravel(), np.zeros(x.size)])


def fit_best_lens(start: Array, sightings: Sightings) -> tuple[Fit, LensKind]:
    return min(((fit(start, sightings, kind), kind) for kind in LENS_KINDS), key=lambda pair: pair[0].cost)


def fit(start: Array, sightings: Sightings, kind: LensKind) -> Fit:
    """Robust least squares, twice: the first pass tells how noisy the sightings are."""
    parameters, noise = np.clip(start, LOWEST, HIGHEST), 1.0
    metre = np.linalg.norm(_misses(parameters, sightings)[1][:, :2], axis=1)  # its size in the picture
    expected = np.hypot(PICTURE_NOISE, PAINT_NOISE * metre)
    for _ in range(2):
        residuals, slopes = _problem(sightings, kind, expected * noise)
        solution = least_squares(
            residuals, parameters, slopes, (LOWEST, HIGHEST), x_scale="jac", ftol=1e-4, max_nfev=40
        )
        parameters, assumed = solution.x, noise
        misses = _misses(parameters, sightings)[0]
        noise = max(
            sightings.least_noise, 1.25 * np.average(np.abs(misses / expected), weights=sightings.weights)
        )
    covariance = np.linalg.pinv(solution.jac.T @ solution.jac, rcond=1e-15, hermitian=True)
    cost = solution.cost + sightings.weights.sum() * np.log(assumed) + kind.rarity
    # Far away a miss is mostly the picture's grain, which the covariance already counts.
    weights = sightings.weights / expected**2
    miss = np.sqrt((weights * misses**2).sum() / ((weights * metre**2).sum() + 1e-12))
    return Fit(parameters, covariance, float(miss), noise, float(cost))


def _misses(parameters: Array, sightings: Sightings) -> tuple[Array, Array]:
    """How far each point lands from its sighting, and the slopes. A point out of sight is far off."""
    places, slopes = p.project_with_slopes(parameters[None], sightings.points)
    misses = ((places[0] - sightings.places) * sightings.across).sum(axis=1)
    seen = np.isfinite(misses)
    slopes = np.where(seen[:, None, None], slopes[0], 0)
    return np.where(seen, misses, 10), np.einsum("nai,na->ni", slopes, sightings.across)


def _problem(sightings: Sightings, kind: LensKind, noise: Array) -> tuple[Callable[[Array], Array], ...]:
    """Residuals and their slopes: the sightings under a pseudo-Huber loss, then the lens's prior."""
    prior = np.eye(p.PARAMETERS)[p.BEND :] / np.array(kind.spread)[:, None]
    scale = np.sqrt(sightings.weights) / noise

    def residuals(parameters: Array) -> Array:
        misses = _misses(parameters, sightings)[0]
        softened = np.sqrt(2 / (1 + np.hypot(1, misses / noise / OUTLIER)))
        return np.r_[misses * scale * softened, (parameters[p.BEND :] - kind.usual) / kind.spread]

    def slopes(parameters: Array) -> Array:
        misses, plain = _misses(parameters, sightings)
        size = np.hypot(1, misses / noise / OUTLIER)
        return np.vstack([plain * (scale * np.sqrt((1 + size) / 2) / size)[:, None], prior])

    return residuals, slopes
