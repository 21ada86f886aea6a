"""A colour histogram that follows its object's changing look (Peng, Yang and Liu 2005)."""

from referee.geometry.records import Array

# A bin's measurement noise is that of counting this many independent pixels. It is far below the
# number sampled, as neighbours are alike and limbs move.
INDEPENDENT_PIXELS = 60
RENEWAL_SECONDS = 0.5  # sets the process noise: about how long the model takes to follow a change
REFUSAL_LEVEL = 0.2  # of the mean scaled squared residual; 0 for equal histograms, 2 for disjoint ones


class FilteredHistogram:
    """One scalar, constant-value Kalman filter a bin. Variances are in units of the bin's own noise."""

    def __init__(self, shares: Array) -> None:
        self.shares = shares
        self._variance = 0.2

    def update(self, measured: Array, seconds: float) -> bool:
        """Take in a measurement, unless it differs so much that something must be in the way."""
        residual = measured - self.shares
        expected = measured + self.shares + 1 / INDEPENDENT_PIXELS**2
        if (residual**2 / expected).sum() > REFUSAL_LEVEL:
            return False
        self._variance += (seconds / RENEWAL_SECONDS) ** 2
        gain = self._variance / (1 + self._variance)
        self.shares = self.shares + gain * residual
        self._variance *= 1 - gain
        return True
