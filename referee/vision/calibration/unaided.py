"""Calibration from a picture alone: search, refine, and accept only what the picture bears out."""

from contextlib import suppress
from dataclasses import dataclass

from referee.geometry.camera import Camera
from referee.geometry.field import FIELD_NAMES, Field
from referee.geometry.records import Array
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.evidence import Evidence, painted_width, weigh
from referee.vision.calibration.fit import LENS_KINDS, Fit
from referee.vision.calibration.lab import from_goal
from referee.vision.calibration.likeness import Known
from referee.vision.calibration.lines import View, find_lines
from referee.vision.calibration.plan import Plan
from referee.vision.calibration.refine import refine
from referee.vision.calibration.search import search

MIN_LEAD = 25  # pixels of line by which the best field must beat the next
LOW = 2.5  # metres
OTHER_SCALE = 0.08
MAX_WIDENING = 1.35  # of the lines over the rule book's; overexposure alone gives up to 1.25


@dataclass(frozen=True, eq=False)
class Candidate:
    field: Field
    fit: Fit
    evidence: Evidence


def calibrate(picture: Array, field: Field | None = None) -> Camera:
    """The camera that took a BGR picture of `field`, or of whichever known field fits, or of a lab's own."""
    view, size = find_lines(picture), (picture.shape[1], picture.shape[0])
    known = [Field.load(name) for name in FIELD_NAMES]
    leaders = _leaders(view, [field] if field else known)
    if field is None and (found := _second_opinion(view, leaders, size)):
        return found
    if len(leaders) > 1:
        raise CalibrationError(f"the lines in view fit {_names(leaders)} equally well; name the field")
    if leaders:
        camera = leaders[0].fit.camera(size)
        if field is None:
            _check_scale(view, camera)
        return camera
    if field and (others := _leaders(view, known)):
        raise CalibrationError(f"the lines in the picture match {_names(others)}, not the field {field.name}")
    if found := from_goal(view, Known(field, exact=field is not None), size):
        return found
    raise CalibrationError(
        f"the lines in the picture do not match {f'the field {field.name}' if field else 'any known field'}; "
        "a fixed camera must see a goal line, and the centre circle or a whole goal"
    )


def _second_opinion(view: View, leaders: list[Candidate], size: tuple[int, int]) -> Camera | None:
    """A few lines fit a shrunken field, or two known ones, all too easily. A near goal frame knows better."""
    if not leaders:
        return None
    camera = leaders[0].fit.rough_camera(size)
    goals = camera.sees([(end * camera.field.half_length, 0) for end in (-1, 1)])
    if goals.sum() != 1 or camera.position[2] > LOW:
        return None
    with suppress(CalibrationError):
        found = from_goal(view, Known(camera.field if len(leaders) == 1 else None), size)
        if found and (len(leaders) > 1 or abs(found.position[2] / camera.position[2] - 1) > OTHER_SCALE):
            return found
    return None


def _leaders(view: View, fields: list[Field]) -> list[Candidate]:
    """The candidate that explains the picture, if one does, then the other fields that come close."""
    candidates: list[Candidate] = []
    for edited in (False, True):
        candidates += _candidates(view, fields, edited)
        candidates.sort(key=lambda candidate: -candidate.evidence.score)
        if candidates and (best := candidates[0]).evidence.convinces(best.fit.noise):
            close = [rival for rival in candidates if best.evidence.score - rival.evidence.score < MIN_LEAD]
            return [best, *(rival for rival in close if rival.field != best.field)]
    return []


def _check_scale(view: View, camera: Camera) -> None:
    """A scaled-down field looks like the full one from further away, but for the width of its tape."""
    width, name = painted_width(view, camera), camera.field.name
    if width and width > MAX_WIDENING * camera.field.line_width:
        raise CalibrationError(
            f"the field looks like {name} but its lines are too wide, so it may be a smaller copy; "
            f"name the field {name} if it is full size, or give a field file"
        )


def _names(candidates: list[Candidate]) -> str:
    return " and ".join(sorted({candidate.field.name for candidate in candidates}))


def _candidates(view: View, fields: list[Field], edited: bool) -> list[Candidate]:
    candidates = []
    for field, rough in zip(fields, search(view, fields, edited), strict=True):
        if fit := refine(view, Plan(field), rough, LENS_KINDS[::-1]):
            candidates.append(Candidate(field, fit, weigh(view, fit.rough_camera(view.size))))
    return candidates
