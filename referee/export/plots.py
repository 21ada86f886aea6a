"""What the report's plots show. The template draws them."""

from base64 import b64encode

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from referee.export.subject import Subject
from referee.geometry.records import Point
from referee.stats.heat import heat_map
from referee.stats.index import Event
from referee.stats.timeline import HOME

BARS = 120


def heat(subject: Subject, team: int | None, player: int | None = None) -> str:
    """A PNG, in base64, that is clear where nobody was."""
    seconds = gaussian_filter(heat_map(subject.play, team, player), 0.8)
    level = np.sqrt(seconds / max(seconds.max(), 1e-9))  # or a keeper would outshine the rest
    colours = cv2.applyColorMap((60 + 195 * level).astype(np.uint8), cv2.COLORMAP_INFERNO)
    _, png = cv2.imencode(".png", np.dstack([colours, (255 * np.minimum(2.5 * level, 0.9)).astype(np.uint8)]))
    return b64encode(png.tobytes()).decode()


def shots(subject: Subject) -> list[tuple[Event, Point]]:
    """Placed as if the ends had never changed."""
    timeline, found = subject.play.timeline, [event for event in subject.events if event.kind == "shot"]
    turns = timeline.forward(timeline.tick([shot.time for shot in found]), HOME)
    return [
        (shot, (turn * shot.position[0], turn * shot.position[1]))
        for shot, turn in zip(found, turns, strict=True)
    ]


def course(subject: Subject) -> list[tuple[float, float, float]]:
    """Bars: their start and width as shares of the match, and how far the home team had the ball up, to 1."""
    ball, timeline = subject.play.ball, subject.play.timeline
    ticks = np.flatnonzero(ball.live & np.isfinite(ball.place))
    ahead = ball.place[ticks].real * timeline.forward(ticks, HOME) / subject.match.field.half_length
    bars = (
        (timeline.times[ticks] / max(subject.match.summary.duration, 1) * BARS).astype(int).clip(0, BARS - 1)
    )
    counts, sums = np.bincount(bars, minlength=BARS), np.bincount(bars, ahead.clip(-1, 1), BARS)
    return [(bar / BARS, 1 / BARS, sums[bar] / counts[bar]) for bar in np.flatnonzero(counts)]
