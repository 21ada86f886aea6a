"""The precise fit of one camera to sightings of the field, and how far it can be trusted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import least_squares

from referee.geometry import projection as p
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.plan import GOAL_SLIP, MEASURE_SPREAD, Plan

PAINT_NOISE = 0.012  # metres by which real lines stray from the rule book
PICTURE_NOISE = 0.0008  # half picture widths: half a pixel at 720p
OUTLIER = 2.5  # standard deviations
MAX_ERROR = 0.025  # of half the field's length: 11 cm on a 9 m field
SEEN = 0.06  # the relative spread below which a measure counts as seen
RATIOS = (0.2, 5.0)

LOWEST = np.array([-100, -100, 0.15, -6.0, -0.5, -1.0, 0.2, -0.9, 0.5, -0.9, -0.9, 0.0])
HIGHEST = np.array([100, 100, 50, 6.0, 1.8, 1.0, 10.0, 1.5, 1.5, 0.9, 0.9, 1.0])


@dataclass(frozen=True)
class Prior:
    """What is known of a camera beforehand. Ground lines alone trade height against aspect and stretch."""

    usual: tuple[float, ...]  # the last of its numbers; for a kind of lens, bend, aspect, centre and stretch
    spread: tuple[float, ...]
    rarity: float = 0  # how much better it must fit, in the units of `Fit.cost`


PLAIN = Prior((0.4, 1.0, 0, 0, 0), (0.5, 0.003, 0.03, 0.03, 0.0003))
SUPERVIEW = Prior((0.15, 0.96, 0, 0, 0.32), (0.1, 0.02, 0.02, 0.02, 0.02), 1)
CROPPED = Prior((0.4, 1.0, 0, 0, 0), (0.5, 0.003, 0.2, 0.2, 0.0003), 4)
ANY = Prior((0.3, 0.95, 0, 0, 0.15), (0.4, 0.1, 0.15, 0.15, 0.15), 10)
LENS_KINDS = (PLAIN, SUPERVIEW, CROPPED, ANY)


@dataclass(frozen=True, eq=False)
class Sightings:
    """Points of a plan's usual field that were seen at `places`, each measured in one direction only."""

    plan: Plan
    points: Array  # (n, 3)
    levers: Array  # as from `Plan.levers`
    places: Array  # (n, 2)
    across: Array  # (n, 2), unit vectors in the picture
    weights: Array  # the share of an independent measurement that each is worth
    least_noise: float = 0.3  # of what is expected of a real field, however well they fit

    def __add__(self, other: "Sightings") -> "Sightings":
        columns = ("points", "levers", "places", "across", "weights")
        joined = {name: np.concatenate([getattr(self, name), getattr(other, name)]) for name in columns}
        return replace(self, **joined)  # type: ignore[arg-type]

    def misses(self, parameters: Array) -> tuple[Array, Array]:
        """How far each point lands from its sighting, and the slopes. A point out of sight is far off."""
        points = self.points + self.levers @ (parameters[p.PARAMETERS :] - 1)
        places, slopes = p.project_with_slopes(parameters[None], points)
        misses = ((places[0] - self.places) * self.across).sum(axis=1)
        seen = np.isfinite(misses)
        slopes = np.einsum("nai,na->ni", np.where(seen[:, None, None], slopes[0], 0), self.across)
        by_measures = -np.einsum("ni,nik->nk", slopes[:, :3], self.levers)
        return np.where(seen, misses, 10), np.hstack([slopes, by_measures])


@dataclass(frozen=True, eq=False)
class Fit:
    plan: Plan
    prior: Prior
    parameters: Array  # the camera's, then the plan's ratios
    covariance: Array
    miss: float  # metres on the ground between the sightings and the fit, root mean square
    noise: float  # the misses over those expected of a real field
    cost: float  # minus the log likelihood, comparable between fits to the same sightings

    @property
    def field(self) -> Field:
        return self.plan.field(self.parameters[p.PARAMETERS :])

    @property
    def seen(self) -> set[str]:
        """The open measures that the sightings tell far better than the rule book does."""
        spreads = np.sqrt(self.covariance.diagonal()[p.PARAMETERS :]) / self.parameters[p.PARAMETERS :]
        return {name for name, own in zip(self.plan.open, spreads, strict=False) if own < SEEN}

    @property
    def slip(self) -> Array:
        """By how many metres in x, y and z the goals stand off their places."""
        return np.append((self.parameters[-2:] - 1) * GOAL_SLIP / MEASURE_SPREAD, 0)

    def rough_camera(self, size: tuple[int, int]) -> Camera:
        return Camera.from_parameters(self.parameters[: p.PARAMETERS], size, self.field)

    def camera(self, size: tuple[int, int]) -> Camera:
        """The fitted camera with its uncertainty, which is refused if the sightings leave it loose."""
        return trusted(self.rough_camera(size), self.covariance[: p.PARAMETERS, : p.PARAMETERS], self.miss)


