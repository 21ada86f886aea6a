"""Turning a script into the frames of a video. Only what has changed since the last frame is drawn again."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from referee.geometry.records import Array
from referee.sim.actors import Actor
from referee.sim.cutouts import Cutouts
from referee.sim.hall import Hall, developed
from referee.sim.optics import Optics
from referee.sim.raster import NOTHING, Sprite, merged
from referee.video.frame import BLACK, Frame

Script = Callable[[float], Sequence[Actor]]  # who is where at a time in seconds

TILE = 8  # pixels
FLICKER = 0.05  # a smaller change of light is laid over the finished picture
GRAIN_PLAY = 64  # pixels by which one field of noise is shifted from frame to frame
# From blue, green and red to BT.601's Y, U and V in studio range.
TO_YUV = np.array(
    [(0.0979, 0.5041, 0.2568, 16), (0.4392, -0.291, -0.1482, 128), (-0.0714, -0.3678, 0.4392, 128)]
)


class _Drawn(NamedTuple):
    sprite: Sprite
    tiles: Array


def film(
    hall: Hall,
    script: Script,
    seconds: float,
    rate: int = 30,
    optics: Optics | None = None,
    light: Callable[[float], float] = lambda time: 1.0,
) -> Iterator[Frame]:
    """Frames for `referee.video.writer`, which adds the compression. The same inputs give the same frames."""
    optics, rng = optics or Optics(), np.random.default_rng(0)
    canvas, (width, height) = _Canvas(hall, optics), hall.camera.size
    grain = rng.random((height + GRAIN_PLAY, width + GRAIN_PLAY), np.float32) - 0.5
    grain = np.rint(optics.noise * 12**0.5 * TO_YUV[0, :3].sum() * grain).astype(np.int8)
    glare = BLACK + 219 * optics.black
    for index in range(round(seconds * rate)):
        time = index / rate
        canvas.show(script(time), light(time))
        y, u, v = canvas.planes
        if (gain := (light(time) / canvas.light) ** optics.gamma) != 1:
            y = cv2.convertScaleAbs(y, alpha=gain, beta=glare * (1 - gain))
        u, v = (cv2.convertScaleAbs(plane, alpha=gain, beta=128 * (1 - gain)) for plane in (u, v))
        left, top = rng.integers(GRAIN_PLAY, size=2)
        y = cv2.add(y, grain[top : top + len(y), left : left + y.shape[1]], dtype=cv2.CV_8U)
        yield Frame(index, time, y, u, v)


class _Canvas:
    """The last picture, before and after the lens."""

    def __init__(self, hall: Hall, optics: Optics) -> None:
        self._hall, self._optics, self._cutouts = hall, optics, Cutouts(hall)
        self._image, (width, height) = hall.empty.copy(), hall.camera.size
        self._drawn: dict[Actor, _Drawn] = {}
        rows, columns = np.arange(height) // TILE, np.arange(width) // TILE
        self._tiles = rows[-1] + 1, columns[-1] + 1
        self._tile_of = (rows[:, None] * self._tiles[1] + columns).astype(np.int32).ravel()
        shape = np.array([height // 2, width // 2])
        self.planes: list[Array] = [np.empty(step * shape, np.uint8) for step in (2, 1, 1)]
        self.light = math.inf

    def show(self, actors: Sequence[Actor], light: float) -> None:
        if abs(light - self.light) > FLICKER * light:
            self.light = light
            self._expose(0, 0, *self._hall.camera.size)
        before = self._drawn
        self._drawn = now = {actor: before.get(actor) or self._draw(actor) for actor in actors}
        changed = [(now.get(actor) or before[actor]) for actor in before.keys() ^ now.keys()]
        if not changed:
            return
        touched = np.logical_or.reduce([own.tiles for own in changed])
        near = [own.sprite for own in now.values() if (own.tiles & touched).any()]
        pixels = np.concatenate([own.sprite.pixels for own in changed])
        self._hall.repaint(self._image, pixels, merged([NOTHING, *near]))
        _, _, patches, _ = cv2.connectedComponentsWithStats(touched.reshape(self._tiles).view(np.uint8))
        for left, top, width, height in (TILE * patches[1:, :4]).tolist():
            self._expose(left, top, left + width, top + height)

    def _draw(self, actor: Actor) -> _Drawn:
        sprite, tiles = merged(self._cutouts.sprites(actor)), np.zeros(np.prod(self._tiles), bool)
        tiles[self._tile_of[sprite.pixels]] = True
        return _Drawn(sprite, tiles)

    def _expose(self, left: int, top: int, right: int, bottom: int) -> None:
        """The lens spreads a change, and needs as much again round that."""
        reach, (height, width) = self._optics.reach // 2 * 2, self.planes[0].shape
        (x0, y0, x1, y1), (left, top, right, bottom) = (
            (max(left - rim, 0), max(top - rim, 0), min(right + rim, width), min(bottom + rim, height))
            for rim in (2 * reach, reach)
        )
        exposed = self._optics.expose(developed(self._image[y0:y1, x0:x1], self.light))
        yuv = cv2.transform(exposed[top - y0 : bottom - y0, left - x0 : right - x0], TO_YUV)
        self.planes[0][top:bottom, left:right] = yuv[..., 0]
        colours = cv2.resize(yuv, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        for channel in (1, 2):
            self.planes[channel][top // 2 : bottom // 2, left // 2 : right // 2] = colours[..., channel]
