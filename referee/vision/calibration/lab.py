"""Calibration round one goal, for a low camera that sees part of a field of any size."""

from collections.abc import Sequence

import numpy as np

from referee.geometry import projection as p
from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.calibration.bars import sharpened
from referee.vision.calibration.circle import circle_is_squashed, circle_sightings
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.evidence import borne_out, painted_width, weigh
from referee.vision.calibration.fit import CROPPED, LENS_KINDS, PLAIN, Fit, Prior, fit, trusted
from referee.vision.calibration.goalframe import GoalSeen, goal_near, goals_ahead
from referee.vision.calibration.landmarks import Marked
from referee.vision.calibration.layout import Layout
from referee.vision.calibration.likeness import Known, Widths, checked, open_plan
from referee.vision.calibration.lines import View
from referee.vision.calibration.plan import Plan, remeasured
from referee.vision.calibration.refine import refine
from referee.vision.calibration.squares import orientations, straight_pieces

GOAL_CORNERS = [f"post_{part}_right_{side}" for part in ("foot", "top") for side in ("near", "far")]
ROUGH_WEIGHT = 0.02  # of a goal that was found with a rough lens
MAX_ERROR = 0.06  # of half the field's length; facing a goal squarely leaves depth loose, but not the lines
GOALS = 3  # that get a turn
ROUGH_REACH, REACH = 4, 2  # pixels within which paint counts for a line
SQUARED = 0.002  # how closely a camera keeps to the angles and the lens that the lines gave
# Of a goal's size in the picture: how far its corners may move once the lens is known, and then miss the fit.
SAME_FRAME, TRUE_FRAME = 0.06, 0.012


def from_goal(view: View, known: Known, size: tuple[int, int]) -> Camera | None:
    """None unless a goal is found whose lines account for the picture."""
    pieces, draft = straight_pieces(view), known.draft.usual
    goals = [goal for own in orientations(view, pieces) for goal in goals_ahead(view, own, pieces, draft)]
    for goal in sorted(goals, key=lambda goal: -goal.score)[:GOALS]:
        rough = Marked(GOAL_CORNERS, view.to_places(goal.pixels), ROUGH_WEIGHT)
        found = survey(view, _placed(goal), rough)
        if found and (marked := _confirmed(view, found, rough, pieces)):
            found = convincing(view, found.plan, found.parameters, marked, found.prior)
            if found and marked.misses(found).max() < TRUE_FRAME * np.ptp(marked.places, axis=0).max():
                return _facing_away(finish(view, found, marked, known, size))
    return None


def from_marks(view: View, rough: Fit, marked: Marked) -> Fit | None:
    """As `survey`. A few marks leave the lens loose, so the lines' directions are asked first."""
    sightings, fits = marked.sightings(rough.plan, 1), []
    for level in orientations(view, straight_pieces(view)):
        turn = (level[p.PAN] - rough.parameters[p.PAN] + np.pi) % (2 * np.pi) - np.pi
        if abs(turn) < np.pi / 4:
            start = np.r_[rough.parameters[: p.PAN], rough.parameters[p.PAN] + turn, level[p.TILT :]]
            fits.append(
                fit(start, sightings, Prior(tuple(start[p.PAN :]), (SQUARED,) * (p.PARAMETERS - p.PAN)))
            )
    starts = [*sorted(fits, key=lambda own: own.cost)[: GOALS - 1], rough]
    found = [own for start in starts if (own := survey(view, start.rough_camera(view.size), marked))]
    return _best(view, found)


def survey(view: View, camera: Camera, marked: Marked) -> Fit | None:
    """The draft field and camera that the lines bear out, if any, from a rough camera that fits the marks."""
    draft = camera.field
    settled, end = marked.settled(open_plan(draft)), marked.end(draft)

    def improved(camera: Camera, reach: float, lenses: Sequence[Prior], pull: bool = False) -> Fit | None:
        camera = Layout(view, camera, end, reach).centred().measured(settled, draft)
        plan = open_plan(camera.field)
        marks, circle = marked.sightings(plan), circle_sightings(view, camera, plan) if pull else None
        return refine(view, plan, np.array(camera.parameters), lenses, marks + circle if circle else marks)

    first = improved(camera, ROUGH_REACH, [PLAIN])
    found = first and improved(first.rough_camera(view.size), REACH, LENS_KINDS)
    if not found:
        return None
    fits = [found]
    if circle_is_squashed(view, found):
        for lenses, pull in ([CROPPED], True), ([CROPPED], True), ([CROPPED, *LENS_KINDS], False):
            found = improved(found.rough_camera(view.size), REACH, lenses, pull) or found
        fits.append(found)
    return _best(view, fits)


