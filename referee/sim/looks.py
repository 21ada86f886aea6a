"""The colours of robots, people and balls. All are RGB with white at 1."""

import colorsys
import string
from dataclasses import dataclass
from functools import cache
from itertools import product
from typing import Literal

import cv2
import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike

from referee.geometry.records import COLOURS, Array, Colour
from referee.sim.human import HAIR, HEIGHT, SKIN
from referee.sim.mesh import Finish
from referee.sim.skeleton import Part

Model = Literal["nao", "k1", "t1", "person"]
BallStyle = Literal["spl", "fifa", "orange"]
Range = tuple[float, float]

# What people call the dark, the plain and the light kind of each colour (the xkcd colour survey, CC0).
# Black reaches as high as nine in ten black jerseys of the training sets do.
SHADES: dict[Colour, str] = {
    "blue": "00035b 0343df 95d0fc",
    "red": "840000 e50000 ff474c",
    "yellow": "d5b60a ffff14 fffe7a",
    "black": "000000 2b2b2b",
    "white": "ffffff ffffe4",
    "green": "033500 15b01a 96f97b",
    "orange": "c65102 f97306 fdaa48",
    "purple": "35063e 7e1e9c bf77f6",
    "brown": "341c02 653700 ad8150",
    "gray": "363737 929591 d8dcd6",
}
JERSEY_SIDE = 48  # pixels of the chest's picture, and of the back's


@dataclass(frozen=True, slots=True, eq=False)
class Look:
    model: Model
    finish: Finish
    jersey: Colour | None = None
    scale: float = 1.0


def random_colour(rng: Generator, hue: Range, saturation: Range, value: Range) -> Array:
    shade = rng.uniform(*hue) / 360 % 1, rng.uniform(*saturation), rng.uniform(*value)
    return np.array(colorsys.hsv_to_rgb(*shade))


def random_gray(rng: Generator, darkest: float, lightest: float) -> Array:
    return random_colour(rng, (0, 360), (0, 0.06), (darkest, lightest))


def random_everyday_colour(rng: Generator) -> Array:
    """Of clothes, bags and furniture: mostly dark or dull."""
    kind = rng.random()
    if kind < 0.6:
        return random_gray(rng, 0.03, 0.2) if kind < 0.35 else random_gray(rng, 0.25, 0.98)
    return random_colour(rng, (-170, 60) if kind < 0.93 else (60, 190), (0.25, 0.9), (0.2, 0.85))


def random_shade(jersey: Colour, rng: Generator) -> Array:
    """Cloth is duller than a screen, and dyes stray a little from the usual hue."""
    kinds = np.reshape(list(bytes.fromhex(SHADES[jersey])), (-1, 3)) / 255
    lightness = rng.uniform(0, len(kinds) - 1)
    hue, saturation, value = colorsys.rgb_to_hsv(
        *(np.interp(lightness, range(len(kinds)), own) for own in kinds.T)
    )
    return random_colour(rng, (360 * hue - 8, 360 * hue + 8), (0.6 * saturation, saturation), (value, value))


def random_word(rng: Generator) -> str:
    word = "".join(rng.choice(list(string.ascii_uppercase), rng.integers(3, 9)))
    return word if rng.random() < 0.5 else word.title()


def write(picture: Array, text: str, box: tuple[int, int, int, int], ink: ArrayLike) -> None:
    """Stretch lettering over the (left, top, width, height) of a picture."""
    letters = np.zeros((48, 40 * len(text)), np.uint8)
    cv2.putText(letters, text, (4, 36), cv2.FONT_HERSHEY_DUPLEX, 1.1, 255, 3)
    x, y, columns, rows = cv2.boundingRect(letters)
    left, top, width, height = box
    cover = cv2.resize(letters[y : y + rows, x : x + columns], (width, height), interpolation=cv2.INTER_AREA)
    area = picture[top : top + height, left : left + width]
    area += cover[..., None] / 255 * (np.asarray(ink) - area)


