"""The shade of a robot's jersey, and how well each team colour explains it."""

import numpy as np

from referee.geometry.records import COLOURS, Array, Colour
from referee.vision.picture import Picture

# Sample points as (centre, across, up) weights of a robot's ellipse.
_TORSO = np.array(
    [(1, across, up) for across in np.linspace(-0.5, 0.5, 9) for up in np.linspace(0.05, 0.38, 7)]
)
_LEGS = _TORSO * (1, 1, -1.6) - (0, 0, 0.1)
_BESIDE = np.array([(1, across, up) for across in (-1.6, 1.6) for up in np.linspace(-1, 0.3, 8)])
_POINTS = np.vstack([_TORSO, _LEGS, _BESIDE])

# Video keeps far less of a small patch's colour than of its lightness, so colour counts for more.
_SCALE = np.array([1, 4, 4])
_NEUTRAL = np.array([16, 128, 128])
_YUV_OF_RGB = np.array([(0.257, 0.504, 0.098), (-0.148, -0.291, 0.439), (0.439, -0.368, -0.071)])

# Cloth as red, green and blue, in the shades that teams wear.
_CLOTHS: dict[Colour, list[tuple[int, int, int]]] = {
    "blue": [(30, 70, 190), (35, 50, 110), (70, 160, 200)],
    "red": [(200, 35, 40), (120, 35, 55)],
    "yellow": [(225, 200, 50)],
    "black": [(35, 35, 35)],
    "white": [(215, 215, 215)],
    "green": [(40, 150, 70), (30, 90, 50)],
    "orange": [(235, 125, 30)],
    "purple": [(110, 50, 160)],
    "brown": [(115, 75, 45)],
    "gray": [(100, 100, 100), (150, 150, 150)],
}
_SHADES = np.array([cloth for colour in COLOURS for cloth in _CLOTHS[colour]]) @ _YUV_OF_RGB.T * _SCALE / 219
_FIRST_SHADES = np.cumsum([0] + [len(_CLOTHS[colour]) for colour in COLOURS[:-1]])
FAINTEST = 0.1  # of its colour that a distant jersey keeps


def cloth_and_body(picture: Picture, ellipse: Array) -> Array:
    """Two shades, each a lightness (white is 1), blueness and redness: the jersey's, and the legs'."""
    colours = (
        (picture.colours(_POINTS @ ellipse).T - _NEUTRAL) * _SCALE / (picture.levels.white - _NEUTRAL[0])
    )
    torso, legs, beside = np.split(colours, [len(_TORSO), len(_TORSO) + len(_LEGS)])
    ground = np.sort(beside, axis=0)[len(beside) // 3]
    body = legs[np.argsort(((legs - ground) ** 2).sum(axis=1))[len(legs) // 2 :]].mean(axis=0)
    # The cloth is whatever on the torso is no blend of body and ground.
    blend = body - ground
    share = np.clip((torso - ground) @ blend / (blend @ blend + 1e-6), 0, 1.3)
    foreign = ((torso - ground - share[:, None] * blend) ** 2).sum(axis=1)
    cloth = np.sort(torso[np.argsort(foreign)[-(len(torso) // 4) :]], axis=0)[len(torso) // 8]
    return np.array([cloth, body])


def misfits(shades: Array) -> Array:
    """(n, colours) costs, like a chi-square, of calling each of (n, 3) shades by each of `COLOURS`."""
    lightness, hue, pure = shades[:, None, 0], shades[:, None, 1:], _SHADES[:, 1:]
    vividness = (pure**2).sum(axis=1)
    coloured = vividness > 1e-4
    kept = np.where(coloured, np.clip((hue * pure).sum(axis=-1) / (vividness + 1e-9), FAINTEST, 1.3), 1)
    spread = 0.04 + 0.15 * np.linalg.norm(hue, axis=-1)
    off_hue = ((hue - kept[..., None] * pure) ** 2).sum(axis=-1) / spread**2
    off_lightness = ((lightness - _SHADES[:, 0]) / np.where(coloured, 0.2, 0.12)) ** 2
    return np.minimum.reduceat(off_hue + off_lightness + np.abs(np.log(kept)), _FIRST_SHADES, axis=1)
