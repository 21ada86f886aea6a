"""How well a fitted camera and field account for a picture."""

import math
from dataclasses import dataclass

import cv2
import numpy as np
from scipy.spatial import KDTree

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.calibration.fit import Fit
from referee.vision.calibration.lines import MIN_CONTRAST, View, sample
from referee.vision.calibration.model import Drawing, Model

SLACK_PIXELS, SLACK_METRES = 2.0, 0.03  # between a drawn line and the painted one
MARGIN = 0.3  # metres around the field in which every line must be the field's own
UPRIGHT = np.radians(15)  # a streak this near the vertical may be a leg or a goal post
CLUTTER = 40  # pixels; a shorter streak may be an arm or a caption
THINNEST = 0.7  # pixels; a thinner line may not show
MEASURABLE = 4.5  # pixels; blur decides how wide a thinner line looks
MARK_SLACK = 0.045  # metres; the marks of two known fields differ by 0.1
MARK_WORTH = 30  # pixels of line
MIN_GOAL_LINE = 60  # pixels; without a goal line, neither the field nor its length can be told
MIN_FOUND = 0.5  # of the lines in view
MAX_BARE, MAX_STRAY = 0.14, 0.17  # for each pixel of explained line
STRICTER = 1.8  # for a field that was drawn to suit the paint
MAX_NOISE = 2.0  # times what is expected of a real field


@dataclass(frozen=True)
class Evidence:
    """Lengths of line, in pixels."""

    explained: float  # painted where the field has a line
    goal_line: float  # the part of that on the goal lines
    stray: float  # painted on the field where it has none
    outside: float  # painted off the field, as a neighbouring field's lines are
    bare: float  # the field's lines that fall on unpainted turf
    drawn: float  # all the field's lines in view
    penalty_marks: int  # how many are in their place

    @property
    def score(self) -> float:
        return self.explained - self.bare + MARK_WORTH * self.penalty_marks

    def convinces(self, noise: float, fitted: bool = False) -> bool:
        """Small faults of each kind add up. `noise` is that of the fit, which may be of the field too."""
        if self.goal_line < MIN_GOAL_LINE or self.explained < max(MIN_FOUND * self.drawn, self.outside):
            return False
        bare, stray = np.array([self.bare, self.stray]) / self.explained * (STRICTER if fitted else 1)
        return math.hypot(bare / MAX_BARE, stray / MAX_STRAY, noise / MAX_NOISE) < 1


def weigh(view: View, camera: Camera) -> Evidence:
    """`camera` must have the view's size."""
    field = camera.field
    drawn = Model.of(field, field.half_length / 400).drawn(view, np.array(camera.parameters))
    slack = SLACK_PIXELS + SLACK_METRES * drawn.metre
    distance, nearest = KDTree(drawn.pixels).query(view.points)
    explained = distance < np.hypot(slack, drawn.length)[nearest]
    on_goal_line = np.isclose(np.abs(drawn.points[nearest, 0]), field.half_length)
    limits = np.array([field.half_length, field.half_width]) + MARGIN
    ground = camera.to_field(view.points)
    on_field = (np.abs(ground) < limits).all(axis=1)
    up = camera.to_pixels(np.column_stack([ground, np.full(len(ground), 0.05)])) - view.points
    upright = np.abs((up * view.normals).sum(axis=1)) < np.sin(UPRIGHT) * np.linalg.norm(up, axis=1)
    unexplained = ~explained & ~upright & ~_covered_by_goals(camera, view.points)
    unexplained &= np.bincount(view.chains, view.lengths * unexplained)[view.chains] > CLUTTER
    return Evidence(
        explained=float(view.lengths[explained].sum()),
        goal_line=float(view.lengths[explained & on_goal_line].sum()),
        stray=float(view.lengths[unexplained & on_field].sum()),
        outside=float(view.lengths[unexplained & ~on_field].sum()),
        bare=float(drawn.length[_bare(view, drawn, field.line_width * drawn.metre, slack)].sum()),
        drawn=float(drawn.length.sum()),
        penalty_marks=sum(mark_at(view, camera, side * field.penalty_mark_x) for side in (-1, 1)),
    )


def borne_out(view: View, fit: Fit | None) -> Fit | None:
    """The fit, if it accounts for the picture."""
    return (
        fit
        if fit and weigh(view, fit.rough_camera(view.size)).convinces(fit.noise, bool(fit.plan.open))
        else None
    )


def _covered_by_goals(camera: Camera, pixels: Array) -> Array:
    """Frames and nets are white lines too."""
    goal, post = camera.field.goal, np.array(camera.field.post)
    heights = np.linspace(0, goal.height + goal.post_diameter, 16)
    beyond = np.abs([camera.to_field(pixels, height) for height in heights]) - post
    depth, aside, slack = beyond[..., 0], beyond[..., 1], goal.post_diameter
    return ((depth > -slack) & (depth < goal.depth + slack) & (aside < slack)).any(axis=0)


def _bare(view: View, drawn: Drawing, width: Array, slack: Array) -> Array:
    """Where there is only even turf across a line `width` pixels wide. A hidden line is not a missing one."""
    steps = np.linspace(-1, 1, 13)[:, None, None]
    profile = drawn.pixels + steps * drawn.across * (slack + width + 1)[:, None]
    smooth = cv2.GaussianBlur(view.lightness, (0, 0), 2)  # near the camera, blades of grass glint
    lightness = np.where(width > MEASURABLE, sample(smooth, profile), sample(view.lightness, profile))
    faintest = np.quantile(lightness, 0.25, axis=0) * (1 + MIN_CONTRAST * width.clip(1, 3)) + 2
    return (width > THINNEST) & (lightness.max(axis=0) < faintest) & sample(view.turf, profile).all(axis=0)


def mark_at(view: View, camera: Camera, x: float) -> bool:
    """Whether a bright spot on the turf is centred at `x` on the field's long axis."""
    along = np.linspace(-0.3, 0.3, 61)
    pixels = camera.to_pixels(np.stack(np.meshgrid(x + along, np.linspace(-0.06, 0.06, 7)), axis=-1))
    if not (view.inside(pixels).all() and sample(view.turf, pixels[:, [0, -1]]).all()):
        return False
    profile = sample(view.lightness, pixels).mean(axis=0)
    turf, peak = np.median(profile), profile.max()
    if peak <= turf * (1 + 3 * MIN_CONTRAST):
        return False
    return bool(abs(np.average(along, weights=(profile - (turf + peak) / 2).clip(0))) < MARK_SLACK)


def painted_width(view: View, camera: Camera) -> float | None:
    """The lines' width in metres, at half their brightness. None if too few are wide enough to measure."""
    field = camera.field
    drawn = Model.of(field, field.half_length / 50).drawn(view, np.array(camera.parameters))
    steps = np.linspace(-2.5, 2.5, 101) * field.line_width
    pixels = drawn.pixels + steps[:, None, None] * drawn.across * drawn.metre[:, None]
    lightness = sample(view.lightness, pixels)
    turf, paint = lightness[[0, -1]].mean(axis=0), lightness.max(axis=0)
    clear = (field.line_width * drawn.metre > MEASURABLE) & (paint > turf * (1 + 6 * MIN_CONTRAST))
    clear &= (sample(view.turf, pixels[[0, -1]]) & view.inside(pixels[[0, -1]])).all(axis=0)
    widths = (lightness > (turf + paint) / 2).sum(axis=0) * (steps[1] - steps[0])
    return float(np.median(widths[clear])) if clear.sum() >= 20 else None
