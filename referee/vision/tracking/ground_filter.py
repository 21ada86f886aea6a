"""A Kalman filter for one object's place and velocity on the ground."""

from functools import lru_cache

import numpy as np
from filterpy.kalman import KalmanFilter

from referee.geometry.camera import Camera
from referee.geometry.records import Array, Point


class GroundFilter:
    """Constant velocity that dies away, disturbed by white acceleration."""

    def __init__(self, place: Array, noise: Array, speed: float, agility: float, coasting: float) -> None:
        """`speed` is the first guess's spread and `agility` its growth in one second, both in m/s.

        A velocity lasts for about `coasting` seconds.
        """
        self._agility, self._coasting = agility, coasting
        self._filter = KalmanFilter(dim_x=4, dim_z=2)
        self._filter.H = np.eye(2, 4)
        self.restart(place, noise, np.zeros(2), speed)

    def restart(self, place: Array, noise: Array, velocity: Array, speed: float) -> None:
        self._filter.x = np.concatenate([place, velocity])
        self._filter.P = np.eye(4) * speed**2
        self._filter.P[:2, :2] = noise

    @property
    def place(self) -> Array:
        return self._filter.x[:2]

    @property
    def velocity(self) -> Array:
        return self._filter.x[2:]

    @property
    def covariance(self) -> Array:
        """Of x, y and their velocities."""
        return self._filter.P

    def predict(self, seconds: float) -> None:
        transition, disturbance = _motion(round(seconds, 4), self._agility, self._coasting)
        self._filter.predict(F=transition, Q=disturbance)

    def update(self, place: Array, noise: Array) -> None:
        self._filter.update(place, R=noise)

    def loosen(self, noise: Array) -> None:
        self._filter.P[:2, :2] += noise

    def surprise(self, places: Array, noise: Array) -> Array:
        """Squared Mahalanobis distances of (..., 2) measured places from the prediction."""
        (xx, xy), (_, yy) = (self._filter.P[:2, :2] + noise).tolist()
        x, y = (places - self.place).T
        return (yy * x * x - 2 * xy * x * y + xx * y * y) / (xx * yy - xy * xy)


@lru_cache(maxsize=64)
def _motion(seconds: float, agility: float, coasting: float) -> tuple[Array, Array]:
    transition = np.array([[1, seconds], [0, np.exp(-seconds / coasting)]])
    disturbance = agility**2 * np.array([[seconds**3 / 3, seconds**2 / 2], [seconds**2 / 2, seconds]])
    return np.kron(transition, np.eye(2)), np.kron(disturbance, np.eye(2))


def sighting_noise(camera: Camera, place: Array, spread: float) -> Array:
    """The ground covariance of a place seen to within `spread` metres: a low view smears it lengthwise."""
    x, y, eye = place[0] - camera.position[0], place[1] - camera.position[1], camera.position[2]
    x, y = x / eye, y / eye
    return spread**2 * np.array([[1 + x * x, x * y], [x * y, 1 + y * y]])


def as_point(vector: Array) -> Point:
    x, y = vector.tolist()
    return x, y
