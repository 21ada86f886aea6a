"""Everything flat in a hall: turf, lines, floor and walls."""

import cv2
import numpy as np
from numpy.random import Generator

from referee.geometry.camera import Camera
from referee.geometry.field import Field, subdivided
from referee.geometry.records import Array
from referee.sim.looks import mottling, random_colour, random_everyday_colour, random_gray, random_word, write
from referee.sim.mesh import Finish, sheet
from referee.sim.raster import Lamps, merged, rasterise

TEXEL = 0.025  # metres of floor
RAY_SPACING = 4  # pixels; between them the lens is as good as linear
WALL_SIZE = (1440, 160)  # the picture that goes round the camera
WALL_HEIGHT = 4.0
UNLIT = Lamps(np.ones(3), np.ones(3), np.empty((0, 3)), 0.0)


def random_turf(rng: Generator) -> Array:
    return random_colour(rng, (78, 155), (0.35, 0.8), (0.34, 0.74))


def draw_backdrop(camera: Camera, turf: Array, rng: Generator, clutter: float) -> Array:
    """A float32 RGB picture of the bare hall."""
    reach = np.maximum(camera.field.carpet, np.abs(camera.position[:2])) + rng.uniform(2.5, 4.5, 2)
    floor = _floor(camera.field, reach, turf, rng)
    rays = _rays(camera)
    ground = camera.position[:2] + camera.position[2] * rays[..., :2] / np.maximum(-rays[..., 2:], 0.02)
    image = _looked_up(floor, (ground + reach) / TEXEL - 0.5, camera.size)
    grain = rng.uniform(0, 0.035) * mottling(rng, camera.size, (camera.size[0] // 2, camera.size[1] // 2))
    pixels, cover = _line_cover(camera)
    flat = image.reshape(-1, 3)
    wear = 1 - rng.uniform(0, 3) * abs(grain.ravel()[pixels])
    flat[pixels] += (cover * wear)[:, None] * (random_gray(rng, 0.78, 1.08) - flat[pixels])

    to_wall = ((reach - np.sign(rays[..., :2]) * camera.position[:2]) / (abs(rays[..., :2]) + 1e-9)).min(
        axis=-1
    )
    rise = (camera.position[2] + to_wall * rays[..., 2]) / WALL_HEIGHT
    bearing = (np.arctan2(rays[..., 0], rays[..., 1]) - camera.pan) / (2 * np.pi) + 0.5
    wall = _looked_up(_walls(rng, clutter), np.dstack([bearing % 1, 1 - rise]) * WALL_SIZE, camera.size)
    cv2.copyTo(wall, (cv2.resize(rise.astype(np.float32), camera.size) > 0).view(np.uint8), image)
    return cv2.multiply(image, cv2.cvtColor(1 + grain, cv2.COLOR_GRAY2RGB))


def _rays(camera: Camera) -> Array:
    counts = [side // RAY_SPACING for side in camera.size]
    axes = [
        (np.arange(count) + 0.5) * side / count - 0.5 for side, count in zip(camera.size, counts, strict=True)
    ]
    return camera.rays(np.dstack(np.meshgrid(*axes)))


def _looked_up(texture: Array, places: Array, size: tuple[int, int]) -> Array:
    table = cv2.resize(places.astype(np.float32), size)
    return cv2.remap(texture, table[..., 0], table[..., 1], cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)


def _line_cover(camera: Camera) -> tuple[Array, Array]:
    """The pixels that painted lines touch, and the share of each that they cover."""
    pieces, white = [], Finish.of((1, 1, 1))
    for line in camera.field.lines:
        gentle = len(line) > 4  # an arc is one ribbon; lines that meet at a corner overlap there
        for stretch in [line] if gentle else np.stack([line[:-1], line[1:]], axis=1):
            points = subdivided(stretch, 0.1)
            along = np.gradient(points, axis=0)
            along *= camera.field.line_width / 2 / np.linalg.norm(along, axis=1, keepdims=True)
            if not gentle and len(points) > 3:
                points[[0, -1]] += along[[0, -1]] * [[-1], [1]]
            edges = np.stack([points + sign * along[:, ::-1] * (1, -1) for sign in (1, -1)], axis=1)
            ribbon = np.dstack([edges, np.zeros(edges.shape[:2])])
            # Short pieces keep the rectangles that are sampled small.
            for start in range(0, len(ribbon) - 1, 6):
                pieces.append(rasterise(camera, sheet(ribbon[start : start + 7], 1), white, UNLIT, samples=5))
    lines = merged(pieces)
    pixels, which = np.unique(lines.pixels, return_inverse=True)
    return pixels, np.minimum(np.bincount(which, lines.colours[:, 3]), 1)


def _floor(field: Field, reach: Array, turf: Array, rng: Generator) -> Array:
    """The ground seen from above, out to `reach` on each side of the centre mark."""
    width, height = (2 * reach / TEXEL).astype(int)
    boards = random_colour(rng, (20, 45), (0.2, 0.55), (0.35, 0.8))
    colour = [boards, random_gray(rng, 0.15, 0.7), 0.7 * random_everyday_colour(rng)][rng.integers(3)]
    floor = cv2.merge([np.full((height, width), value, np.float32) for value in colour])
    left, top = np.rint((reach - field.carpet) / TEXEL).astype(int)
    if rng.random() < 0.4:  # the tape that holds the carpet down
        floor[top - 3 : 3 - top, left - 3 : 3 - left] = random_gray(rng, 0.05, 0.5)
    floor[top:-top, left:-left] = _carpet((width - 2 * left, height - 2 * top), turf, rng)
    light = 1 + rng.uniform(0.01, 0.09) * mottling(rng, (width, height), (7, 6))
    if rng.random() < 0.12:  # sun through a window
        patch = np.zeros_like(light)
        corner, sides = rng.uniform(0.25, 0.7, 2) * (width, height), rng.uniform(20, 160, 2)
        outline = cv2.boxPoints((tuple(corner), tuple(sides), rng.uniform(0, 180)))
        cv2.fillConvexPoly(patch, outline.astype(np.int32), rng.uniform(0.15, 0.6))
        light += cv2.GaussianBlur(patch, (0, 0), rng.uniform(1, 4))
    return cv2.multiply(floor, cv2.cvtColor(light, cv2.COLOR_GRAY2RGB))


def _carpet(size: tuple[int, int], turf: Array, rng: Generator) -> Array:
    width, height = size
    tone = np.ones((height, width), np.float32)
    for cell, strongest in ((1, 0.06), (4, 0.03), (20, 0.03)):
        tone += rng.uniform(0, strongest) * mottling(rng, size, (width // cell, height // cell))
    # The carpet comes in rolls, whose pile lies different ways and whose seams show.
    rolls, roll_width = tone if rng.random() < 0.5 else tone.T, round(rng.choice([1, 2, 2, 4]) / TEXEL)
    stripes, seams = rng.uniform(0, 0.07, 2) * (rng.random(2) < 0.5) * (1, 4)
    for index, start in enumerate(range(rng.integers(roll_width), len(rolls), roll_width)):
        rolls[start : start + roll_width] *= 1 + stripes * (-1) ** index
        rolls[start] *= 1 - seams
    scuffs = np.maximum(mottling(rng, size, (width // 10, height // 10)) - 1.2, 0) * rng.uniform(0, 0.06)
    return cv2.merge([tone * value + scuffs for value in turf.tolist()])


def _walls(rng: Generator, clutter: float) -> Array:
    """Doors, windows, curtains and posters."""
    width, height = WALL_SIZE
    wall = np.tile(random_gray(rng, 0.15, 0.85).astype(np.float32), (height, width, 1))
    for _ in range(round(90 * clutter)):
        columns, rows = int(rng.integers(8, 70)), int(rng.integers(16, 100))
        left = rng.integers(width - columns)
        top = height - rows if rng.random() < 0.5 else rng.integers(height - rows)
        area = wall[top : top + rows, left : left + columns]
        area[:] = random_everyday_colour(rng)
        if rng.random() < 0.25:
            area *= 1 + 0.3 * mottling(rng, (columns, rows), (columns // 2, 2))[..., None]
        elif rng.random() < 0.4:
            write(area, random_word(rng), (2, 2, columns - 4, rows // 4), random_everyday_colour(rng))
    return wall * (1 + 0.1 * mottling(rng, WALL_SIZE, (30, 4))[..., None])
