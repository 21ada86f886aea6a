"""From a rough camera to a precise one, by measuring where the paint lies beside each drawn line."""

import numpy as np
from scipy.ndimage import gaussian_filter1d, map_coordinates

from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.vision.calibration.fit import ANY, Fit, Sightings, fit, fit_best_lens
from referee.vision.calibration.lines import MIN_CONTRAST, View, sample
from referee.vision.calibration.model import Drawing, Model

MIN_SIGHTINGS = 40
SAMPLES = 3  # of a profile, to half a line's width
PROFILE = np.arange(-9 * SAMPLES, 9 * SAMPLES + 1) / SAMPLES
BESIDE = 8  # samples from a line's middle to clean turf


def refine(view: View, rough: Array, field: Field) -> Fit | None:
    """None if the camera loses hold of the lines."""
    model, parameters, kind = Model.of(field, field.half_length / 50), rough, ANY
    for reach, choose_lens in ((5, False), (3, True), (3, False), (3, False)):
        drawn = model.drawn(view, parameters)
        offsets = paint_offsets(view, drawn, field.line_width, reach + 0.02 * drawn.metre)
        found = np.isfinite(offsets)
        if found.sum() < MIN_SIGHTINGS:
            return None
        places = view.to_places(drawn.pixels + offsets[:, None] * drawn.across)
        sightings = Sightings(drawn.points[found], places[found], drawn.across[found], drawn.weights[found])
        if choose_lens:
            result, kind = fit_best_lens(parameters, sightings)
        else:
            result = fit(parameters, sightings, kind)
        parameters = result.parameters
    return result


def paint_offsets(view: View, drawn: Drawing, line_width: float, reach: Array) -> Array:
    """Pixels from each drawn point across to the middle of a bright line on turf. NaN if none is in reach."""
    half_width = np.maximum(line_width * drawn.metre / 2, 1)
    offsets = half_width[:, None] * PROFILE
    pixels = drawn.pixels[:, None] + offsets[..., None] * drawn.across[:, None]
    profile = map_coordinates(view.lightness, (pixels[..., 1], pixels[..., 0]), order=1, mode="nearest")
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