def mottling(rng: Generator, size: tuple[int, int], cells: tuple[int, int]) -> Array:
    """Smooth noise of about unit strength. Both sizes are (width, height)."""
    return cv2.resize(rng.standard_normal(cells[::-1], np.float32), size, interpolation=cv2.INTER_CUBIC)


def random_look(
    model: Model,
    rng: Generator,
    jersey: Colour | None = None,
    number: int | None = None,
    shade: ArrayLike | None = None,
) -> Look:
    """A robot. Team mates should share one `shade`, as from `random_shade`."""
    jersey = jersey or COLOURS[rng.integers(len(COLOURS))]
    cloth = random_shade(jersey, rng) if shade is None else np.asarray(shade, float)
    picture = _shirt(cloth, str(number or rng.integers(1, 8)), rng)
    colours = _nao_colours(rng) if model == "nao" else _booster_colours(rng)
    return Look(model, Finish(_palette(colours), picture, gloss=rng.uniform(0.1, 0.6)), jersey)


def random_clothes(rng: Generator) -> Look:
    skin = np.array([0.87, 0.66, 0.56]) * rng.uniform(0.35, 1) ** np.array([0.8, 1, 1.1])
    shirt, trousers = random_everyday_colour(rng), random_everyday_colour(rng)
    if rng.random() < 0.6:
        denim = random_colour(rng, (205, 230), (0.2, 0.55), (0.15, 0.6))
        trousers = denim if rng.random() < 0.5 else random_gray(rng, 0.03, 0.15)
    shoes = random_gray(rng, 0.75, 1) if rng.random() < 0.35 else random_everyday_colour(rng)
    colours = {
        SKIN: skin,
        HAIR: random_colour(rng, (15, 40), (0.2, 0.6), (0.04, 0.5)),
        Part.UPPER_ARM: shirt,
        Part.FOREARM: skin if rng.random() < 0.6 else shirt,
        Part.PELVIS: trousers,
        Part.THIGH: trousers,
        Part.SHIN: skin if rng.random() < 0.25 else trousers,
        Part.FOOT: shoes,
        Part.SOLE: random_gray(rng, 0.8, 1) if rng.random() < 0.5 else shoes,
    }
    picture = _shirt(shirt, random_word(rng) if rng.random() < 0.5 else "", rng)
    if rng.random() < 0.1:  # a referee's stripes
        picture[:] = np.where(np.arange(2 * JERSEY_SIDE) // 5 % 2, 0.9, 0.06)[:, None]
    return Look("person", Finish(_palette(colours), picture), scale=rng.uniform(1.55, 1.95) / HEIGHT)


def random_ball_look(rng: Generator, style: BallStyle | None = None) -> Finish:
    style = style or rng.choice(["spl", "fifa", "orange"], p=[0.55, 0.35, 0.1])
    directions = _globe()
    base = random_shade("orange", rng) if style == "orange" else random_gray(rng, 0.88, 1.05)
    picture = np.tile(base, (*directions.shape[:2], 1))
    if style == "spl":
        picture[_distance_from_pentagons() < rng.uniform(0.24, 0.31)] = random_gray(rng, 0.04, 0.22)
    if style == "fifa":
        for _ in range(rng.integers(1, 4)):
            waves = np.sin(directions @ rng.normal(0, 2.5, (3, 4)) + rng.uniform(0, 7, 4)).sum(axis=-1)
            ink = random_colour(rng, (-160, 60), (0.0, 1.0), (0.1, 0.9))
            picture[abs(waves - rng.normal()) < rng.uniform(0.1, 0.3)] = ink
    return Finish(np.zeros((1, 3)), picture, gloss=rng.uniform(0, 0.4))


@cache
def _globe() -> Array:
    """The direction of each pixel in a ball's picture."""
    down, around = np.meshgrid(np.linspace(0, np.pi, 48), np.linspace(0, 2 * np.pi, 96), indexing="ij")
    return np.stack([np.sin(down) * np.cos(around), np.sin(down) * np.sin(around), np.cos(down)], axis=-1)


@cache
def _distance_from_pentagons() -> Array:
    """The radius, in radians, of the circle within the smallest classic patch that covers each pixel."""
    golden = (1 + 5**0.5) / 2
    signs = product((-1, 1), (-golden, golden), range(3))
    centres = np.array([np.roll((0, a, b), shift) for a, b, shift in signs]) / np.hypot(1, golden)
    # A patch's corners point at the five neighbouring patches, so each side faces away from one of them.
    nearness = _globe() @ centres.T
    nearest = nearness.argmax(axis=-1)
    cosines = (centres @ centres.T)[nearest]
    towards = (nearness - cosines * nearness.max(axis=-1, keepdims=True)) / np.sqrt(0.8)
    return np.where(np.isclose(cosines, 5**-0.5), -towards, 0).max(axis=-1)


def _palette(colours: dict[Part, Array]) -> Array:
    return np.array([np.zeros(3), *(colours.get(part, colours[Part.SHELL]) for part in Part)])


def _nao_colours(rng: Generator) -> dict[Part, Array]:
    age = rng.random()
    if age < 0.48:  # the V6's dark gray
        trim = random_gray(rng, 0.3, 0.6)
    elif age < 0.88:
        trim = random_gray(rng, 0.55, 0.9)
    else:
        trim = random_shade(rng.choice(["blue", "red", "orange"]), rng)
    lit = random_colour(rng, (205, 240), (0.35, 0.8), (1.2, 3.0))
    return {
        Part.SHELL: random_colour(rng, (20, 60), (0, 0.1), (0.85, 1.0)),
        Part.TRIM: trim,
        Part.JOINT: random_gray(rng, 0.4, 0.9),
        Part.EAR: lit if rng.random() < 0.7 else random_gray(rng, 0.35, 0.75),
        Part.EYE: random_colour(rng, (0, 360), (0, 0.9), (0.5, 1.4)),
    }


def _booster_colours(rng: Generator) -> dict[Part, Array]:
    """The league's bodies are "mostly black, gray, white or silver", so each gets a quarter."""
    shell = random_shade(rng.choice(["black", "gray", "gray", "white"]), rng)
    dark = random_gray(rng, 0.08, 0.28)
    odds_of_dark = {Part.TRIM: 0.6, Part.HEAD: 0.3, Part.FOREARM: 0.3, Part.PELVIS: 0.7, Part.FOOT: 0.6}
    odds_of_dark |= {Part.THIGH: 0.15, Part.SHIN: 0.15, Part.JOINT: 1, Part.EYE: 1}
    return {part: dark if rng.random() < odds_of_dark.get(part, 0) else shell for part in Part}


def _shirt(cloth: Array, text: str, rng: Generator) -> Array:
    """The chest beside the back, each with the text and perhaps a second colour and a sponsor's patch."""
    side = JERSEY_SIDE
    picture = cloth * (1 + 0.06 * mottling(rng, (2 * side, side), (12, 8))[..., None])
    if rng.random() < 0.35:
        edging = (np.arange(2 * side) + (reach := rng.integers(2, 8))) % side < 2 * reach
        picture[:, edging] = random_shade(rng.choice(COLOURS), rng)
    ink = np.full(3, 0.06 if cloth @ (0.3, 0.6, 0.1) > 0.5 else 0.92)
    for left, height in ((0, int(rng.integers(9, 18))), (side, int(rng.integers(14, 24)))):
        if text:
            width = min(28, 2 * height * len(text) // 3)
            write(picture, text, (left + (side - width) // 2, int(rng.integers(9, 18)), width, height), ink)
        if text and rng.random() < 0.5:
            patch = ink if rng.random() < 0.6 else random_everyday_colour(rng)
            write(picture, random_word(rng), (left + 13, int(rng.choice([4, 36])), 22, 5), patch)
    return picture
