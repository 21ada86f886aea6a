"""From a rough camera to a precise one, by measuring where the paint lies beside each drawn line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d

from referee.geometry.projection import PARAMETERS
from referee.geometry.records import Array
from referee.vision.calibration.fit import Fit, Prior, Sightings, fit_best
from referee.vision.calibration.lines import MIN_CONTRAST, View, interpolate, sample
from referee.vision.calibration.model import Drawing, Model
from referee.vision.calibration.plan import Plan

MIN_SIGHTINGS = 40
SAMPLES = 3  # of a profile, to half a line's width
PROFILE = np.arange(-9 * SAMPLES, 9 * SAMPLES + 1) / SAMPLES
BESIDE = 8  # samples from a line's middle to clean turf


def refine(
    view: View, plan: Plan, rough: Array, priors: Sequence[Prior], marks: Sightings | None = None
) -> Fit | None:
    """None if the camera loses hold of the lines. The first of the `priors` serves until they compete."""
    field, parameters, prior = plan.usual, plan.start(rough), priors[0]
    model = Model.of(field, spacing := field.half_length / 50)
    points, levers = plan.levers(lambda own: Model.of(own, spacing, like=field).points)
    # The arm of a penalty mark that points at the goal would drag the mark along, on next to no evidence.
    slides = np.zeros(len(points), bool)
    if "penalty_cross_distance" in plan.open:
        slides = levers[:, 0, plan.open.index("penalty_cross_distance")] * model.steps[:, 0] != 0
    for reach, choose in ((5, False), (3, True), (3, False), (3, False)):
        drawn = replace(model, points=points + levers @ (parameters[PARAMETERS:] - 1)).drawn(view, parameters)
        offsets = paint_offsets(view, drawn, field.line_width, reach + 0.02 * drawn.metre)
        found = np.isfinite(offsets) & ~slides[drawn.seen]
        if found.sum() < MIN_SIGHTINGS:
            return None
        places = view.to_places(drawn.pixels + offsets[:, None] * drawn.across)
        seen = np.flatnonzero(drawn.seen)[found]
        across, weights = drawn.across[found], drawn.weights[found]
        sightings = Sightings(plan, points[seen], levers[seen], places[found], across, weights)
        sightings = sightings + marks if marks else sightings
        result = fit_best(parameters, sightings, list(dict.fromkeys(priors)) if choose else [prior])
        parameters, prior = result.parameters, result.prior
    return result


def paint_offsets(view: View, drawn: Drawing, line_width: float, reach: Array) -> Array:
    """Pixels from each drawn point across to the middle of a bright line on turf. NaN if none is in reach."""
    half_width = np.maximum(line_width * drawn.metre / 2, 1)
    offsets = half_width[:, None] * PROFILE
    pixels = drawn.pixels[:, None] + offsets[..., None] * drawn.across[:, None]
    profile = interpolate(view.lightness, pixels)
    ridge = -gaussian_filter1d(profile, SAMPLES, order=2)
    before, after = np.roll(ridge, 1, axis=1), np.roll(ridge, -1, axis=1)

    turf = sample(view.turf, pixels) & view.inside(pixels)
    rises = np.array([profile - np.roll(profile, side, axis=1) for side in (BESIDE, -BESIDE)])
    good = (ridge >= before) & (ridge > after) & (np.abs(offsets) < reach[:, None])
    good &= np.roll(turf, BESIDE, axis=1) & np.roll(turf, -BESIDE, axis=1)
    good &= rises.min(axis=0) > np.maximum(2 * MIN_CONTRAST * profile, 0.4 * rises.max(axis=0))
    good[:, :BESIDE] = good[:, -BESIDE:] = False

    nearness = 1 / (1 + (2 * offsets / reach[:, None]) ** 2)
    best = np.arange(len(good)), np.where(good, rises.min(axis=0) * nearness, 0).argmax(axis=1)
    bulge = np.where(good, 2 * ridge - before - after, np.nan)[best]
    return offsets[best] + (after - before)[best] / (2 * bulge) * half_width / SAMPLES
