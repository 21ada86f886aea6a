"""A jersey's colour, measured against the robot's own shell, and what people would call it.

The network tells jerseys apart well, but it has seen only rendered ones, and is too sure of real ones' names.
"""

from collections.abc import Sequence

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.geometry.records import COLOURS, Array, Colour
from referee.vision.picture import Picture

# Points across and up a robot's ellipse.
_BODY = np.mgrid[-0.8:0.8:9j, -0.95:0.95:19j].reshape(2, -1).T
_CHEST = np.mgrid[-0.25:0.25:6j, 0.15:0.45:7j].reshape(2, -1).T
DARKEST_SHELL = 0.6  # of white; a darker robot is no measure of the light
TAILS = 4  # degrees of freedom: real cloth strays further than rendered cloth
# Both chosen on the real jerseys of the training sets: the weight of the network's reading, and the spread of
# the colour cast that is left.
NETWORK, CAST = 0.25, 0.01
GIVEN = 1e3  # what a name that the user gave is worth
# How many teams of the GameController's list wear each of `COLOURS`, less those that keep its default pair.
WEARERS = np.array([6, 8, 7, 8, 4, 2, 3, 1, 0, 3])

# Median lightness, U and V, and their spreads in lightness, strength of colour and hue: of rendered jerseys,
# then of real teams in the training sets. `python -m tests.bench.jerseys --table` prints it.
KNOWN: list[tuple[Colour, tuple[float, ...]]] = [
    ("blue", (0.454, 0.119, -0.061, 0.174, 0.073, 0.027)),
    ("red", (0.452, -0.057, 0.186, 0.142, 0.076, 0.018)),
    ("yellow", (0.733, -0.177, 0.034, 0.132, 0.074, 0.019)),
    ("black", (0.211, 0.0, -0.0, 0.117, 0.008, 0.009)),
    ("white", (0.807, -0.006, -0.001, 0.123, 0.013, 0.011)),
    ("green", (0.525, -0.075, -0.09, 0.192, 0.061, 0.015)),
    ("orange", (0.601, -0.134, 0.123, 0.146, 0.069, 0.03)),
    ("purple", (0.432, 0.078, 0.06, 0.159, 0.048, 0.021)),
    ("brown", (0.378, -0.056, 0.042, 0.162, 0.038, 0.014)),
    ("gray", (0.541, -0.001, -0.007, 0.163, 0.011, 0.011)),
    ("black", (0.175, -0.015, 0.016, 0.067, 0.014, 0.013)),
    ("red", (0.319, -0.022, 0.14, 0.069, 0.051, 0.007)),
    ("yellow", (0.612, -0.151, 0.052, 0.08, 0.047, 0.008)),
    ("blue", (0.382, 0.072, -0.117, 0.084, 0.067, 0.03)),
    ("red", (0.373, -0.0, 0.063, 0.115, 0.032, 0.015)),
    ("yellow", (0.741, -0.18, 0.115, 0.062, 0.06, 0.012)),
    ("yellow", (0.788, -0.151, 0.052, 0.071, 0.046, 0.019)),
    ("blue", (0.647, 0.012, -0.067, 0.048, 0.016, 0.022)),
]


def measure_cloths(picture: Picture, ellipses: Array) -> Array:
    """For (n, 3, 2) ellipses: lightness, U, V and 1, with the shell at (1, 0, 0).

    Each row is multiplied by its robot's area, as video keeps little of a small robot's colour. Rows add up.
    """
    levels = picture.levels
    black = np.array([levels.black, levels.black_u, levels.black_v])
    body, chest = (
        (np.moveaxis(picture.colours(ellipses[:, :1] + grid @ ellipses[:, 1:]), 0, -1) - black)
        / (levels.white - levels.black)
        for grid in (_BODY, _CHEST)
    )
    # Turf may be lighter than a gray robot. Colour differences span a third of the range of lightness.
    whiteness = body[..., :1] - 3 * np.hypot(body[..., 1:2], body[..., 2:])
    whitest = np.argsort(-whiteness, axis=1)[:, : len(_BODY) // 6]
    shell, cloth = np.take_along_axis(body, whitest, axis=1).mean(axis=1), chest.mean(axis=1)
    white = np.maximum(shell[:, :1], DARKEST_SHELL)
    cast = (shell[:, :1] > DARKEST_SHELL) * shell / white * (0, 1, 1)
    areas = np.abs(np.linalg.det(ellipses[:, 1:]))[:, None]
    return areas * np.column_stack([(cloth - cloth[:, :1] * cast) / white, np.ones(len(cloth))])


def offsets(cloth: Array, usual: Array) -> Array:
    """From (..., 3) usual colours: in lightness, along their hue and across it."""
    turned = ((cloth - usual)[..., 1:] @ (1, 1j)) * np.exp(-1j * np.arctan2(usual[..., 2], usual[..., 1]))
    return np.stack([(cloth - usual)[..., 0], turned.real, turned.imag], axis=-1)


def name_teams(teams: Sequence[Array], readings: Array, cloths: Array, given: Sequence[Colour]) -> Array:
    """An index in `COLOURS` for each team, which is a weight for each robot."""
    costs = np.array([name_costs(weights, readings, cloths) for weights in teams])
    return linear_sum_assignment(costs - GIVEN * np.isin(COLOURS, given))[1]


def name_costs(weights: Array, readings: Array, cloths: Array) -> Array:
    """`readings` are the network's costs.

    Team mates are misread alike, so against the rarity of a name they count as one witness.
    """
    costs, measured = weights @ readings / max(weights.sum(), 1e-9), weights @ cloths
    if measured[3] > 0:
        costs = NETWORK * costs + _misfits(measured[:3] / measured[3])
    return costs - 2 * np.log(WEARERS + 1)


def _misfits(cloth: Array) -> Array:
    """Twice the negative log-likelihood of each of `COLOURS`."""
    names, rows = zip(*KNOWN, strict=True)
    usual, spreads = np.hsplit(np.array(rows), 2)
    spreads = np.hypot(spreads, (0, CAST, CAST))
    squares = ((offsets(cloth, usual) / spreads) ** 2).sum(axis=1)
    likelihoods = (1 + squares / TAILS) ** (-(TAILS + 3) / 2) / spreads.prod(axis=1)
    kinds = np.equal.outer(COLOURS, names)
    return -2 * np.log(kinds @ likelihoods / kinds.sum(axis=1))
