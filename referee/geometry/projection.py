"""The camera's arithmetic, compiled, for many cameras and points at once.

A camera is a row of the twelve numbers named below. Places in the picture are measured from its middle in
half picture widths. docs/calibration.md writes out the formulas.
"""

import math

import numpy as np
from numba import njit

from referee.geometry.records import Array

X, Y, Z, PAN, TILT, ROLL, FOCAL, BEND, ASPECT, CENTRE_U, CENTRE_V, STRETCH = range(12)
PARAMETERS = 12
FOLD = 1.5  # just short of a right angle, where a tangent has no value and a sine turns back
# The shape of GoPro's SuperView warp, within a pixel at 720p of the one that the Gyroflow project measured:
# the sides are also stretched upwards, and the top and bottom are squeezed, most in the corners.
SIDE_STRETCH, SQUEEZE, CORNER_SQUEEZE = 0.35, 3.3, 22.0


def rotations(cameras: Array) -> Array:
    """For each camera, rows of the picture's right, its down and the optical axis, in field coordinates."""
    angles = cameras[:, PAN : ROLL + 1].T
    (cos_pan, cos_tilt, cos_roll), (sin_pan, sin_tilt, sin_roll) = np.cos(angles), np.sin(angles)
    right = np.array([cos_pan, -sin_pan, np.zeros_like(cos_pan)])
    down = np.array([-sin_pan * sin_tilt, -cos_pan * sin_tilt, -cos_tilt])
    ahead = np.array([sin_pan * cos_tilt, cos_pan * cos_tilt, -sin_tilt])
    rows = np.array([cos_roll * right + sin_roll * down, cos_roll * down - sin_roll * right, ahead])
    return np.ascontiguousarray(rows.transpose(2, 0, 1))


def angles_of(turns: Array) -> Array:
    """Pan, tilt and roll of (..., 3, 3) `rotations`."""
    ahead = turns[..., 2, :]
    pan, tilt = np.arctan2(ahead[..., 0], ahead[..., 1]), -np.arcsin(ahead[..., 2].clip(-1, 1))
    return np.stack([pan, tilt, np.arctan2(-turns[..., 0, 2], -turns[..., 1, 2])], axis=-1)


def project(cameras: Array, turns: Array, points: Array) -> Array:
    """(cameras, points, 2) places of (n, 3) points, given the cameras' `rotations`. NaN where unseen."""
    places = np.empty((len(cameras), len(points), 2))
    _project(cameras, turns, points, places, np.empty((0, 0, 2, PARAMETERS)))
    return places


def project_with_slopes(cameras: Array, points: Array) -> tuple[Array, Array]:
    """The places, and their (cameras, points, 2, 12) derivatives, which are undefined where unseen."""
    places = np.empty((len(cameras), len(points), 2))
    slopes = np.empty((*places.shape, PARAMETERS))
    _project(cameras, rotations(cameras), points, places, slopes)
    return places, slopes


def unproject(cameras: Array, places: Array) -> Array:
    """Unit (right, down, ahead) directions through (n, 2) places, for one camera or one camera a place."""
    directions = np.empty((len(places), 3))
    _unproject(cameras, places, directions)
    return directions


