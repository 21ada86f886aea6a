"""The turf in a picture, and points along the middle of the bright lines on it."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.ndimage import map_coordinates
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from referee.geometry.records import Array
from referee.vision.calibration.errors import CalibrationError

# Every picture is first brought to this many pixels, so a "pixel" in this package is a share of the picture.
WORKING_AREA = 1280 * 720
MIN_SIDE = 100  # pixels of the source
SCALES = (1.0, 2.0, 4.0, 8.0)  # Gaussian widths, for lines from under 1 to about 30 pixels wide
GREEN_HUES = (62, 185)  # degrees
TURF_HUES = (-45, 80)  # around the commonest green; glare from windows turns turf blue
MIN_TURF = 0.08  # share of the picture
MIN_CONTRAST = 0.04  # of a line over the turf beside it
MIN_CHAIN = 14  # pixels
MIN_LINE_LENGTH = 500  # pixels of line in all


@dataclass(frozen=True, eq=False)
class View:
    """What calibration knows of a picture, at the working size."""

    lightness: Array
    whiteness: Array  # the darkest of the three colours, in which a shaded post still stands out from turf
    turf: Array
    points: Array  # (n, 2) pixels, about one pixel apart along each line
    normals: Array  # (n, 2) unit vectors across the line
    lengths: Array  # pixels of line that each point stands for
    chains: Array  # which unbroken curve each point is on
    unit: float  # pixels in half the picture's width
    middle: Array

    @property
    def size(self) -> tuple[int, int]:
        return self.turf.shape[1], self.turf.shape[0]

    def to_places(self, pixels: Array) -> Array:
        return (pixels - self.middle) / self.unit

    def to_pixels(self, places: Array) -> Array:
        return places * self.unit + self.middle

    def inside(self, pixels: Array) -> Array:
        return (np.abs(pixels - self.middle) <= self.middle).all(axis=-1)


def working_copy(picture: Array) -> Array:
    height, width = picture.shape[:2]
    if min(width, height) < MIN_SIDE:
        raise CalibrationError(f"a {width}x{height} picture is too small to show a field")
    zoom = np.sqrt(WORKING_AREA / (width * height))
    size = round(width * zoom), round(height * zoom)
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC)


def find_lines(picture: Array) -> View:
    picture = working_copy(picture)
    turf, size = _turf(picture), picture.shape[1::-1]
    lightness = cv2.cvtColor(picture.astype(np.float32), cv2.COLOR_BGR2GRAY)
    ridges = np.vstack([_chained(_ridges(lightness, turf, scale)) for scale in SCALES])
    ridges = _chained(_best_scale(ridges))
    if len(ridges) < MIN_LINE_LENGTH:
        raise CalibrationError("too few field lines can be seen on the turf")
    points, normals = ridges[:, :2].copy(), ridges[:, 2:4].copy()
    lengths = 3 / KDTree(points).query_ball_point(points, 1.5, return_length=True).clip(3)
    whiteness, middle = np.minimum.reduce(cv2.split(picture)).astype(np.float32), (np.array(size) - 1) / 2
    return View(lightness, whiteness, turf, points, normals, lengths, _chains(ridges), size[0] / 2, middle)


def sample(image: Array, pixels: Array) -> Array:
    """The values nearest to (..., 2) pixels, with the picture's edge continued outwards."""
    index = np.clip(np.rint(np.nan_to_num(pixels)), 0, np.array(image.shape[::-1]) - 1).astype(int)
    return image[index[..., 1], index[..., 0]]


def interpolate(image: Array, pixels: Array) -> Array:
    return map_coordinates(image, (pixels[..., 1], pixels[..., 0]), order=1, mode="nearest")


def _turf(picture: Array) -> Array:
    """Pixels near the commonest green, however dark: halls differ far more in light than in hue."""
    smooth = cv2.GaussianBlur(picture.astype(np.float32), (0, 0), 1.0)
    hue, saturation, value = cv2.split(cv2.cvtColor(smooth, cv2.COLOR_BGR2HSV))
    green = (hue > GREEN_HUES[0]) & (hue < GREEN_HUES[1]) & (saturation > 0.12) & (value > 8)
    if green.mean() < MIN_TURF:
        raise CalibrationError("no green turf can be seen")
    low, high = np.median(hue[green]) + TURF_HUES
    return (hue > low) & (hue < high) & (saturation > 0.2 * np.median(saturation[green]))


