"""A pea whistle's sound. It uses no numpy, which would slow every start of the speech process."""

import math
import random
import wave
from array import array
from collections.abc import Iterable, Iterator
from pathlib import Path

RATE = 22_050
PITCH, TRILL = 2900.0, 32.0  # Hz; the second is the pea going round
ATTACK, RELEASE, PAUSE = 0.015, 0.05, 0.18  # seconds


def write_whistle(path: Path, blasts: Iterable[float], volume: float) -> None:
    samples = array("h")
    for seconds in blasts:
        samples.extend(round(32767 * volume * sample) for sample in _blast(seconds))
        samples.extend([0] * round(PAUSE * RATE))
    with wave.open(str(path), "wb") as file:
        file.setparams((1, samples.itemsize, RATE, len(samples), "NONE", ""))
        file.writeframes(samples)


def _blast(seconds: float) -> Iterator[float]:
    breath, phase = random.Random(0), 0.0
    for index in range(round(seconds * RATE)):
        time = index / RATE
        pressure = min(time / ATTACK, (seconds - time) / RELEASE, 1.0)
        pea = math.sin(math.tau * TRILL * time)
        # The pitch rises with the pressure, and the pea both lowers and muffles it as it passes the slot.
        phase += math.tau * PITCH * (0.95 + 0.05 * pressure + 0.022 * pea) / RATE
        tone = 0.8 * math.sin(phase) + 0.1 * math.sin(2 * phase)
        yield pressure * ((0.78 + 0.22 * pea) * tone + 0.1 * (breath.random() - 0.5))
