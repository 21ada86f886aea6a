"""How well a fitted camera and field account for a picture."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.calibration.lines import MIN_CONTRAST, View, sample
from referee.vision.calibration.model import Drawing, Model

SLACK_PIXELS, SLACK_METRES = 2.0, 0.03  # between a drawn line and the painted one
MARGIN = 0.3  # metres around the field in which every line must be the field's own
MIN_FOUND = 0.5  # of the lines in view
MAX_BARE, MAX_STRAY = 0.06, 0.2  # for each pixel of explained line


@dataclass(frozen=True)
class Evidence:
    """Lengths of line, in pixels."""

    explained: float  # painted where the field has a line
    stray: float  # painted on the field where it has none
    outside: float  # painted off the field, as a neighbouring field's lines are
    bare: float  # the field's lines that fall on unpainted turf
    drawn: float  # all the field's lines in view

    @property
    def score(self) -> float:
        return self.explained - self.bare

    @property
    def convincing(self) -> bool:
        return (
            self.explained > MIN_FOUND * self.drawn
            and self.bare < MAX_BARE * self.explained
            and self.stray < MAX_STRAY * self.explained
            and self.outside < self.explained
        )


def weigh(view: View, camera: Camera) -> Evidence:
    """`camera` must have the view's size."""
    field = camera.field
    drawn = Model.of(field, field.half_length / 400).drawn(view, np.array(camera.parameters))
    slack = SLACK_PIXELS + SLACK_METRES * drawn.metre
    distance, nearest = KDTree(drawn.pixels).query(view.points)
    explained = distance < np.hypot(slack, drawn.length)[nearest]
    limits = np.array([field.half_length, field.half_width]) + MARGIN
    on_field = (np.abs(camera.to_field(view.points)) < limits).all(axis=1)
    return Evidence(
        explained=float(view.lengths[explained].sum()),
        stray=float(view.lengths[~explained & on_field].sum()),
        outside=float(view.lengths[~explained & ~on_field].sum()),
        bare=float(drawn.length[_bare(view, drawn, slack + field.line_width * drawn.metre + 1)].sum()),
        drawn=float(drawn.length.sum()),
    )


def _bare(view: View, drawn: Drawing, reach: Array) -> Array:
    """Where there is only even turf for `reach` pixels across a line. A hidden line is not a missing one."""
    steps = np.linspace(-1, 1, 13)[:, None, None]
    profile = drawn.pixels + steps * drawn.across * reach[:, None]
    lightness = sample(view.lightness, profile)
    even = lightness.max(axis=0) < np.median(lightness, axis=0) * (1 + 3 * MIN_CONTRAST) + 2
    return even & sample(view.turf, profile).all(axis=0)
