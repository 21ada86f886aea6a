"""Why a picture was refused."""

from referee.errors import RefereeError


class CalibrationError(RefereeError):
    """The picture does not explain the camera. The message gives the cause, and the caller the file."""