def _ridges(lightness: Array, turf: Array, scale: float) -> Array:
    """Steger's line points with turf on both sides, as rows of x, y, normal, strength, scale and rise."""
    smooth = cv2.GaussianBlur(lightness, (0, 0), scale)
    dx, dy, dxx, dyy, dxy = (
        cv2.Sobel(smooth, -1, across, down, ksize=1, scale=weight)
        for across, down, weight in ((1, 0, 0.5), (0, 1, 0.5), (2, 0, 1), (0, 2, 1), (1, 1, 0.25))
    )
    curvature = np.sqrt((dxx - dyy) ** 2 / 4 + dxy**2) - (dxx + dyy) / 2
    grain = np.median(np.abs(dxx + dyy)[turf][::7]) if turf.any() else 0.0
    floor = np.maximum(2.5 * grain, 0.25 * MIN_CONTRAST * smooth / scale**2)
    elongated = -(dxx + dyy) < 1.5 * curvature  # a blob curves both ways
    at = np.nonzero((curvature > floor) & elongated)
    angle = np.arctan2(-2 * dxy[at], dyy[at] - dxx[at]) / 2
    normals = np.column_stack([np.cos(angle), np.sin(angle)])
    shift = (dx[at] * normals[:, 0] + dy[at] * normals[:, 1]) / curvature[at]
    points = np.column_stack(at[::-1]) + shift[:, None] * normals
    ridges = np.column_stack([points, normals, curvature[at] * scale**1.5, np.full(len(shift), scale)])
    # A line is level along its length, and the flank of a bright spot is not.
    level = np.abs(dx[at] * normals[:, 1] - dy[at] * normals[:, 0]) < 0.8 * curvature[at] * scale
    ridges = ridges[level & (np.abs(shift) < 0.6 * np.abs(normals).max(axis=1))]

    points, reach = ridges[:, :2], ridges[:, 2:4] * (1.5 + 2 * scale)
    sides = np.array([points - reach, points + reach])
    rise = sample(smooth, points) - sample(smooth, sides)
    bright = rise.min(axis=0) > np.maximum(MIN_CONTRAST * sample(smooth, points), 0.3 * rise.max(axis=0))
    return np.column_stack([ridges, rise.min(axis=0)])[bright & sample(turf, sides).all(axis=0)]


def _best_scale(ridges: Array) -> Array:
    """Where several scales found the same line, keep the strongest."""
    keep = np.ones(len(ridges), bool)
    for scale in SCALES:
        rivals = ridges[ridges[:, 5] == scale]
        if len(rivals):
            distance, nearest = KDTree(rivals[:, :2]).query(ridges[:, :2])
            close = distance < 0.75 * np.maximum(ridges[:, 5], scale)
            keep &= ~(close & (ridges[:, 5] != scale) & (rivals[nearest, 4] > ridges[:, 4]))
    return ridges[keep]


def _chains(ridges: Array) -> Array:
    """A number for each point, shared by the points of one smooth curve."""
    first, second = KDTree(ridges[:, :2]).query_pairs(3.5, output_type="ndarray").T
    step, normal = ridges[second, :2] - ridges[first, :2], ridges[first, 2:4]
    parallel = np.abs((normal * ridges[second, 2:4]).sum(axis=1)) > np.cos(np.radians(15))
    linked = parallel & (np.abs((normal * step).sum(axis=1)) < 0.8)
    links = coo_array((np.ones(linked.sum()), (first[linked], second[linked])), shape=(len(ridges),) * 2)
    return connected_components(links, directed=False)[1]


def _chained(ridges: Array) -> Array:
    """Drop the points that belong to no smooth, long curve: grain, feet and the ball."""
    chain = _chains(ridges)
    length, rise = np.bincount(chain)[chain], np.bincount(chain, ridges[:, 6])[chain]
    long = length >= np.maximum(MIN_CHAIN, 6 * ridges[:, 5])
    # Scuffs are fainter than paint, so a faint curve has to be longer.
    paint = np.median(ridges[length >= 5 * MIN_CHAIN, 6]) if (length >= 5 * MIN_CHAIN).any() else 0.0
    return ridges[long & (rise >= 0.6 * MIN_CHAIN * paint)]
