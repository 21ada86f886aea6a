"""Sprites that are drawn once and moved about, for as long as a new drawing would look much the same."""

import math
from collections import defaultdict, deque
from collections.abc import Callable
from dataclasses import replace

import cv2
import numpy as np
from numba import njit

from referee.geometry.records import Array
from referee.sim.actors import Actor, BallActor, Figure
from referee.sim.hall import SMEAR_STEPS, Hall
from referee.sim.mesh import Finish, Mesh
from referee.sim.player import BUILDS
from referee.sim.raster import NOTHING, Sprite

KEPT = 48  # drawings of one body: a gait seen from a few sides
SMALL = 110  # pixels of height, below which a coarse mesh looks the same
# How far a drawing may be from the truth: radians of a joint, of the trunk's tilt, of the direction from
# which the body is seen, and of the height from which; and the logarithm of its size.
JOINT, TILT, TURN, ELEVATION, ZOOM = 0.2, 0.1, 0.18, 0.05, 0.15
SHADOW_SLACK = 4  # times those
STILL = 0.7  # pixels of smear that cannot be seen


class Cutout:
    """A sprite, pinned at three places in the picture."""

    def __init__(self, sprite: Sprite, width: int, likeness: Array, pins: Array, distance: float) -> None:
        self.likeness, self._distance = likeness, distance
        rows, columns = np.divmod(sprite.pixels, width)
        left, top = columns.min() - 2, rows.min() - 2
        self._patch = np.zeros((rows.max() - top + 3, columns.max() - left + 3, 5), np.float32)
        depths = np.minimum(sprite.depths, 1e6) * sprite.colours[:, 3]
        self._patch[rows - top, columns - left] = np.column_stack([sprite.colours, depths])
        self._pins = (pins - (left, top)).astype(np.float32)

    def moved(self, pins: Array, distance: float, size: tuple[int, int]) -> Sprite:
        forth = cv2.getAffineTransform(self._pins, pins.astype(np.float32))
        pixels, depths, colours = _warp(self._patch, forth, cv2.invertAffineTransform(forth), *size)
        return Sprite(pixels, depths + np.float32(distance - self._distance), colours)


class Cutouts:
    """Places are exact to a fraction of a pixel; poses are as near as the limits above."""

    def __init__(self, hall: Hall) -> None:
        self._hall, self._camera = hall, hall.camera
        self._kept: dict[tuple[Finish, bool], deque[Cutout]] = defaultdict(lambda: deque(maxlen=KEPT))

    def sprites(self, actor: Actor) -> list[Sprite]:
        """The body and its shadow."""
        hall, (x, y), eye = self._hall, actor.position, self._camera.position
        height = actor.diameter if isinstance(actor, BallActor) else BUILDS[actor.look.model].height
        bearing, away = math.atan2(y - eye[1], x - eye[0]), math.hypot(x - eye[0], y - eye[1])
        elevation, distance = math.atan2(eye[2] - height / 2, away), math.hypot(away, eye[2] - height / 2)
        step, cos, sin = height / 2, math.cos(bearing), math.sin(bearing)
        # Square to the line of sight for the body, and on the ground for its shadow.
        up = (cos * math.sin(elevation), sin * math.sin(elevation), math.cos(elevation))
        spots = [(0, 0, 0), (sin, -cos, 0), up, (0, 0, 0), (1, 0, 0), (0, 1, 0)]
        pins = self._camera.to_pixels(
            step * np.array(spots) + [(x, y, z) for z in [actor.lift] * 3 + [0] * 3]
        )
        pixels = 2 * math.dist(pins[0], pins[1])
        view = [elevation / ELEVATION, math.log(pixels + 1) / ZOOM]
        # A body that the picture's edge cuts, or the lens bends, cannot be moved as a whole.
        margin = 1.3 * pixels * np.array([0.6, 0.4])
        whole = bool(np.all((pins[2] > margin) & (pins[2] < self._camera.size - margin)))
        if isinstance(actor, BallActor):
            smear = np.nan_to_num(math.hypot(*actor.smear) * pixels / height)
            if smear < STILL:
                actor = replace(actor, smear=(0.0, 0.0))
            ball = actor.mesh(hall.bodies)
            likeness = np.array([*view, actor.lift / 0.01]) / SHADOW_SLACK
            shadow = self._reused(
                (actor.finish, True), likeness, pins[3:], 0, whole, lambda: hall.shadow(ball)
            )
            return [hall.sprite(actor, ball, min(2 + int(smear / 2), SMEAR_STEPS)), shadow]
        figure, meshes = actor, list[Mesh]()

        def mesh() -> Mesh:
            if not meshes:
                meshes.append(figure.mesh(hall.bodies, pixels < SMALL))
            return meshes[0]

        likeness = np.array([*view, *_posture(actor, bearing)])
        body = self._reused(
            (actor.finish, False), likeness, pins[:3], distance, whole, lambda: hall.sprite(figure, mesh())
        )
        likeness = np.array([*view, actor.lift / 0.01, *_posture(actor, 0)]) / SHADOW_SLACK
        shadow = self._reused((actor.finish, True), likeness, pins[3:], 0, whole, lambda: hall.shadow(mesh()))
        return [body, shadow]

    def _reused(
        self,
        key: tuple[Finish, bool],
        likeness: Array,
        pins: Array,
        distance: float,
        whole: bool,
        draw: Callable[[], Sprite],
    ) -> Sprite:
        if not np.isfinite(pins).all():
            return draw()
        kept = self._kept[key]
        if kept:
            misfits = np.abs(np.array([cutout.likeness for cutout in kept]) - likeness).max(axis=1)
            if misfits.min() < 1:
                return kept[int(misfits.argmin())].moved(pins, distance, self._camera.size)
        sprite = draw()
        if not len(sprite.pixels):
            return NOTHING
        if whole:
            kept.append(Cutout(sprite, self._camera.size[0], likeness, pins, distance))
        return sprite


