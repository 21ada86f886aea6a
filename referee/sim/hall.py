"""A hall seen by one camera, in which actors are drawn."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import cv2
import numpy as np
from numba import njit
from numpy.random import Generator

from referee.geometry.camera import Camera
from referee.geometry.records import Array, Box
from referee.sim.actors import Actor, BallActor, Bodies
from referee.sim.backdrop import draw_backdrop, random_turf
from referee.sim.mesh import Mesh
from referee.sim.props import goals, surroundings
from referee.sim.raster import NOTHING, Lamps, Sprite, merged, paint, rasterise, window

SHADOW_CELLS = 40  # along each side of the map that a shadow is worked out on
SMEAR_STEPS = 7


@dataclass(frozen=True, slots=True)
class Sighting:
    """How one actor appears."""

    box: Box  # round all of it that is inside the picture, hidden or not; pixel 0 spans 0 to 1
    visible: float  # the share of that which nothing covers; 0 if it is outside the picture
    cut_off: bool  # whether part of it lies outside the picture


@dataclass(frozen=True, slots=True, eq=False)
class Picture:
    image: Array  # BGR
    sightings: tuple[Sighting, ...]  # in the order of the actors


class Hall:
    """`clutter` runs from 0, nothing but the goals, to 1, a crowded venue. `turf` is RGB from 0 to 1."""

    def __init__(
        self, camera: Camera, bodies: Bodies, rng: Generator, clutter: float = 0.5, turf: Array | None = None
    ) -> None:
        self.camera, self.bodies = camera, bodies
        turf = random_turf(rng) if turf is None else turf
        self._lamps = random_lamps(turf, rng)
        self._shadow_depth = rng.uniform(0.08, 0.55)
        self._backdrop = draw_backdrop(camera, turf, rng, clutter)
        sprites = [rasterise(camera, *prop, self._lamps) for prop in goals(camera, rng)]
        dimmer = np.array([*[rng.uniform(0.6, 1)] * 3, 1], np.float32)  # the lamps are aimed at the field
        for prop in surroundings(camera, bodies, rng, clutter):
            sprite = rasterise(camera, *prop, self._lamps)
            sprites.append(sprite._replace(colours=sprite.colours * dimmer))
        self._props = merged(sprites)
        self.empty = self._backdrop.copy()
        paint(self.empty, self._props)

    def draw(self, actors: Sequence[Actor], light: float = 1.0) -> Picture:
        """`light` scales the brightness of the whole picture."""
        meshes = [actor.mesh(self.bodies) for actor in actors]
        sprites = [self.sprite(actor, mesh) for actor, mesh in zip(actors, meshes, strict=True)]
        moving = merged([*sprites, *map(self.shadow, meshes)])
        image = self.empty.copy()
        seen = self.repaint(image, moving.pixels, moving)
        shares = np.split(seen, np.cumsum([len(sprite.pixels) for sprite in sprites], dtype=int))
        sightings = tuple(map(self._sighting, meshes, sprites, shares))
        return Picture(developed(image, light), sightings)

    def repaint(self, image: Array, pixels: Array, moving: Sprite) -> Array:
        """Paint `pixels` afresh, with the props before and behind `moving`. Returns what shows of each."""
        touched = np.zeros(image.size // 3, bool)
        _clear(image.reshape(-1, 3), self._backdrop.reshape(-1, 3), pixels, touched)
        own, props = (np.flatnonzero(touched[sprite.pixels]) for sprite in (moving, self._props))
        return paint(image, merged([moving.take(own), self._props.take(props)]))[: len(own)]

    def sprite(self, actor: Actor, mesh: Mesh, steps: int = SMEAR_STEPS) -> Sprite:
        """A moving ball is drawn at `steps` places."""
        if not isinstance(actor, BallActor) or not any(actor.smear):
            return rasterise(self.camera, mesh, actor.finish, self._lamps)
        faint = replace(actor.finish, opacity=1 / steps)
        shifts = np.outer(np.linspace(-0.5, 0.5, steps), actor.smear)
        trail = merged([rasterise(self.camera, mesh.placed(shift), faint, self._lamps) for shift in shifts])
        pixels, first, which = np.unique(trail.pixels, return_index=True, return_inverse=True)
        colours = np.zeros((len(pixels), 4), np.float32)
        np.add.at(colours, which, trail.colours)
        return Sprite(pixels, trail.depths[first], colours)

    def _sighting(self, mesh: Mesh, sprite: Sprite, seen: Array) -> Sighting:
        if not len(sprite.pixels):
            return Sighting(Box(0, 0, 0, 0), 0.0, True)
        axes = np.ascontiguousarray(self.camera.to_pixels(mesh.vertices).T) + 0.5
        corners = np.array([np.nanmin(axes, axis=1), np.nanmax(axes, axis=1)])
        low, high = inside = np.clip(corners, 0, self.camera.size)
        visible = min(1.0, float(seen.sum() / sprite.colours[:, 3].sum()))
        return Sighting(Box(*low.tolist(), *(high - low).tolist()), visible, bool((inside != corners).any()))

    def shadow(self, mesh: Mesh) -> Sprite:
        """A dark patch where the body is close to the ground, and a faint one away from each lamp."""
        points = mesh.vertices[:: 1 + len(mesh.vertices) // 600]
        size, beams = np.ptp(points, axis=0).max(), self._lamps.beams
        close = points[points[:, 2] < 0.22 * size, :2]
        casts = [close, *(points[:, :2] - points[:, 2:] * beam[:2] / beam[2] for beam in beams)]
        corner = np.vstack(casts).min(axis=0) - 0.25 * size
        cell = (np.vstack(casts).max(axis=0) + 0.25 * size - corner) / SHADOW_CELLS
        shade: Array = np.zeros((SHADOW_CELLS, SHADOW_CELLS), np.float32)
        for cast, strength in zip(casts, (1, *np.linalg.norm(beams, axis=1)), strict=True):
            cover = np.zeros_like(shade)
            columns, rows = ((cast - corner) / cell).astype(int).T
            cover[rows, columns] = strength
            shade += cover
        blur_x, blur_y = 0.055 * size / cell
        shade = cv2.GaussianBlur(shade, (0, 0), blur_x, sigmaY=blur_y)
        outline = corner + cell * np.argwhere(shade.T > 0.02)
        (left, top), (width, height) = window(self.camera.to_pixels(outline), self.camera.size)
        if not width * height:
            return NOTHING
        rows, columns = np.mgrid[top : top + height, left : left + width]
        ground = np.nan_to_num(self.camera.to_field(np.dstack([columns, rows])), nan=1e3)
        u, v = np.moveaxis((ground - corner) / cell - 0.5, -1, 0).astype(np.float32)
        dark = np.minimum(cv2.remap(shade, u, v, cv2.INTER_LINEAR) - 0.02, 1.3) * self._shadow_depth
        colours = np.zeros((np.count_nonzero(dark > 0), 4), np.float32)
        colours[:, 3] = dark[dark > 0]
        pixels = (rows * self.camera.size[0] + columns)[dark > 0]
        return Sprite(pixels, np.full(len(pixels), np.inf, np.float32), colours)


def developed(image: Array, light: float = 1.0) -> Array:
    """A float RGB picture as 8-bit BGR."""
    return cv2.cvtColor(cv2.convertScaleAbs(image, alpha=255 * light), cv2.COLOR_RGB2BGR)


@njit(cache=True, nogil=True)
def _clear(image: Array, backdrop: Array, pixels: Array, touched: Array) -> None:
    for pixel in pixels:
        touched[pixel] = True
        for channel in range(3):
            image[pixel, channel] = backdrop[pixel, channel]


def random_lamps(turf: Array, rng: Generator) -> Lamps:
    count, direct = rng.integers(1, 4), rng.uniform(0.15, 0.55)
    bearings, slants = rng.uniform(0, 2 * np.pi, count), rng.uniform(0.2, 0.95, count)
    beams = np.column_stack(
        [np.sin(slants) * np.cos(bearings), np.sin(slants) * np.sin(bearings), np.cos(slants)]
    )
    sky = np.full(3, rng.uniform(0.95, 1.2) - 0.6 * direct)
    bounce = rng.uniform(0.2, 0.45) + rng.uniform(0.15, 0.45) * turf
    level = rng.uniform(0.72, 1.1)  # on bright turf a white robot is hardly lighter than the ground
    return Lamps(level * sky, level * bounce, level * beams * direct / count, rng.uniform(0.2, 0.55))