@njit(cache=True, nogil=True, error_model="numpy")
def _project(cameras: Array, turns: Array, points: Array, places: Array, slopes: Array) -> None:
    for c in range(len(cameras)):
        camera, turn = cameras[c], turns[c]
        focal, bend, aspect, stretch = camera[FOCAL], camera[BEND], camera[ASPECT], camera[STRETCH]
        k = math.sqrt(abs(bend) + 1e-8)
        cos_roll, sin_roll = math.cos(camera[ROLL]), math.sin(camera[ROLL])
        for p in range(len(points)):
            east, north, up = points[p, 0] - camera[X], points[p, 1] - camera[Y], points[p, 2] - camera[Z]
            x = turn[0, 0] * east + turn[0, 1] * north + turn[0, 2] * up
            y = turn[1, 0] * east + turn[1, 1] * north + turn[1, 2] * up
            z = turn[2, 0] * east + turn[2, 1] * north + turn[2, 2] * up
            off_axis = math.sqrt(x * x + y * y) + 1e-12
            angle = math.atan2(off_axis, z)
            if bend >= 0:
                radius = math.tan(k * angle) / k
                growth = 1 + (k * radius) * (k * radius)
            else:
                radius = math.sin(k * angle) / k
                growth = math.sqrt(abs(1 - (k * radius) * (k * radius)))
            if not k * angle < FOLD:
                places[c, p, 0] = places[c, p, 1] = np.nan
                continue
            scale = focal * radius / off_axis
            u, v = x * scale, y * scale * aspect
            spread = stretch * u * u
            raised = v * (1 + SIDE_STRETCH * spread)
            squeeze = math.sqrt(stretch * (SQUEEZE + CORNER_SQUEEZE * spread) + 1e-8)
            squeezed = math.asinh(squeeze * raised) / squeeze
            places[c, p, 0] = u * (1 + spread) + camera[CENTRE_U]
            places[c, p, 1] = squeezed + camera[CENTRE_V]
            if len(slopes) == 0:
                continue

            # The slopes of u and v first, then the chain rule through the warp.
            by_angle = focal * growth / (off_axis * off_axis + z * z)
            outward = (by_angle * z - scale) / (off_axis * off_axis)
            by_bend = focal * (angle * growth - radius) / ((2 if bend >= 0 else -2) * k * k * off_axis)
            slope = slopes[c, p]
            for axis in range(2):
                along, gain = (y, aspect) if axis else (x, 1.0)
                by_x = gain * (along * x * outward + scale * (1 - axis))
                by_y = gain * (along * y * outward + scale * axis)
                by_z = -gain * along * by_angle
                for i in range(3):
                    slope[axis, i] = -(by_x * turn[0, i] + by_y * turn[1, i] + by_z * turn[2, i])
                slope[axis, PAN] = slope[axis, X] * north - slope[axis, Y] * east
                slope[axis, TILT] = cos_roll * (by_z * y - by_y * z) + sin_roll * (by_z * x - by_x * z)
                slope[axis, ROLL] = by_x * y - by_y * x
                slope[axis, FOCAL] = gain * along * scale / focal
                slope[axis, BEND] = gain * along * by_bend
                slope[axis, ASPECT] = y * scale * axis
                slope[axis, CENTRE_U], slope[axis, CENTRE_V] = 1 - axis, axis
            by_raised = 1 / math.sqrt(1 + squeeze * raised * squeeze * raised)
            by_square = (raised * by_raised - squeezed) / (2 * squeeze * squeeze)
            by_spread = by_raised * v * SIDE_STRETCH + by_square * stretch * CORNER_SQUEEZE
            by_u, by_v = by_spread * 2 * stretch * u, by_raised * (1 + SIDE_STRETCH * spread)
            for i in range(CENTRE_U):
                slope[1, i] = by_u * slope[0, i] + by_v * slope[1, i]
                slope[0, i] *= 1 + 3 * spread
            slope[0, STRETCH] = u * u * u
            slope[1, STRETCH] = by_spread * u * u + by_square * (SQUEEZE + CORNER_SQUEEZE * spread)


@njit(cache=True, nogil=True, error_model="numpy")
def _unproject(cameras: Array, places: Array, directions: Array) -> None:
    for p in range(len(places)):
        camera = cameras[p % len(cameras)]
        stretch = camera[STRETCH]
        u = stretched = places[p, 0] - camera[CENTRE_U]
        for _ in range(30):  # Newton's method
            step = (u + stretch * u * u * u - stretched) / (1 + 3 * stretch * u * u)
            u -= step
            if not abs(step) > 1e-7:
                break
        spread = stretch * u * u
        squeeze = math.sqrt(stretch * (SQUEEZE + CORNER_SQUEEZE * spread) + 1e-8)
        v = math.sinh(squeeze * (places[p, 1] - camera[CENTRE_V])) / (squeeze * (1 + SIDE_STRETCH * spread))
        x, y = u / camera[FOCAL], v / (camera[FOCAL] * camera[ASPECT])
        radius, k = math.sqrt(x * x + y * y) + 1e-12, math.sqrt(abs(camera[BEND]) + 1e-8)
        if camera[BEND] >= 0:
            angle = math.atan(k * radius) / k
        else:
            angle = (math.pi / 2 if k * radius > 1 else math.asin(k * radius)) / k
        sine = math.sin(angle) / radius
        directions[p, 0], directions[p, 1], directions[p, 2] = x * sine, y * sine, math.cos(angle)