def _posture(figure: Figure, bearing: float) -> list[float]:
    pose, turn = figure.pose, figure.heading - bearing
    joints = [angle / JOINT for angle in (*pose.left, *pose.right, pose.head_turn / 2, pose.head_down / 2)]
    return [*joints, pose.lean / TILT, pose.roll / TILT, math.cos(turn) / TURN, math.sin(turn) / TURN]


@njit(cache=True, nogil=True, error_model="numpy")
def _warp(patch: Array, forth: Array, back: Array, width: int, height: int) -> tuple[Array, Array, Array]:
    rows, columns = patch.shape[:2]
    spans = forth[:, :2] * np.array([columns, rows])
    low, high = forth[:, 2] + np.minimum(spans, 0).sum(axis=1), forth[:, 2] + np.maximum(spans, 0).sum(axis=1)
    left, top = max(int(low[0]), 0), max(int(low[1]), 0)
    right, bottom = max(min(int(high[0]) + 1, width), left), max(min(int(high[1]) + 1, height), top)
    room = (right - left) * (bottom - top)
    pixels, depths = np.empty(room, np.int64), np.empty(room, np.float32)
    colours, count = np.empty((room, 4), np.float32), 0
    for y in range(top, bottom):
        for x in range(left, right):
            u, v = back[0, 0] * x + back[0, 1] * y + back[0, 2], back[1, 0] * x + back[1, 1] * y + back[1, 2]
            if not (0 <= u < columns - 1 and 0 <= v < rows - 1):
                continue
            cover = _between(patch, u, v, 3)
            if cover > 0.004:
                pixels[count], depths[count] = y * width + x, _between(patch, u, v, 4) / cover
                for channel in range(4):
                    colours[count, channel] = _between(patch, u, v, channel)
                count += 1
    return pixels[:count], depths[:count], colours[:count]


@njit(cache=True, nogil=True, inline="always")
def _between(patch: Array, u: float, v: float, channel: int) -> float:
    column, row = int(u), int(v)
    across, down = u - column, v - row
    upper = (1 - across) * patch[row, column, channel] + across * patch[row, column + 1, channel]
    lower = (1 - across) * patch[row + 1, column, channel] + across * patch[row + 1, column + 1, channel]
    return (1 - down) * upper + down * lower
