"""Which way a camera looks, from lines on the ground that meet at right angles, wherever they lie."""

from collections.abc import Iterator

import numpy as np
from scipy.optimize import least_squares

from referee.geometry import projection as p
from referee.geometry.records import Array
from referee.vision.calibration.fit import PLAIN
from referee.vision.calibration.lines import View

SHORTEST, LONGEST = 16, 320  # pixels of a straight piece
CROOKED = 0.5  # pixels, root mean square
SLACK = 0.7  # pixels by which a piece's end may miss the line to its vanishing point
LENSES = ((0.85, 0.9), (1.15, 0.9), (1.55, 0.9), (2.2, 0.9), (0.8, 0.1), (1.1, 0.1))  # focal and bend
TRIALS = 500
MAX_ROLL = 0.2
FREE = [p.PAN, p.TILT, p.ROLL, p.FOCAL, p.BEND]
SPREAD = np.array([10, 10, 0.05, 0.2, 0.15])  # of those, round where a fit starts and a level camera
RIVALS, RIVAL = 4, 0.85  # how many are kept, and their least share of the best score


def straight_pieces(view: View) -> Array:
    """(n, 2, 2) pixels: the two ends of each."""
    chains = (view.points[view.chains == chain] for chain in np.unique(view.chains))
    return np.reshape([piece for points in chains for piece in _split(points)], (-1, 2, 2))


def _split(points: Array) -> Iterator[Array]:
    if len(points) < SHORTEST:
        return
    middle = points.mean(axis=0)
    axes = np.linalg.eigh(np.cov(points.T))[1].T
    across, along = axes @ (points - middle).T
    if across.std() < CROOKED and np.ptp(along) < LONGEST:
        yield middle + np.outer([along.min(), along.max()], axes[1])
    else:
        yield from (piece for half in (along < 0, along >= 0) for piece in _split(points[half]))


def orientations(view: View, pieces: Array) -> Array:
    """Cameras 1 above the origin under which most pieces run along x or y.

    Each comes in four quarter turns, and few lines leave the lens open too.
    """
    if len(pieces) < 3:
        return np.empty((0, p.PARAMETERS))
    found = [own for lens in LENSES if (own := _for_lens(view, pieces, *lens))]
    found.sort(key=lambda pair: -pair[0])
    kept: list[Array] = []
    for score, camera in found:
        if score > RIVAL * found[0][0] and all(np.abs(camera - own)[p.TILT :].max() > 0.1 for own in kept):
            kept.append(camera)
    turns = np.outer(np.arange(4) * np.pi / 2, np.eye(p.PARAMETERS)[p.PAN])
    cameras = np.reshape([camera + turns for camera in kept[:RIVALS]], (-1, p.PARAMETERS))
    cameras[:, p.PAN] = (cameras[:, p.PAN] + np.pi) % (2 * np.pi) - np.pi
    return cameras


def _for_lens(view: View, pieces: Array, focal: float, bend: float) -> tuple[float, Array] | None:
    camera = np.array([0, 0, 1, 0, 0, 0, focal, bend, *PLAIN.usual[1:]])
    places, lengths = (
        view.to_places(pieces).reshape(-1, 2),
        np.linalg.norm(np.diff(pieces, axis=1)[:, 0], axis=1),
    )

    def ends(camera: Array) -> Array:
        return p.unproject(camera[None], places).reshape(-1, 2, 3)

    def scores(camera: Array, turns: Array) -> Array:
        misses = _misses(ends(camera), turns) * camera[p.FOCAL] * view.unit
        return (lengths / (1 + (misses / SLACK) ** 2)).sum(axis=1)

    turns = _guesses(ends(camera), lengths)
    if not len(turns):
        return None
    camera[p.PAN : p.ROLL + 1] = p.angles_of(turns[scores(camera, turns).argmax()])
    usual = camera[FREE] * (np.array(FREE) != p.ROLL)

    def residuals(free: Array) -> Array:
        camera[FREE] = free
        misses = _misses(ends(camera), p.rotations(camera[None]))[0] * camera[p.FOCAL] * view.unit / SLACK
        return np.r_[misses / np.hypot(1, misses) * np.sqrt(lengths / SHORTEST), (free - usual) / SPREAD]

    camera[FREE] = least_squares(residuals, camera[FREE], x_scale=0.1, max_nfev=20).x
    if not (0.4 < camera[p.FOCAL] < 4 and -0.5 < camera[p.BEND] < 1.5):
        return None
    return float(scores(camera, p.rotations(camera[None]))[0]), camera


def _guesses(ends: Array, lengths: Array) -> Array:
    """Rotations of upright cameras, each from two pieces taken as parallel and a third as square to them."""
    planes = np.cross(ends[:, 0], ends[:, 1])
    first, second, third = planes[
        np.random.default_rng(0).choice(len(planes), (3, TRIALS), p=lengths / lengths.sum())
    ]
    x = np.cross(first, second)
    up = np.cross(x, np.cross(x, third))
    up *= -np.sign(up[:, 1:2])
    turns = np.stack([x, np.cross(up, x), up], axis=2)
    sizes = np.linalg.norm(turns, axis=1, keepdims=True)
    turns = turns[(sizes > 0).all(axis=(1, 2))]
    turns /= np.linalg.norm(turns, axis=1, keepdims=True)
    return turns[np.abs(p.angles_of(turns)[:, 2]) < MAX_ROLL]


def _misses(ends: Array, turns: Array) -> Array:
    """(turns, pieces) radians from a piece's end to the nearer axis through it; 1 above the horizon."""
    first, middle = ends[:, 0] @ turns, ends.sum(axis=1) @ turns
    x, y = (
        (first[..., axis] * middle[..., 2] - first[..., 2] * middle[..., axis])
        / (np.hypot(middle[..., axis], middle[..., 2]) + 1e-12)
        for axis in (0, 1)
    )
    return np.where(middle[..., 2] < 0, np.where(np.abs(x) < np.abs(y), x, y), 1)