def trusted(camera: Camera, covariance: Array, miss: float, max_error: float = MAX_ERROR) -> Camera:
    """With the uncertainty that follows from its numbers' covariance, unless that is too large."""
    variances, directions = np.linalg.eigh(covariance)
    doubts = (directions * np.sqrt(variances.clip(0))).T.round(8)
    camera = camera.model_copy(update={"doubts": tuple(map(tuple, doubts.tolist())), "stray": round(miss, 4)})
    points = camera.field.grid
    variance = np.trace(camera.uncertainty(points[camera.sees(points)]), axis1=1, axis2=2)
    error = float(np.sqrt(variance.mean())) if len(variance) else np.inf
    if not (error < max_error * camera.field.half_length and np.abs(doubts).max() < camera.position[2]):
        raise CalibrationError("too little of the field can be made out to place the camera precisely")
    return camera.model_copy(update={"error": round(error, 4)})


def fit_best(start: Array, sightings: Sightings, priors: Sequence[Prior] = LENS_KINDS) -> Fit:
    return min((fit(start, sightings, prior) for prior in priors), key=lambda own: own.cost)


def fit(start: Array, sightings: Sightings, prior: Prior) -> Fit:
    """Robust least squares, twice: the first pass tells how noisy the sightings are."""
    count = sightings.plan.count
    bounds = np.r_[LOWEST, [RATIOS[0]] * count], np.r_[HIGHEST, [RATIOS[1]] * count]
    parameters, noise = np.clip(sightings.plan.start(start), *bounds), 1.0
    by_place = sightings.misses(parameters)[1][:, :3]
    by_place[sightings.points[:, 2] == 0, 2] = 0  # paint strays only sideways
    metre = np.linalg.norm(by_place, axis=1)  # its size in the picture
    expected = np.hypot(PICTURE_NOISE, PAINT_NOISE * metre)
    for _ in range(2):
        residuals, slopes = _problem(sightings, prior, expected * noise)
        solution = least_squares(residuals, parameters, slopes, bounds, x_scale="jac", ftol=1e-4, max_nfev=40)
        parameters, assumed = solution.x, noise
        misses = sightings.misses(parameters)[0]
        noise = max(
            sightings.least_noise, 1.25 * np.average(np.abs(misses / expected), weights=sightings.weights)
        )
    # The ridge gives whatever the sightings leave free a huge variance.
    covariance = np.linalg.inv(solution.jac.T @ solution.jac + 1e-4 * np.eye(len(parameters)))
    cost = solution.cost + sightings.weights.sum() * np.log(assumed) + prior.rarity
    # Far away a miss is mostly the picture's grain, which the covariance already counts.
    weights = sightings.weights / expected**2
    miss = np.sqrt((weights * misses**2).sum() / ((weights * metre**2).sum() + 1e-12))
    return Fit(sightings.plan, prior, parameters, covariance, float(miss), noise, float(cost))


def _problem(sightings: Sightings, prior: Prior, noise: Array) -> tuple[Callable[[Array], Array], ...]:
    """Residuals and their slopes: the sightings under a pseudo-Huber loss, then the priors."""
    first, scale = p.PARAMETERS - len(prior.usual), np.sqrt(sightings.weights) / noise

    def residuals(parameters: Array) -> Array:
        misses = sightings.misses(parameters)[0]
        softened = np.sqrt(2 / (1 + np.hypot(1, misses / noise / OUTLIER)))
        unusual = (parameters[first : p.PARAMETERS] - prior.usual) / prior.spread
        return np.r_[misses * scale * softened, unusual, np.log(parameters[p.PARAMETERS :]) / MEASURE_SPREAD]

    def slopes(parameters: Array) -> Array:
        misses, plain = sightings.misses(parameters)
        size = np.hypot(1, misses / noise / OUTLIER)
        spread = np.r_[prior.spread, MEASURE_SPREAD * parameters[p.PARAMETERS :]]
        priors = np.eye(len(parameters))[first:] / spread[:, None]
        return np.vstack([plain * (scale * np.sqrt((1 + size) / 2) / size)[:, None], priors])

    return residuals, slopes
