"""Drawing a mesh through the camera into a sprite, and laying sprites over one another by depth."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba import njit

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.sim.mesh import PRINT, Finish, Mesh

SAMPLES_PER_SPRITE = 40_000  # small things are sampled up to 4x4 times a pixel, large ones 2x2
CREASE_REACH = 0.025  # metres within which a nearer surface shades a farther one


class Lamps(NamedTuple):
    """The light on solid things. Colours are RGB."""

    sky: Array  # diffuse light from above
    bounce: Array  # and from the turf below
    beams: Array  # (n, 3) directions towards the lamps, as long as they are strong
    crease: float  # how much darker hollows are, from 0 to 1


class Sprite(NamedTuple):
    """The pixels that one thing covers."""

    pixels: Array  # (n,) row * width + column
    depths: Array  # (n,) metres from the camera
    colours: Array  # (n, 4) RGB already multiplied by the coverage, and the coverage

    def take(self, which: Array) -> "Sprite":
        return Sprite(*(values.take(which, axis=0) for values in self))


NOTHING = Sprite(np.empty(0, np.int64), np.empty(0, np.float32), np.empty((0, 4), np.float32))


def merged(sprites: Sequence[Sprite]) -> Sprite:
    return Sprite(*map(np.concatenate, zip(NOTHING, *sprites, strict=True)))


def window(pixels: Array, size: tuple[int, int]) -> tuple[Array, Array]:
    """The first pixel and the size of the picture's part round (n, 2) points; the size may be 0."""
    axes = np.ascontiguousarray(pixels.T)
    low = np.clip(np.floor(np.fmin.reduce(axes, axis=1, initial=np.inf)), 0, size)
    high = np.clip(np.ceil(np.fmax.reduce(axes, axis=1, initial=-np.inf)) + 1, low, size)
    return low.astype(int), (high - low).astype(int)


def rasterise(camera: Camera, mesh: Mesh, finish: Finish, lamps: Lamps, samples: int | None = None) -> Sprite:
    """`samples` is the number of samples along each side of a pixel."""
    pixels = camera.to_pixels(mesh.vertices)
    (left, top), (width, height) = window(pixels, camera.size)
    if not width * height:
        return NOTHING
    samples = samples or int(np.clip(math.sqrt(SAMPLES_PER_SPRITE / (width * height)), 2, 4))
    corners = (pixels - (left - 0.5, top - 0.5)) * samples - 0.5
    offsets = mesh.vertices - camera.position
    ranges = np.sqrt(np.einsum("ij,ij->i", offsets, offsets))
    depths = np.full((height * samples, width * samples), np.inf, np.float32)
    nearest = np.empty(depths.shape, np.int32)
    _find_nearest_faces(corners, ranges, mesh.faces, depths, nearest)
    reach = max(1, round(CREASE_REACH / ranges[0] * camera.lens.focal * camera.size[0] / 2 * samples))
    surface = (offsets, corners, mesh.faces, mesh.paints, mesh.spots, finish.palette, finish.picture)
    sums = np.zeros((height, width, 5), np.float32)
    _shade(*surface, finish.gloss, *lamps, reach, depths, nearest, sums)
    rows, columns = np.nonzero(sums[..., 3])
    covered = sums[rows, columns]
    colours = covered[:, :4] * np.float32(finish.opacity / samples**2)
    return Sprite((rows + top) * camera.size[0] + columns + left, covered[:, 4] / covered[:, 3], colours)


def paint(image: Array, sprite: Sprite) -> Array:
    """Lay the pixels on a float32 image, far to near. Returns how much of each can still be seen."""
    seen = np.empty(len(sprite.pixels), np.float32)
    _paint(image.reshape(-1, 3), sprite.pixels, sprite.colours, np.argsort(sprite.depths), seen)
    return seen


@njit(cache=True, nogil=True)
def _paint(image: Array, pixels: Array, colours: Array, near_first: Array, seen: Array) -> None:
    hidden = np.zeros(len(image), np.float32)
    for i in near_first:
        seen[i] = colours[i, 3] * (1 - hidden[pixels[i]])
        hidden[pixels[i]] += seen[i]
    for i in near_first[::-1]:
        for channel in range(3):
            image[pixels[i], channel] = image[pixels[i], channel] * (1 - colours[i, 3]) + colours[i, channel]


@njit(cache=True, nogil=True, error_model="numpy", inline="always")
def _weights(corners: Array, a: int, b: int, c: int, x: int, y: int) -> tuple[float, float, float]:
    """The share of each corner of a triangle in a point; all are positive inside."""
    ax, ay, bx, by = corners[a, 0] - x, corners[a, 1] - y, corners[b, 0] - x, corners[b, 1] - y
    cx, cy = corners[c, 0] - x, corners[c, 1] - y
    first, second, third = bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx
    scale = 1 / (first + second + third)
    return first * scale, second * scale, third * scale


