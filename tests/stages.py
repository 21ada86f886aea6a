"""The demo clip as a camera would send it, with the mishaps of a match day."""

from dataclasses import replace

import cv2
import numpy as np

from referee.pipeline.rehearsal import demo_camera, demo_frames
from tests.cameras import encoder

# Seconds of the demo: the ball rests on the far touchline, where a bump seems to put it out; blue scores.
ON_THE_LINE, GOAL = (10.7, 11.2), (15.5, 19.0)
BUMP = 20  # pixels


class Stage:
    """Call it for each frame's bytes. A stretch plays to and fro, or `once` and then stays at its end."""

    def __init__(self, protocol, rate):
        self.camera, self.shift, self.is_covered, self.is_frozen = demo_camera(), (0, 0), False, False
        self._encode, self._step = encoder(protocol, self.camera.size, rate), 30 // rate
        self._noise = np.random.default_rng(0).integers(0, 3, (800, 1280), np.uint8)
        self._last = None
        self.play(ON_THE_LINE)

    def play(self, stretch, once=False):
        count = round(30 * (stretch[1] - stretch[0]))
        frames = list(demo_frames(count, self.camera.size, stretch[0]))[:: self._step]
        self._coming = frames.copy() if once else [], frames[-3:] if once else frames + frames[::-1]

    def __call__(self, number):
        if not self.is_frozen or self._last is None:
            first, loop = self._coming
            frame = first.pop(0) if first else loop[number % len(loop)]
            y, u, v = (self._moved(p, k) for p, k in ((frame.y, 1), (frame.u, 2), (frame.v, 2)))
            if self.is_covered:
                y, u, v = cv2.blur(y, (99, 99)) // 4 + 16, np.full_like(u, 120), np.full_like(v, 135)
            self._last = replace(frame, y=cv2.add(y, self._noise[number % 80 :][: len(y)]), u=u, v=v)
        return self._encode(self._last)

    def _moved(self, plane, scale):
        right, down = (pixels // scale for pixels in self.shift)
        padded = cv2.copyMakeBorder(plane, *[BUMP] * 4, cv2.BORDER_REPLICATE)
        return padded[BUMP - down :, BUMP - right :][: plane.shape[0], : plane.shape[1]]
