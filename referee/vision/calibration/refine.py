"""From a rough camera to a precise one, by measuring where the paint lies beside each drawn line."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, map_coordinates

from referee.geometry.projection import PARAMETERS
from referee.geometry.records import Array
from referee.vision.calibration.fit import Fit, Prior, Sightings, fit, fit_best
from referee.vision.calibration.lines import MIN_CONTRAST, View, sample
from referee.vision.calibration.model import Drawing, Model, Strokes, paint
from referee.vision.calibration.plan import Plan

MIN_SIGHTINGS = 40
SAMPLES = 3  # of a profile, to half a line's width
PROFILE = np.arange(-9 * SAMPLES, 9 * SAMPLES + 1) / SAMPLES
BESIDE = 8  # samples from a line's middle to clean turf
BAR_HALVES = (2, 3, 4)  # samples; a bar may be thinner or thicker than the rule book says
BAR_EDGE = 3.0  # gray levels a sample
FRAME_WEIGHT = 0.3  # goals lean, and shade and nets blur a bar's edges


class Gauge:
    """Measures a plan's painted lines, or its goal frames, in a view."""

    def __init__(self, view: View, plan: Plan, strokes: Strokes = paint) -> None:
        self._view, self.plan, self._painted, usual = view, plan, strokes is paint, plan.usual
        spacing = usual.half_length / 50
        self._model = Model.of(usual, spacing, strokes)
        _, self._levers = plan.levers(lambda field: Model.of(field, spacing, strokes, usual).points)

    def sightings(self, parameters: Array, reach: float) -> Sightings:
        """Of what lies within about `reach` pixels of where a camera and its ratios draw it."""
        drawn, found, pixels = self._measured(parameters, reach)
        seen, weights = drawn.seen[found], drawn.weights[found] * (1 if self._painted else FRAME_WEIGHT)
        places = self._view.to_places(pixels)
        return Sightings(
            self.plan, self._model.points[seen], self._levers[seen], places, drawn.across[found], weights
        )

    def thickness(self, parameters: Array) -> float | None:
        """Metres between the bars' two edges. None if too few show."""
        drawn, found, pixels = self._measured(parameters, 1)
        steps = np.linspace(-1.1, 1.1, 67) * self.plan.usual.goal.post_diameter
        across = pixels + steps[:, None, None] * (drawn.across * drawn.metre[:, None])[found]
        edges = np.abs(np.gradient(_profiles(self._view.whiteness, across), axis=0))
        both = np.sqrt(edges * edges[::-1]).sum(axis=1)
        return float(2 * abs(steps[both.argmax()])) if found.sum() >= MIN_SIGHTINGS / 2 else None

    def _measured(self, parameters: Array, reach: float) -> tuple[Drawing, Array, Array]:
        usual, model = self.plan.usual, self._model
        moved = replace(model, points=model.points + self._levers @ (parameters[PARAMETERS:] - 1))
        drawn = moved.drawn(self._view, parameters)
        width = usual.line_width if self._painted else usual.goal.post_diameter
        offsets = _offsets(self._view, drawn, width, reach + 0.02 * drawn.metre, self._painted)
        found = np.isfinite(offsets)
        return drawn, found, (drawn.pixels + offsets[:, None] * drawn.across)[found]


def refine(
    rough: Array,
    gauges: Sequence[Gauge],
    priors: Sequence[Prior],
    marks: Sightings | None = None,
) -> Fit | None:
    """None if the camera loses hold of the lines. The first of the `priors` serves until they compete."""
    parameters, prior = gauges[0].plan.start(rough), priors[0]
    for reach, choose in ((5, False), (3, True), (3, False), (3, False)):
        first, *others = (gauge.sightings(parameters, reach) for gauge in gauges)
        if len(first.points) < MIN_SIGHTINGS:
            return None
        sightings = sum([*others, marks] if marks else others, first)
        if choose:
            result, prior = fit_best(parameters, sightings, priors)
        else:
            result = fit(parameters, sightings, prior)
        parameters = result.parameters
    return result


def _offsets(view: View, drawn: Drawing, width: float, reach: Array, painted: bool) -> Array:
    """Pixels from each drawn point across to the middle of a line or a bar. NaN if none is in reach."""
    half_width = np.maximum(width * drawn.metre / 2, 1)
    offsets = half_width[:, None] * PROFILE
    pixels = drawn.pixels[:, None] + offsets[..., None] * drawn.across[:, None]
    profile = _profiles(view.lightness if painted else view.whiteness, pixels)
    ridge, strength = _paint(profile, sample(view.turf, pixels)) if painted else _bar(profile)
    before, after = np.roll(ridge, 1, axis=1), np.roll(ridge, -1, axis=1)

    inside = view.inside(pixels)
    good = (strength > 0) & (ridge >= before) & (ridge > after) & (np.abs(offsets) < reach[:, None])
    good &= np.roll(inside, BESIDE, axis=1) & np.roll(inside, -BESIDE, axis=1)
    good[:, :BESIDE] = good[:, -BESIDE:] = False

    nearness = 1 / (1 + (2 * offsets / reach[:, None]) ** 2)
    best = np.arange(len(good)), np.where(good, strength * nearness, 0).argmax(axis=1)
    bulge = np.where(good, 2 * ridge - before - after, np.nan)[best]
    return offsets[best] + (after - before)[best] / (2 * bulge) * half_width / SAMPLES


def _profiles(image: Array, pixels: Array) -> Array:
    return map_coordinates(image, (pixels[..., 1], pixels[..., 0]), order=1, mode="nearest")


def _paint(profile: Array, turf: Array) -> tuple[Array, Array]:
    """What peaks in the middle of a bright line, and how far it rises above the turf on both sides."""
    rises = np.array([profile - np.roll(profile, side, axis=1) for side in (BESIDE, -BESIDE)])
    good = np.roll(turf, BESIDE, axis=1) & np.roll(turf, -BESIDE, axis=1)
    good &= rises.min(axis=0) > np.maximum(2 * MIN_CONTRAST * profile, 0.4 * rises.max(axis=0))
    return -gaussian_filter1d(profile, SAMPLES, order=2), rises.min(axis=0) * good


def _bar(profile: Array) -> tuple[Array, Array]:
    """The same for a bar, which may be lighter or darker than what is behind it: it has two edges."""
    edges = np.abs(gaussian_filter1d(profile, 0.8, order=1)) ** 0.5
    pairs = [np.roll(edges, half, axis=1) * np.roll(edges, -half, axis=1) for half in BAR_HALVES]
    ridge = max(pairs, key=lambda own: own[:, np.abs(PROFILE) < 1].max(axis=1).sum())
    return ridge, ridge * (ridge > BAR_EDGE)
