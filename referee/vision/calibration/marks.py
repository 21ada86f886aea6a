"""Calibration from a file of marks: pixels whose places on the field are known."""

import json
from pathlib import Path
from typing import Literal

import numpy as np
import pydantic

from referee.documents import read_document
from referee.errors import RefereeError
from referee.geometry import projection as p
from referee.geometry.camera import Camera, Metres, Pixels
from referee.geometry.field import FIELD_NAMES, Field
from referee.geometry.records import Array
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.fit import ANY, PLAIN, Fit, Sightings, fit, fit_best
from referee.vision.calibration.plan import Plan

MIN_MARKS = 5  # some camera fits any four, however wrong
MAX_MARKS = 1000
CLICK_NOISE = 1.0  # of what is expected of lines found in a picture
MAX_MISS = 0.02  # half picture widths: 13 pixels at 720p


class Mark(pydantic.BaseModel):
    name: str = ""
    pixel: tuple[pydantic.FiniteFloat, pydantic.FiniteFloat]
    field: tuple[Metres, Metres]


class Marks(pydantic.BaseModel):
    version: Literal[1] = 1
    field: str | None = None
    size: tuple[Pixels, Pixels]
    marks: list[Mark] = pydantic.Field(min_length=MIN_MARKS, max_length=MAX_MARKS)


def calibrate_from_marks(path: str | Path, field: Field | None = None) -> Camera:
    """The camera that fits a marks file, on `field` or else on the field that the file names."""
    path = Path(path)
    document = read_document(path, Marks, "a marks file", json.loads)
    field = field or _named_field(path, document.field)
    try:
        return _camera(document, field)
    except CalibrationError as error:
        raise CalibrationError(f"{path}: {error}") from error


def _named_field(path: Path, name: str | None) -> Field:
    if not name:
        raise RefereeError(f"{path}: the marks name no field")
    return Field.load(name if name.lower() in FIELD_NAMES else path.parent / name)


def _camera(document: Marks, field: Field) -> Camera:
    marks, size = document.marks, np.array(document.size)
    names = [mark.name or f"number {number}" for number, mark in enumerate(marks, 1)]
    places = (np.array([mark.pixel for mark in marks]) - (size - 1) / 2) / (size[0] / 2)
    points = np.array([(*mark.field, 0) for mark in marks])
    for name, place, point in zip(names, places, points, strict=True):
        if (np.abs(place) > 1.01 * size / size[0]).any():
            raise CalibrationError(f"mark {name} lies outside the {size[0]}x{size[1]} picture")
        if (np.abs(point[:2]) > field.carpet).any():
            raise CalibrationError(f"mark {name} lies off the field {field.name}; positions are in metres")

    sightings = Sightings(
        Plan(field),
        points.repeat(2, axis=0),
        np.zeros((2 * len(marks), 3, 0)),
        places.repeat(2, axis=0),
        np.tile(np.eye(2), (len(marks), 1)),
        np.ones(2 * len(marks)),
        CLICK_NOISE,
    )
    rough = min((fit(start, sightings, PLAIN) for start in _starts(points, field)), key=_cost)
    best, _ = fit_best(fit(rough.parameters, sightings, ANY).parameters, sightings)
    cameras = best.parameters[None]
    misses = np.linalg.norm(p.project(cameras, p.rotations(cameras), points)[0] - places, axis=1)
    if not misses.max() < MAX_MISS:
        raise CalibrationError(f"no camera fits the marks; mark {names[misses.argmax()]} fits worst")
    return best.camera(document.size)


def _cost(result: Fit) -> float:
    return result.cost


def _starts(points: Array, field: Field) -> list[Array]:
    """Cameras all round the marks, looking down at their middle."""
    starts = []
    for pan in np.radians([0, 60, -60, 120, -120, 180]):
        x, y = points[:, :2].mean(axis=0) - field.half_length * np.array([np.sin(pan), np.cos(pan)])
        starts.append(np.array([x, y, 0.6 * field.half_length, pan, 0.55, 0, 1, *PLAIN.usual]))
    return starts
