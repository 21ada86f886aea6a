"""Finds the lens, the pose and the field from the lines in a picture."""

from referee.vision.calibration.again import recalibrate, still_fits
from referee.vision.calibration.background import empty_field
from referee.vision.calibration.bump import BumpWatch
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.marks import calibrate_from_marks
from referee.vision.calibration.unaided import calibrate

__all__ = [
    "BumpWatch",
    "CalibrationError",
    "calibrate",
    "calibrate_from_marks",
    "empty_field",
    "recalibrate",
    "still_fits",
]
