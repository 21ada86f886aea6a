"""Whistles in a sound track: all at once, or as it plays."""

from collections.abc import Generator, Iterable
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

import av
import numpy as np
from scipy.ndimage import binary_closing, find_objects, label, median_filter, uniform_filter1d

from referee.geometry.records import Array
from referee.video.containers import open_file
from referee.video.recording import Recording

RATE, WINDOW = 16_000, 512  # 32 ms
BLOCK, LIVE_BLOCK = 128 * WINDOW, 4 * WINDOW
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
    tones = [_tones(time, samples) for time, samples in blocks(recording)]
    return _blasts(np.hstack(tones)) if tones else []


def whistles_as_played(recording: Recording, start: float) -> Generator[tuple[float, bool], None, None]:
    """For each stretch of sound from `start` on: its time, and whether a blast is noticed in it."""
    ear = Ear()
    with closing(blocks(recording, LIVE_BLOCK)) as sounds:
        yield from ((time, ear.notices(samples)) for time, samples in sounds if time >= start)


def blocks(recording: Recording, size: int = BLOCK) -> Generator[tuple[float, Array], None, None]:
    """Mono samples at `RATE`, each block with its time on the recording's clock."""
    start = 0.0
    for part in recording.parts:
        yield from _blocks(part.path, start, size)
        start += part.duration


class Ear:
    """It knows only the past, so a blast is noticed about 0.2 s after it began."""

    def __init__(self) -> None:
        self._resampler = av.AudioResampler("flt", "mono", RATE, LIVE_BLOCK)
        self._recent, self._time, self._last_blast = np.empty((4, 0)), 0.0, -1.0

    def hear(self, sounds: Iterable[av.AudioFrame]) -> int:
        """How many blasts are noticed."""
        blocks = (block for sound in sounds for block in self._resampler.resample(sound))
        return sum(self.notices(block.to_ndarray()[0]) for block in blocks)

    def notices(self, samples: Array) -> bool:
        start, self._time = self._time, self._time + len(samples) / RATE
        kept = self._recent[:, self._recent[0] > start - USUAL_SECONDS]
        self._recent = np.hstack([kept, _tones(start, samples)])
        fresh = [t for t in _blasts(self._recent) if t > max(self._last_blast + SHORTEST_SECONDS, start - 1)]
        self._last_blast = max(fresh, default=self._last_blast)
        return bool(fresh)


def _blasts(tones: Array) -> list[float]:
    times, tone, around, voice = tones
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


def _tones(start: float, samples: Array) -> Array:
    """Rows: each window's time, and the power of its strongest tone, the sound around it, and voices."""
    pitches, taper = np.fft.rfftfreq(WINDOW, 1 / RATE), np.hanning(WINDOW)
    band, *others = ((pitches >= low) & (pitches <= high) for low, high in (PITCHES, AROUND, VOICE))
    windows = samples[: len(samples) // WINDOW * WINDOW].reshape(-1, WINDOW)
    power = np.abs(np.fft.rfft(windows * taper)) ** 2
    tone = WARBLE * uniform_filter1d(power, WARBLE)[:, band].max(axis=1)
    times = start + np.arange(len(power)) * WINDOW / RATE
    return np.array([times, tone, *(power[:, other].sum(axis=1) for other in others)])


def _blocks(path: Path, start: float, size: int) -> Generator[tuple[float, Array], None, None]:
    # Damage is told by the reader of the pictures; the sound simply ends there.
    with open_file(path) as container, suppress(av.FFmpegError, ValueError, IndexError):
        if not container.streams.audio:
            return
        video, audio = container.streams.video[0], container.streams.audio[0]
        start += sum(
            sign * float((s.start_time or 0) * (s.time_base or 0)) for sign, s in ((1, audio), (-1, video))
        )
        resampler = av.AudioResampler("flt", "mono", RATE, size)
        for frame in chain(container.decode(audio), [None]):
            for block in resampler.resample(frame):
                yield start, block.to_ndarray()[0]
                start += block.samples / RATE
