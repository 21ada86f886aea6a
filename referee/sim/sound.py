"""The sound of a hall, with a referee's whistle in it."""

from collections.abc import Iterable

import numpy as np
from numpy.random import Generator
from scipy.signal import lfilter

from referee.geometry.records import Array
from referee.video.writer import SOUND_RATE

SHOUTS_EVERY = 6  # seconds


def sound_track(blasts: Iterable[tuple[float, float]], seconds: float, rng: Generator) -> Array:
    """Mono samples: a murmur, shouts, and a trilling whistle at each (start, length)."""
    samples = lfilter([0.15], [1, -0.9], rng.normal(0, 0.08, round(seconds * SOUND_RATE)))

    def add(start: float, length: float, pitch: float, trill: float, strengths: Iterable[float]) -> None:
        part = samples[round(start * SOUND_RATE) : round((start + length) * SOUND_RATE)]
        times = np.arange(len(part)) / SOUND_RATE
        phase = 2 * np.pi * np.cumsum(pitch * (1 + 0.025 * np.sin(2 * np.pi * trill * times))) / SOUND_RATE
        swell = np.clip(np.minimum(times, length - times) / 0.03, 0, 1)
        part += swell * sum(strength * np.sin(n * phase) for n, strength in enumerate(strengths, 1))

    for start in rng.uniform(0, seconds, rng.poisson(seconds / SHOUTS_EVERY)):
        add(
            start, rng.uniform(0.2, 0.8), rng.uniform(130, 420), 3, rng.uniform(0, 0.12, 9) / np.arange(1, 10)
        )
    pitch, trill = rng.uniform(2400, 3800), rng.uniform(25, 45)
    for start, length in blasts:
        add(start, length, pitch, trill, rng.uniform(0.05, 0.4) * np.array([1, 0.15]))
    return np.asarray(samples, np.float32)