def _best(view: View, fits: list[Fit]) -> Fit | None:
    fits = [own for own in fits if borne_out(view, own)]
    return max(fits, key=lambda own: weigh(view, own.rough_camera(view.size)).score, default=None)


def convincing(view: View, plan: Plan, start: Array, marked: Marked, lens: Prior) -> Fit | None:
    return borne_out(view, refine(view, plan, start, [lens, *LENS_KINDS], marked.sightings(plan)))


def finish(view: View, draft: Fit, marked: Marked, known: Known, size: tuple[int, int]) -> Camera:
    """The surveyed draft in metres, with the measures that the user gave."""
    camera = draft.rough_camera(view.size)
    corners = Marked(GOAL_CORNERS, marked.places).points(camera.field) * (marked.end(camera.field), 1, 1)
    widths = Widths(painted_width(view, camera), sharpened(view, camera, corners + draft.slip)[1])
    plan, start, assumed = in_metres(draft, marked, known, widths)
    if not (fit := convincing(view, plan, start, marked, draft.prior)):
        raise CalibrationError("a goal and its lines were found, but their measures are not the given ones")
    return vouched(fit, marked, size, assumed, MAX_ERROR)


def in_metres(draft: Fit, marked: Marked, known: Known, widths: Widths) -> tuple[Plan, Array, str]:
    """The plan to fit at last, the draft's camera on its usual field, and what the plan assumes."""
    plan, scale, assumed = known.plan(draft.field, draft.seen | {"goal_width"}, widths)
    start = draft.parameters[: p.PARAMETERS].copy()
    start[:3] *= scale
    start[p.X] += marked.end(draft.field) * (plan.usual.half_length - scale * draft.field.half_length)
    return plan, start, assumed


def vouched(fit: Fit, marked: Marked, size: tuple[int, int], assumed: str, max_error: float) -> Camera:
    """The camera with its uncertainty as seen from the goal, and at the fitted scale.

    A wrong length, scale or middle shifts the lines along with everything else, and so blurs no call.
    """
    if not fit.plan.open:
        return fit.camera(size)
    camera = fit.rough_camera(size).model_copy(update={"field": checked(fit.field), "assumed": assumed})
    end, change = marked.end(camera.field), np.eye(p.PARAMETERS, len(fit.parameters))
    if "length" in fit.plan.open:
        change[p.X, p.PARAMETERS + fit.plan.open.index("length")] = -end * fit.plan.usual.half_length
    free = np.zeros((p.PARAMETERS, 2))  # growing away from the goal, and sliding along its line
    free[:3, 0], free[p.Y, 1] = np.subtract(camera.position, (end * camera.field.half_length, 0, 0)), 1
    moves = camera.sensitivity(camera.field.grid[camera.sees(camera.field.grid)]).reshape(-1, p.PARAMETERS)
    change -= free @ np.linalg.lstsq(moves @ free, moves @ change)[0]
    return trusted(camera, change @ fit.covariance @ change.T, fit.miss, max_error)


def _placed(goal: GoalSeen) -> Camera:
    """The camera on its field, with the goal that it saw as the right one."""
    field, (near, far, top, _) = goal.camera.field, goal.corners
    scale = 2 * field.post[1] / (far[1] - near[1])
    position = field.half_length - scale * near[0], -scale * (near[1] + far[1]) / 2, scale
    camera = goal.camera.model_copy(update={"position": position})
    return remeasured(camera, {"goal_height": scale * top[2] - field.goal.post_diameter / 2})


def _confirmed(view: View, draft: Fit, rough: Marked, pieces: Array) -> Marked | None:
    """Lines fit a goal of any width. With the lens now known, the plainest frame must still be the same."""
    camera = draft.rough_camera(view.size)
    if goal := goal_near(view, camera, pieces):
        places = view.to_places(camera.to_pixels(sharpened(view, camera, goal.corners)[0]))
        if np.abs(places - rough.places).max() < SAME_FRAME * np.ptp(places, axis=0).max():
            return Marked(GOAL_CORNERS, places)
    return None


def _facing_away(camera: Camera) -> Camera:
    """The field looks the same from both sides, and +x is to the right in the picture."""
    if np.cos(camera.pan) >= 0:
        return camera
    (x, y, z), flip = camera.position, np.where(np.arange(p.PARAMETERS) < p.Z, -1, 1)
    doubts = tuple(map(tuple, np.multiply(camera.doubts, flip).tolist()))
    pan = camera.pan - np.pi * np.sign(camera.pan)
    return camera.model_copy(update={"position": (-x, -y, z), "pan": float(pan), "doubts": doubts})
