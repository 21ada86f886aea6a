"""The colour that a track is known by, and the one that it shows now, as probabilities of `COLOURS`."""

import math

import numpy as np

from referee.geometry.records import Array

WEIGHT = 6.0  # of a clash, against the cost of a wrong place
MISREAD = 0.2  # the likeness that even another colour has, as a reading may be wrong
USUAL_LOOKS, LATELY_LOOKS = 100, 3
STRANGE = 3.5  # the clash at which a jersey is another one


class Jersey:
    def __init__(self, reading: Array) -> None:
        self.usual = self.lately = np.exp(reading)
        self._looks = 0.3

    def add(self, reading: Array, weight: float, learn: bool) -> None:
        """`reading` is in log-probabilities. One that may be of a neighbour is not learnt from."""
        self.lately = self.lately + weight / LATELY_LOOKS * (np.exp(reading) - self.lately)
        if learn:
            self._looks = min(self._looks + weight, USUAL_LOOKS)
            self.usual = self.usual + weight / self._looks * (np.exp(reading) - self.usual)

    def clash(self, colours: Array) -> float:
        return -WEIGHT * math.log(max(np.sqrt(self.usual * colours).sum(), MISREAD))

    @property
    def is_strange(self) -> bool:
        return self.clash(self.lately) > STRANGE

    def owns(self, strange: "Jersey", unseen: bool) -> bool:
        """Whether that track now shows this colour, while this one is unseen or shows the other's."""
        mistaken = unseen or strange.clash(self.lately) < self.clash(self.lately)
        return mistaken and self.clash(strange.lately) < STRANGE / 2

    def exchange(self, other: "Jersey") -> None:
        self.usual, other.usual = other.usual, self.usual
        self._looks, other._looks = other._looks, self._looks