@njit(cache=True, nogil=True, error_model="numpy")
def _find_nearest_faces(corners: Array, ranges: Array, faces: Array, depths: Array, nearest: Array) -> None:
    height, width = depths.shape
    for face in range(len(faces)):
        a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
        xs, ys = (corners[a, 0], corners[b, 0], corners[c, 0]), (corners[a, 1], corners[b, 1], corners[c, 1])
        if math.isnan(xs[0] + xs[1] + xs[2]):
            continue
        left, right = math.ceil(max(min(xs), 0.0)), math.floor(min(max(xs), width - 1.0))
        for y in range(math.ceil(max(min(ys), 0.0)), math.floor(min(max(ys), height - 1.0)) + 1):
            for x in range(left, right + 1):
                first, second, third = _weights(corners, a, b, c, x, y)
                if first >= 0 and second >= 0 and third >= 0:
                    depth = first * ranges[a] + second * ranges[b] + third * ranges[c]
                    if depth < depths[y, x]:
                        depths[y, x], nearest[y, x] = depth, face


@njit(cache=True, nogil=True, error_model="numpy")
def _light_face(
    offsets: Array, a: int, b: int, c: int, gloss: float, beams: Array
) -> tuple[float, float, float]:
    """How far the visible side of a face looks up, its direct light and its highlight."""
    x, y, z = offsets[a, 0], offsets[a, 1], offsets[a, 2]
    ux, uy, uz = offsets[b, 0] - x, offsets[b, 1] - y, offsets[b, 2] - z
    vx, vy, vz = offsets[c, 0] - x, offsets[c, 1] - y, offsets[c, 2] - z
    nx, ny, nz = uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx
    scale = math.copysign(1 / math.sqrt(nx * nx + ny * ny + nz * nz + 1e-30), -(nx * x + ny * y + nz * z))
    nx, ny, nz = nx * scale, ny * scale, nz * scale
    distance, towards = math.sqrt(x * x + y * y + z * z), 2 * (nx * x + ny * y + nz * z)
    mirror_x, mirror_y, mirror_z = x - towards * nx, y - towards * ny, z - towards * nz
    direct = highlight = 0.0
    for lamp in range(len(beams)):
        bx, by, bz = beams[lamp, 0], beams[lamp, 1], beams[lamp, 2]
        strength = math.sqrt(bx * bx + by * by + bz * bz)
        direct += max(0.0, nx * bx + ny * by + nz * bz)
        mirrored = max(0.0, (mirror_x * bx + mirror_y * by + mirror_z * bz) / (distance * strength))
        highlight += gloss * strength * mirrored**12
    return (nz + 1) / 2, direct, highlight


@njit(cache=True, nogil=True, error_model="numpy")
def _shade(
    offsets: Array,
    corners: Array,
    faces: Array,
    paints: Array,
    spots: Array,
    palette: Array,
    picture: Array,
    gloss: float,
    sky: Array,
    bounce: Array,
    beams: Array,
    crease: float,
    reach: int,
    depths: Array,
    nearest: Array,
    sums: Array,
) -> None:
    """Add each sample's colour, 1 and depth to its pixel in `sums`."""
    height, width = depths.shape
    samples = height // len(sums)
    face = a = b = c = -1
    upward = direct = highlight = 0.0
    for y in range(height):
        row = y // samples
        for x in range(width):
            depth = depths[y, x]
            if depth == np.inf:
                continue
            if face != nearest[y, x]:
                face = nearest[y, x]
                a, b, c = faces[face, 0], faces[face, 1], faces[face, 2]
                upward, direct, highlight = _light_face(offsets, a, b, c, gloss, beams)
            # A sample lies in a hollow if it is deeper than the mean of its neighbours on either side.
            across = depths[y, max(x - reach, 0)] + depths[y, min(x + reach, width - 1)]
            along = depths[max(y - reach, 0), x] + depths[min(y + reach, height - 1), x]
            hollow = min(1.0, max(0.0, depth - min(across, along) / 2) / CREASE_REACH)
            v = u = 0
            if paints[face] == PRINT:
                first, second, third = _weights(corners, a, b, c, x, y)
                across = first * spots[face, 0, 0] + second * spots[face, 1, 0] + third * spots[face, 2, 0]
                along = first * spots[face, 0, 1] + second * spots[face, 1, 1] + third * spots[face, 2, 1]
                u = min(max(int(across * picture.shape[1]), 0), picture.shape[1] - 1)
                v = min(max(int(along * picture.shape[0]), 0), picture.shape[0] - 1)
            column = x // samples
            for channel in range(3):
                colour = picture[v, u, channel] if paints[face] == PRINT else palette[paints[face], channel]
                light = upward * sky[channel] + (1 - upward) * bounce[channel] + direct
                sums[row, column, channel] += (colour * light + highlight) * (1 - crease * hollow)
            sums[row, column, 3] += 1
            sums[row, column, 4] += depth
