"""Where a ball that cannot be seen may be: a particle filter that is told only where the ball is not.

Each particle is one course that the ball could have taken. It rolls, is touched by robots, and is stopped by
the goals. It dies when the picture shows bare turf in its place.
"""

from collections.abc import Sequence

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array, HiddenBall, Robot
from referee.vision.body import ball_box
from referee.vision.picture import Picture
from referee.vision.tracking.ball_track import BallTrack

PARTICLES = 800
FRICTION = (0.15, 0.6)  # m/s^2, from carpet to long artificial grass
# In robot heights: how far the feet reach, and the radius of what stops a ball, upright and lying.
FOOT_REACH, BODY, LYING_BODY = 0.35, 0.15, 0.4
TOUCHES_PER_SECOND = (0.3, 3.0)  # by a robot that stands, and one that walks
WALKING = 0.15  # heights a second
TOUCH_SPEED = 0.9  # the median, in robot heights a second; from a nudge to a shot it varies widely
TURF_DOUBT = 50.0  # log-likelihood that a second on bare turf costs a particle
LOST = -9.0  # log-likelihood of the whole cloud at which it no longer explains the picture

_DISC = 0.55 * np.array([(0, 0), *((np.cos(a), np.sin(a)) for a in np.arange(8) * np.pi / 4)])


class BallCloud:
    def __init__(self, track: BallTrack, camera: Camera, rng: np.random.Generator) -> None:
        self.camera, self.since, self.radius, self._rng = camera, track.seen, track.diameter / 2, rng
        mean = np.concatenate([track.filter.place, track.filter.velocity])
        states = rng.multivariate_normal(mean, track.filter.covariance, PARTICLES, method="eigh")
        self.places, self._velocities = states[:, :2], states[:, 2:]
        self._friction = rng.uniform(*FRICTION, PARTICLES)
        self._likelihood = 0.0

    @property
    def lost(self) -> bool:
        return self._likelihood < LOST

    def update(self, picture: Picture, robots: Sequence[Robot], seconds: float) -> HiddenBall:
        low, high = self.places.min(axis=0), self.places.max(axis=0)
        near = [
            robot
            for robot in robots
            if np.abs(np.clip(robot.position, low, high) - robot.position).max() < robot.height
        ]
        for robot in near:
            self._meet(robot, seconds)
        self._roll(seconds)
        pixels = self._resample(picture, seconds)
        return HiddenBall(self.since, self.places, self.radius, _hider(pixels, robots))

    def _meet(self, robot: Robot, seconds: float) -> None:
        away = self.places - robot.position
        distance = np.hypot(*away.T) + 1e-9
        away /= distance[:, None]
        chance, gap = self._rng.random(PARTICLES), (distance - self.radius) / robot.height
        closing = -(self._velocities * away).sum(axis=1)
        body = LYING_BODY if robot.fallen else BODY
        # A body is no solid disc: a ball passes between the legs, or beside a lying robot.
        blocked = (gap < body) & (chance < closing * seconds / (body * robot.height))
        self._velocities[blocked] = self._launch(away[blocked], 0.25 * closing[blocked])
        stride = np.array(robot.velocity) / (WALKING * robot.height)
        pace = min(float(np.hypot(*stride)), 1)
        rate = np.interp(pace, (0, 1), TOUCHES_PER_SECOND)
        touched = (gap < FOOT_REACH) & (1 - chance < rate * seconds)
        aim = away[touched] + stride * pace / (np.hypot(*stride) + 1e-9)
        self._velocities[touched] = self._launch(aim, np.full(len(aim), TOUCH_SPEED * robot.height))

    def _launch(self, aim: Array, speed: Array) -> Array:
        angle = np.arctan2(aim[:, 1], aim[:, 0]) + self._rng.normal(0, 0.45, len(aim))
        return (
            np.column_stack([np.cos(angle), np.sin(angle)])
            * (speed * self._rng.lognormal(0, 0.6, len(aim)))[:, None]
        )

    def _roll(self, seconds: float) -> None:
        speed = np.hypot(*self._velocities.T) + 1e-9
        self._velocities = self._velocities * np.maximum(1 - self._friction * seconds / speed, 0)[:, None]
        moved = self.places + self._velocities * seconds
        field = self.camera.field
        post_x, post_y = field.post
        (old_x, old_y), (new_x, new_y) = np.abs(self.places).T, np.abs(moved).T
        was_in, is_in = (
            (x > post_x) & (x < post_x + field.goal.depth) & (y < post_y)
            for x, y in ((old_x, old_y), (new_x, new_y))
        )
        netted = (was_in != is_in) & (np.minimum(old_x, new_x) > post_x)
        self._velocities[netted], moved[netted] = 0, self.places[netted]
        off_post = moved - np.sign(moved) * field.post
        distance = np.hypot(*off_post.T)[:, None] + 1e-9
        closing = np.minimum((self._velocities * off_post).sum(axis=1, keepdims=True) / distance, 0)
        self._velocities -= (
            1.4 * closing * off_post / distance * (distance < self.radius + field.goal.post_diameter / 2)
        )
        self.places = moved

    def _resample(self, picture: Picture, seconds: float) -> Array:
        """Keep the particles that the picture allows, and return their pixels."""
        middles = np.column_stack([self.places, np.full(PARTICLES, self.radius)])
        pixels = np.nan_to_num(self.camera.to_pixels(middles), nan=-1e4)
        size = ball_box(self.camera, self.places[0], self.radius).width / 2
        bare = picture.is_turf(pixels[:, None] + _DISC * size).mean(axis=1)
        weights = np.exp(-TURF_DOUBT * seconds * np.clip((bare - 0.3) / 0.6, 0, 1) ** 2) + 1e-12
        self._likelihood += float(np.log(weights.mean()))
        marks = (np.arange(PARTICLES) + self._rng.random()) / PARTICLES
        kept = np.minimum(np.searchsorted(np.cumsum(weights) / weights.sum(), marks), PARTICLES - 1)
        # Copies of one particle must part, or the cloud would soon stand for a single course.
        copied = (np.diff(kept, prepend=-1) == 0)[:, None]
        jitter = copied * self._rng.normal(size=(2, PARTICLES, 2))
        self.places = self.places[kept] + 0.15 * self.radius * jitter[0]
        self._velocities = (
            self._velocities[kept] + 0.08 * np.hypot(*self._velocities[kept].T)[:, None] * jitter[1]
        )
        self._friction = self._friction[kept]
        return pixels[kept]


def _hider(pixels: Array, robots: Sequence[Robot]) -> int | None:
    if not robots:
        return None
    boxes = np.array([robot.box for robot in robots])
    offsets = pixels[::16, None] - boxes[:, :2]
    shares = ((offsets >= 0) & (offsets <= boxes[:, 2:])).all(axis=-1).mean(axis=0)
    return robots[int(shares.argmax())].id if shares.max() > 0.4 else None
