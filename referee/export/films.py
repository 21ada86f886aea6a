"""Annotated video: the whole match, or its highlights."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from itertools import islice, pairwise
from pathlib import Path
from statistics import median

import numpy as np
from scipy.signal import resample_poly

from referee.documents import check_replaceable
from referee.errors import RefereeError
from referee.export.overlay import Overlay
from referee.export.subject import Request
from referee.geometry.records import Array
from referee.match.footage import SavedVideo, footage
from referee.video import sound
from referee.video.files import VideoFile
from referee.video.frame import Frame
from referee.video.recording import Recording
from referee.video.writer import SOUND_RATE, write_video

Span = tuple[float, float]

# Seconds before and after each event that is worth showing.
HIGHLIGHTS = {"goal": (7.0, 3.0), "save": (4.0, 2.0), "shot": (3.0, 4.0), "missed_shot": (5.0, 2.0)}
FASTEST = 60  # frames a second
MARK = "Exported by referee."  # in the file's comment


def write_annotated(request: Request) -> None:
    _film(request, [(0.0, request.subject.match.summary.duration)])


def write_highlights(request: Request) -> None:
    match, spans = request.subject.match, list[Span]()
    shown = (
        e for e in request.subject.events if e.kind in HIGHLIGHTS and e.outcome not in ("rejected", "wide")
    )
    for start, stop in sorted(
        (e.time - HIGHLIGHTS[e.kind][0], e.time + HIGHLIGHTS[e.kind][1]) for e in shown
    ):
        start, stop = max(start, 0), min(stop, match.summary.duration)
        if spans and start <= spans[-1][1] + 1:
            start, stop = spans[-1][0], max(stop, spans.pop()[1])
        spans.append((start, stop))
    if not spans:
        raise RefereeError(f"{match.folder}: it has no goal, save or shot on target to show")
    _film(request, spans)


def _film(request: Request, spans: Sequence[Span]) -> None:
    match = request.subject.match
    try:
        video = footage(match)
    except RefereeError as error:
        raise RefereeError(f"{match.folder}: its video is needed. {error}") from error
    check_replaceable(request.destination, _check_is_export, "exported video")
    with closing(video.frames()) as frames:
        times = [frame.time for frame in islice(frames, 30)]
    rate = min(max(round(1 / median([b - a for a, b in pairwise(times)] or [1])), 1), FASTEST)
    cuts = [(start, int((stop - start) * rate + 0.5) + 1) for start, stop in spans]
    overlay = Overlay(request.subject)
    pictures = (overlay.drawn_on(frame) for cut in cuts for frame in _evenly(video, *cut, rate))
    heard = (
        _sound(video, [(start, count / rate) for start, count in cuts])
        if isinstance(video, Recording)
        else None
    )
    write_video(request.path, pictures, rate, MARK + " SIMULATED" * match.summary.simulated, heard)


def _check_is_export(path: Path) -> None:
    """A recording cannot be made again."""
    if not VideoFile(path).comment.startswith(MARK):
        raise RefereeError(f"{path}: it is a recording")


def _evenly(video: Recording | SavedVideo, start: float, count: int, rate: int) -> Iterator[Frame]:
    """Frames are repeated or left out, so that a varying rate keeps time with the sound and the subtitles."""
    with closing(video.frames(start)) as frames:
        shown = following = next(frames, None)
        if shown is None:
            raise RefereeError(f"{video.name}: the video ends before {start:.1f} s")
        for step in range(count):
            while following and following.time <= start + (step + 0.5) / rate:
                shown, following = following, next(frames, None)
            yield shown


def _sound(video: Recording, cuts: Sequence[tuple[float, float]]) -> Array | None:
    """Of each start and length, joined. None if the recording is silent."""
    parts = [np.zeros(round(seconds * sound.RATE), np.float32) for _, seconds in cuts]
    for time, samples in sound.blocks(video):
        for (start, _), part in zip(cuts, parts, strict=True):
            at = round((time - start) * sound.RATE)
            within = samples[max(-at, 0) : max(len(part) - at, 0)]
            part[max(at, 0) :][: len(within)] = within
    joined = np.concatenate(parts)
    return resample_poly(joined, SOUND_RATE, sound.RATE).astype(np.float32) if joined.any() else None
