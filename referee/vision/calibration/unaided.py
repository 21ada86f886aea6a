"""Calibration from a picture alone: search, refine, and accept only what the picture bears out."""

from dataclasses import dataclass

from referee.geometry.camera import Camera
from referee.geometry.field import FIELD_NAMES, Field
from referee.geometry.records import Array
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.evidence import Evidence, weigh
from referee.vision.calibration.fit import Fit
from referee.vision.calibration.lines import View, find_lines
from referee.vision.calibration.refine import refine
from referee.vision.calibration.search import search

ATTEMPTS = 2
MIN_LEAD = 25  # pixels of line by which the best field must beat the next


@dataclass(frozen=True, eq=False)
class Candidate:
    field: Field
    fit: Fit
    evidence: Evidence


def calibrate(picture: Array, field: Field | None = None) -> Camera:
    """The camera that took a BGR picture of `field`, or of whichever known field fits."""
    view = find_lines(picture)
    fields = [field] if field else [Field.load(name) for name in FIELD_NAMES]
    candidates: list[Candidate] = []
    for attempt in range(ATTEMPTS):
        candidates += _candidates(view, fields, attempt)
        candidates.sort(key=lambda candidate: -candidate.evidence.score)
        if candidates and candidates[0].evidence.convincing:
            break
    else:
        wanted = f"the field {field.name}" if field else "any known field"
        raise CalibrationError(
            f"the lines in the picture do not match {wanted}, or too little of it is in view"
        )
    best = candidates[0]
    for rival in candidates:
        if rival.field != best.field and best.evidence.score - rival.evidence.score < MIN_LEAD:
            raise CalibrationError(
                f"the lines in view fit both {best.field.name} and {rival.field.name}; name the field"
            )
    return best.fit.camera((picture.shape[1], picture.shape[0]), best.field)


def _candidates(view: View, fields: list[Field], seed: int) -> list[Candidate]:
    candidates = []
    for field, (_, rough) in zip(fields, search(view, fields, seed), strict=True):
        if fit := refine(view, rough, field):
            camera = Camera.from_parameters(fit.parameters, view.size, field)
            candidates.append(Candidate(field, fit, weigh(view, camera)))
    return candidates
