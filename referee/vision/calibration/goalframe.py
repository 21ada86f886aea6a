"""Finding a goal: two bars that stand on a painted line, and a third across their tops."""

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import cv2
import numpy as np
from scipy.signal import find_peaks

from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.vision.calibration.lines import View

COLUMNS = 560  # of the picture of the upright plane over a line
BARS = (3, 5, 7, 11, 17)  # their widths, in columns
SLENDER = (10, 42)  # a goal's width over its bars'
SHAPES = (0.35, 0.85)  # its height over its width
WIDTHS = (0.4, 6)  # its width over the camera's height
CONTRAST = 12  # gray levels at which a bar's side counts in full
FARTHEST = 4  # lines; a net's foot or the carpet's edge may lie behind the goal line
SAME_LINE = 0.025  # of the distance
MIN_BEYOND = 0.15  # goal widths that its line must run on past a post, as a net's foot does not
MIRRORED = 0.15  # goal widths by which two lines may differ in their distances from a goal that has slipped
POSTS = 10
FAINTEST_POST = 0.6  # of 3
MIN_SCORE = 0.62


class GoalSeen(NamedTuple):
    score: float  # from 0 to 1
    camera: Camera  # with the goal towards +x
    corners: Array  # (4, 3): the near and far feet, then the near and far tops

    @property
    def pixels(self) -> Array:
        return self.camera.to_pixels(self.corners)


def goals_ahead(view: View, parameters: Array, pieces: Array, field: Field) -> list[GoalSeen]:
    """The goals towards +x, best first, for a camera of `orientations`."""
    camera = Camera.from_parameters(parameters, view.size, field)
    ends = camera.to_field(pieces)
    lines = sorted(_lines(ends, pieces), reverse=True)[:FARTHEST]
    goals = [goal for line in lines for goal in _over_line(view, camera, line, ends)]
    goals = [goal for goal in goals if WIDTHS[0] < np.ptp(goal.corners[:, 1]) < WIDTHS[1]]
    distinct: list[GoalSeen] = []
    for goal in sorted(goals, key=lambda goal: -goal.score):
        near = 0.03 * np.ptp(goal.corners[:, 1])
        if all(np.abs(goal.corners - own.corners).max() > near for own in distinct):
            distinct.append(goal)
    return distinct


def goal_near(view: View, camera: Camera, pieces: Array) -> GoalSeen | None:
    """The plainest on the right goal line of a camera's own field."""
    x, y = camera.field.post
    goals = _over_line(view, camera, (x, -2 * y, 2 * y), camera.to_field(pieces))
    return max(goals, key=lambda goal: goal.score, default=None)


def _lines(ends: Array, pieces: Array) -> Iterator[tuple[float, float, float]]:
    """Lines of constant x, with the range of y that is painted, from pieces' ends on the ground."""
    steps, x = np.abs(np.diff(ends, axis=1)[:, 0]), ends[..., 0].mean(axis=1)
    lengths = np.linalg.norm(np.diff(pieces, axis=1)[:, 0], axis=1)
    left = (steps[:, 0] < 0.15 * steps[:, 1]) & (x > 0.3) & (x < 30)
    while left.any():
        own = left & (np.abs(x / x[np.where(left, lengths, 0).argmax()] - 1) < SAME_LINE)
        if lengths[own].sum() > 60:
            yield np.average(x[own], weights=lengths[own]), ends[own, :, 1].min(), ends[own, :, 1].max()
        left &= ~own


def _over_line(
    view: View, camera: Camera, line: tuple[float, float, float], ends: Array
) -> Iterator[GoalSeen]:
    x, start, end = line
    rim = 0.15 * (end - start)
    y, step = np.linspace(start - rim, end + rim, COLUMNS, retstep=True)
    z = np.arange(COLUMNS // 2) * step
    coarse = np.dstack(
        np.broadcast_arrays(x, y.reshape(-1, 4).mean(axis=1), z.reshape(-1, 4).mean(axis=1)[:, None])
    )
    table = cv2.resize(np.nan_to_num(camera.to_pixels(coarse), nan=-1).astype(np.float32), (len(y), len(z)))
    plane = cv2.remap(view.whiteness, table, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    for bar in BARS:
        upright, level = _bars(plane, bar).cumsum(axis=0), _bars(plane.T, bar).T.cumsum(axis=1)
        # A post's foot hides the turf just behind the line, as the net's stays do not.
        foot = cv2.blur(plane[bar // 2 + 1 : 2 * bar], (bar - 2, 1))
        whiter = ((foot.min(axis=0) - np.median(foot)) / (2 * CONTRAST)).clip(0, 1)
        feet = whiter * (upright[2 * bar] - upright[bar // 2]) / (2 * bar - bar // 2)
        lower = 2 * feet + upright[6 * bar] / (6 * bar)
        peaks = find_peaks(lower, height=FAINTEST_POST, distance=bar)[0]
        for near, far in combinations(np.sort(peaks[np.argsort(-lower[peaks])[:POSTS]]), 2):
            width = far - near
            tops = np.arange(int(SHAPES[0] * width), min(int(SHAPES[1] * width), len(z) - 4 * bar))
            beyond = max(y[near] - start, end - y[far]) / (width * step)
            if SLENDER[0] < width / bar < SLENDER[1] and len(tops) and beyond > MIN_BEYOND:
                posts = upright[:, [near, far]]
                crossbar = (level[tops, far] - level[tops, near]) / width
                # Posts that go on upwards have met the net's rear bar.
                above = (posts[tops + 4 * bar] - posts[tops + bar]).min(axis=1) / (3 * bar)
                scores = 2 * (crossbar - above) + posts[tops].sum(axis=1) / tops + feet[near] + feet[far]
                score = (scores.max() + 2 * _symmetry(ends, x, y[near], y[far])) / 8
                corners = [(x, y[post], z[row]) for row in (0, tops[scores.argmax()]) for post in (near, far)]
                if score > MIN_SCORE:
                    yield GoalSeen(float(score), camera, np.array(corners))


def _symmetry(ends: Array, x: float, near: float, far: float) -> float:
    """1 if two lines run towards the goal line as far to each side of the posts, less if one runs between."""
    steps, width = np.abs(np.diff(ends, axis=1)[:, 0]), far - near
    towards = (steps[:, 1] < 0.2 * steps[:, 0]) & (np.abs(ends[..., 0].max(axis=1) - x + width / 2) < width)
    aside = (ends[towards, :, 1].mean(axis=1) - (near + far) / 2) / width
    mirrored = np.abs(aside[aside > 0.5, None] + aside[aside < -0.5]).min(initial=1)
    return float(np.exp(-((mirrored / MIRRORED) ** 4))) - float((np.abs(aside) < 0.45).any()) / 2


def _bars(plane: Array, width: int) -> Array:
    """How much each pixel looks like the middle of an upright bar. It may be darker than the wall."""
    smooth = cv2.blur(plane, (max(width - 2, 1), width))
    rises = [(smooth - np.roll(smooth, side, axis=1)) / CONTRAST for side in (width, -width)]
    left, right = (np.abs(rise).clip(0, 1) * np.where(rise > 0, 1, 0.5) for rise in rises)
    return (left + right) / 8 + 0.75 * np.minimum(left, right)
