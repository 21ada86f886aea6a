"""Turning a script into the frames of a video."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from referee.sim.actors import Actor
from referee.sim.hall import Hall
from referee.sim.optics import Optics
from referee.video.frame import Frame

Script = Callable[[float], Sequence[Actor]]  # who is where at a time in seconds


def film(
    hall: Hall,
    script: Script,
    seconds: float,
    rate: int = 30,
    optics: Optics | None = None,
    light: Callable[[float], float] = lambda time: 1.0,
) -> Iterator[Frame]:
    """Frames for `referee.video.writer`, which adds the compression. The same inputs give the same frames."""
    optics, rng = replace(optics or Optics(), quality=None), np.random.default_rng(0)
    for index in range(round(seconds * rate)):
        time = index / rate
        yield Frame.from_bgr(optics.apply(hall.draw(script(time), light(time)).image, rng), index, time)
