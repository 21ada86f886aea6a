"""The log files of the official GameControllers of the SPL and the HSL."""
