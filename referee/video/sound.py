"""Whistles in a recording's sound track."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path

import av
import numpy as np
from scipy.ndimage import binary_closing, find_objects, label, median_filter, uniform_filter1d

from referee.geometry.records import Array
from referee.video.containers import open_file
from referee.video.recording import Recording

RATE, WINDOW = 16_000, 512  # 32 ms
BLOCK = 128 * WINDOW
PITCHES = (2000, 4500)  # Hz, of referees' whistles
AROUND = (1000, 6000)  # Hz; hum and murmur lie mostly below
VOICE = (150, 1000)  # Hz, of a vowel's first resonance
WARBLE = 9  # bins, about 280 Hz: a pea makes the pitch wander
FLUTTER = 3  # windows for which one blast may falter
PURE = 0.5  # the share of the sound around that lies in the tone
LOUD = 10.0  # times the usual power in that band; a fan or a motor is never so much louder than itself
USUAL_SECONDS, SHORTEST_SECONDS = 8.0, 0.12


def whistles(recording: Recording) -> list[float]:
    """When each blast begins. A recording without sound has none."""
    found, start = [], 0.0
    for part in recording.parts:
        found += [start + time for time in _blasts(part.path)]
        start += part.duration
    return found


def _blasts(path: Path) -> list[float]:
    blocks = list(_tones(path))
    if not blocks:
        return []
    times, tone, around, voice = np.hstack(blocks)
    # A shouted vowel's second resonance is a tone too, but it never comes without the stronger first.
    is_unvoiced = tone > voice - _usual(voice)
    heard = np.pad((tone > PURE * around) & (tone > LOUD * _usual(tone) + 1e-4) & is_unvoiced, FLUTTER)
    blown = binary_closing(heard, np.ones(FLUTTER + 1))[FLUTTER:-FLUTTER]
    runs = (run for (run,) in find_objects(label(blown)[0]))
    return [
        float(times[run.start]) for run in runs if (run.stop - run.start) * WINDOW / RATE >= SHORTEST_SECONDS
    ]


def _usual(power: Array) -> Array:
    return median_filter(power, round(USUAL_SECONDS * RATE / WINDOW), mode="reflect")


def _tones(path: Path) -> Iterator[Array]:
    """Rows: each window's time, and the power of its strongest tone, the sound around it, and voices."""
    pitches, taper = np.fft.rfftfreq(WINDOW, 1 / RATE), np.hanning(WINDOW)
    band, *others = ((pitches >= low) & (pitches <= high) for low, high in (PITCHES, AROUND, VOICE))
    for start, samples in _blocks(path):
        windows = samples[: len(samples) // WINDOW * WINDOW].reshape(-1, WINDOW)
        power = np.abs(np.fft.rfft(windows * taper)) ** 2
        tone = WARBLE * uniform_filter1d(power, WARBLE)[:, band].max(axis=1)
        times = start + np.arange(len(power)) * WINDOW / RATE
        yield np.array([times, tone, *(power[:, other].sum(axis=1) for other in others)])


def _blocks(path: Path) -> Iterator[tuple[float, Array]]:
    # Damage is told by the reader of the pictures; the sound simply ends there.
    with open_file(path) as container, suppress(av.FFmpegError, ValueError, IndexError):
        if not container.streams.audio:
            return
        video, audio = container.streams.video[0], container.streams.audio[0]
        start = sum(
            sign * float((s.start_time or 0) * (s.time_base or 0)) for sign, s in ((1, audio), (-1, video))
        )
        resampler = av.AudioResampler("flt", "mono", RATE, BLOCK)
        for frame in chain(container.decode(audio), [None]):
            for block in resampler.resample(frame):
                yield start, block.to_ndarray()[0]
                start += block.samples / RATE
