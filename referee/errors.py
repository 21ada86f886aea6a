"""The one error that users are meant to read."""


class RefereeError(Exception):
    """Bad input or a missing facility. The message names the file and the cause."""
