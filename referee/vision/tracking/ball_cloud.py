"""Where a ball that cannot be seen may be: a particle filter that is told only where the ball is not.

Each particle is one course that the ball could have taken. It rolls, is touched by robots, and is stopped by
the goals. It dies at once where the picture shows bare turf, and in time wherever a ball would be found.
"""

from collections.abc import Sequence

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array, HiddenBall, Robot
from referee.vision.body import ball_box
from referee.vision.picture import Picture
from referee.vision.scanner import apparent_offsets
from referee.vision.tracking.ball_track import FRICTION

PARTICLES = 800
# In robot heights: how far the feet reach, and the radius of what stops a ball, upright and lying.
FOOT_REACH, BODY, LYING_BODY = 0.35, 0.15, 0.4
TOUCHES_PER_SECOND = (0.3, 3.0)  # by a robot that stands, and one that walks
WALKING = 0.15  # heights a second
TOUCH_SPEED = 0.9  # the median, in robot heights a second; from a nudge to a shot it varies widely
TURF_DOUBT = 50.0  # log-likelihood that a second on bare turf costs a particle
# The same where no robot hides it: in the open, and in a goal. Some balls look too odd to be found at all.
OPEN_DOUBT, GOAL_DOUBT, ODD_SHARE = 4.0, 1.0, 0.1
LOST = -9.0  # log-likelihood of the whole cloud at which it no longer explains the picture

_DISC = 0.55 * np.array([(0, 0), *((np.cos(a), np.sin(a)) for a in np.arange(8) * np.pi / 4)])


class BallCloud:
    def __init__(
        self,
        camera: Camera,
        radius: float,
        since: float,
        mean: Array,
        covariance: Array,
        rng: np.random.Generator,
    ) -> None:
        """`mean` is the ball's place and velocity as it went out of sight."""
        self.camera, self.since, self.radius, self._rng = camera, since, radius, rng
        states = rng.multivariate_normal(mean, covariance, PARTICLES, method="eigh")
        self.places, self._velocities = states[:, :2], states[:, 2:]
        self._friction = rng.uniform(*FRICTION, PARTICLES)
        self._findable = rng.random(PARTICLES) > ODD_SHARE
        self._on_field_until = np.full(PARTICLES, since)
        self._likelihood = 0.0

    @property
    def lost(self) -> bool:
        return self._likelihood < LOST

    def share_near(self, place: Array, reach: float) -> float:
        """Of the particles that seem within `reach` metres of a place."""
        return float((np.hypot(*apparent_offsets(self.camera, self.places, place).T) < reach).mean())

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
        field = self.camera.field
        on_field = (np.abs(self.places) - self.radius <= (field.half_length, field.half_width)).all(axis=1)
        self._on_field_until = np.where(on_field, picture.frame.time, self._on_field_until)
        shares = self._resample(picture, robots, seconds).mean(axis=0)
        hider = robots[int(shares.argmax())].id if shares.max(initial=0) > 0.4 else None
        return HiddenBall(self.since, self.places, self.radius, self._on_field_until, hider)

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

    def _resample(self, picture: Picture, robots: Sequence[Robot], seconds: float) -> Array:
        """Keep the particles that the picture allows. Returns which robots' boxes each of them is in."""
        middles = np.column_stack([self.places, np.full(PARTICLES, self.radius)])
        pixels = np.nan_to_num(self.camera.to_pixels(middles), nan=-1e4)
        size = ball_box(self.camera, self.places[0], self.radius).width / 2
        bare = picture.is_turf(pixels[:, None] + _DISC * size).mean(axis=1)
        boxes = np.reshape([robot.box for robot in robots], (-1, 4))
        offsets = pixels[:, None] - boxes[:, :2]
        behind = ((offsets >= 0) & (offsets <= boxes[:, 2:])).all(axis=-1)
        (x, y), (post_x, post_y) = np.abs(self.places).T, self.camera.field.post
        exposed = (
            self._findable & ~behind.any(axis=1) & ((pixels >= 0) & (pixels < self.camera.size)).all(axis=1)
        )
        doubt = exposed * np.where(
            (x > post_x - self.radius) & (y < post_y + 2 * self.radius), GOAL_DOUBT, OPEN_DOUBT
        )
        weights = np.exp(-seconds * (doubt + TURF_DOUBT * np.clip((bare - 0.3) / 0.6, 0, 1) ** 2)) + 1e-12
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
        self._friction, self._findable = self._friction[kept], self._findable[kept]
        self._on_field_until = self._on_field_until[kept]
        return behind[kept]
