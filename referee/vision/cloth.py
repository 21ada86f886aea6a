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

# Median lightness, U and V, and their spreads in lightness, strength of colour and hue: of rendered jerseys, and
# then of real teams in the training sets. `python -m tests.bench.jerseys --table` prints it.
KNOWN: list[tuple[Colour, tuple[float, ...]]] = [
    ("blue", (0.443, 0.119, -0.055, 0.171, 0.068, 0.029)),
    ("red", (0.442, -0.052, 0.182, 0.132, 0.075, 0.018)),
    ("yellow", (0.709, -0.141, 0.032, 0.125, 0.064, 0.018)),
    ("black", (0.206, 0.001, 0.001, 0.115, 0.009, 0.01)),
    ("white", (0.795, -0.001, 0.002, 0.118, 0.012, 0.013)),
    ("green", (0.514, -0.065, -0.083, 0.185, 0.059, 0.017)),
    ("orange", (0.585, -0.118, 0.12, 0.135, 0.063, 0.032)),
    ("purple", (0.423, 0.081, 0.062, 0.16, 0.048, 0.02)),
    ("brown", (0.37, -0.049, 0.045, 0.158, 0.035, 0.015)),
    ("gray", (0.537, 0.002, -0.004, 0.155, 0.012, 0.012)),
    ("black", (0.175, -0.015, 0.017, 0.067, 0.014, 0.012)),
    ("red", (0.315, -0.021, 0.136, 0.064, 0.051, 0.007)),
    ("yellow", (0.608, -0.143, 0.05, 0.073, 0.04, 0.009)),
    ("blue", (0.368, 0.067, -0.12, 0.083, 0.068, 0.03)),
    ("red", (0.371, 0.001, 0.063, 0.114, 0.029, 0.015)),
    ("yellow", (0.726, -0.174, 0.112, 0.058, 0.061, 0.012)),
    ("yellow", (0.767, -0.139, 0.058, 0.058, 0.031, 0.025)),
    ("blue", (0.633, 0.016, -0.058, 0.054, 0.015, 0.022)),
]


def measure_cloths(picture: Picture, ellipses: Array) -> Array:
    """For (n, 3, 2) ellipses: lightness, U, V and 1, with the shell at (1, 0, 0).

    Each row is multiplied by its robot's area, as video keeps little of a small robot's colour. Rows add up.
    """
    black = np.array(picture.levels[-3:])
    body, chest = (
        (np.moveaxis(picture.colours(ellipses[:, :1] + grid @ ellipses[:, 1:]), 0, -1) - black)
        / (picture.levels.white - black[0])
        for grid in (_BODY, _CHEST)
    )
    brightest = np.argsort(-body[..., :1], axis=1)[:, : len(_BODY) // 6]
    shell, cloth = np.take_along_axis(body, brightest, axis=1).mean(axis=1), chest.mean(axis=1)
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
