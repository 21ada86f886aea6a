"""Calibration from marks. Named ones are a start, from which the picture's lines are measured."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from referee.geometry import projection as p
from referee.geometry.camera import Camera, same_shape
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.vision.calibration import lab
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.fit import ANY, MAX_ERROR, PLAIN, Fit, fit, fit_best
from referee.vision.calibration.landmarks import Marked
from referee.vision.calibration.likeness import Known, Widths
from referee.vision.calibration.lines import View, find_lines
from referee.vision.calibration.marks_file import Marks
from referee.vision.calibration.plan import Plan

CLICK_WEIGHT = 0.4  # of a line found in a picture: a click is off by about a pixel at 720p
MAX_MISS = 0.02  # half picture widths: 13 pixels at 720p
SPARE = 2  # numbers that marks must give beyond what is fitted, or a slip could not show


def calibrate_from_marks(
    path: str | Path, field: Field | None = None, picture: Array | None = None
) -> Camera:
    """The camera that fits a marks file and, if given, the lines in its BGR picture.

    It is on `field`, or on the one that the file names, or else on a field whose measures are fitted.
    """
    path = Path(path)
    document = Marks.load(path)
    known = document.known(path.parent, field)
    try:
        if document.marks and document.size:
            return _from_marks(document, document.size, known, picture)
        if picture is not None and (
            camera := lab.from_goal(find_lines(picture), known, picture.shape[1::-1])
        ):
            return camera
        raise CalibrationError("no goal with its lines can be found in the picture; add marks")
    except CalibrationError as error:
        raise CalibrationError(f"{path}: {error}") from error


def _from_marks(document: Marks, size: tuple[int, int], known: Known, picture: Array | None) -> Camera:
    marked = document.marked(known)
    plan = Plan(known.like) if known.like and known.exact else known.draft
    if plan.open and not _both_posts(marked):
        raise CalibrationError("to fit the field's size, mark both posts of a goal; or name the field")
    draft = _agreed(_fit(marked, plan), marked, document)
    named = all(isinstance(spot, str) for spot in marked.spots)
    if named and (view := _view(picture, size)):
        if not plan.open:
            if found := lab.convincing(view, plan, draft.parameters, marked, draft.prior):
                return _agreed(found, marked, document).camera(size)
        elif found := lab.from_marks(view, draft, marked):
            return lab.finish(view, _agreed(found, marked, document), marked, known, size)
    if not plan.open:
        return draft.camera(size)

    plan, start, assumed = lab.in_metres(draft, marked, known, Widths())
    settled = marked.settled(plan)
    if "width" in set(plan.open) - settled or 2 * len(set(marked.spots)) < p.BEND + len(settled) + SPARE:
        raise CalibrationError(
            "the picture's lines do not bear the marks out, and the marks alone leave the field's size open; "
            "check them, and add marks (one on a touchline) or measures"
        )
    final = fit_best(start, marked.sightings(plan, CLICK_WEIGHT))
    return lab.vouched(_agreed(final, marked, document), marked, size, assumed, MAX_ERROR)


def _both_posts(marked: Marked) -> bool:
    return len({str(spot).split("_", 2)[2] for spot in marked.spots if str(spot).startswith("post")}) > 1


def _view(picture: Array | None, size: tuple[int, int]) -> View | None:
    """Marks need no lines, nor green turf."""
    if picture is not None and same_shape(size, picture.shape[1::-1]):
        with suppress(CalibrationError):
            return find_lines(picture)
    return None


def _fit(marked: Marked, plan: Plan) -> Fit:
    sightings = marked.sightings(plan, CLICK_WEIGHT)
    starts = _starts(marked.points(plan.usual), plan.usual)
    rough = min((fit(start, sightings, PLAIN) for start in starts), key=lambda own: own.cost)
    return fit_best(fit(rough.parameters, sightings, ANY).parameters, sightings)


def _agreed(result: Fit, marked: Marked, document: Marks) -> Fit:
    misses = marked.misses(result)
    if not misses.max() < MAX_MISS:
        raise CalibrationError(
            f"no camera fits the marks; mark {document.labels[misses.argmax()]} fits worst"
        )
    return result


def _starts(points: Array, field: Field) -> list[Array]:
    """Cameras all round the marks, looking down at their middle."""
    starts = []
    for pan in np.radians([0, 60, -60, 120, -120, 180]):
        x, y = points[:, :2].mean(axis=0) - field.half_length * np.array([np.sin(pan), np.cos(pan)])
        starts.append(np.array([x, y, 0.6 * field.half_length, pan, 0.55, 0, 1, *PLAIN.usual]))
    return starts
