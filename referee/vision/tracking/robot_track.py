"""What is known of one robot."""

import math

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.body import LYING_MIDDLE, Outline, along_sight
from referee.vision.picture import Picture
from referee.vision.robots import Sighting
from referee.vision.tracking.ground_filter import GroundFilter, sighting_noise
from referee.vision.tracking.histogram import FilteredHistogram
from referee.vision.tracking.jersey import Jersey
from referee.vision.tracking.mean_shift import histogram, mean_shift

# Lengths are in robot heights.
DETECTED, FOLLOWED = 0.04, 0.1  # the spreads of a detection and of mean shift
ROUGHLY, ROUGHLY_LYING = 0.07, 0.13  # the same, with room for a detector's occasional wider miss
BEHIND, HIDDEN = (
    0.4,
    0.4,
)  # how far a hidden robot stands behind the one that hides it, and the spread of that
WALKING_SPEED, AGILITY = 0.5, 0.35  # heights a second, and their change in one second
COASTING_SECONDS = 2.5

# Belief is the log-odds that the track is a robot, summed over the scans.
CONFIRMED, CERTAIN, DISPROVED = 4.0, 12.0, -2.0
# A doubtful window is likelier a robot where one is known. Elsewhere it may be a bag, seen again and again.
FAMILIARITY = 1.5


class RobotTrack:
    def __init__(self, sighting: Sighting, camera: Camera, time: float) -> None:
        self.camera, self.height, self.fallen = camera, sighting.height, sighting.fallen
        self.sighting = sighting  # the latest
        self.jersey, self.covered = Jersey(sighting.jersey), False
        self.id = 0  # until it is confirmed
        self.belief = min(sighting.score, CERTAIN)
        self.detected = self.sought = time
        self.obscured = False
        self.model: FilteredHistogram | None = None
        self._followed: Array | None = None  # where mean shift ended in this frame
        self._pull = np.zeros(2)  # how far from the detector's place it ends, drawn by white lines and posts
        self._lying = 2.0 if sighting.fallen else -2.0
        noise = sighting_noise(camera, sighting.place, DETECTED * self.height)
        speed, agility = WALKING_SPEED * self.height, AGILITY * self.height
        self.filter = GroundFilter(sighting.place, noise, speed, agility, COASTING_SECONDS)

    def follow(self, picture: Picture, outline: Outline, seconds: float) -> None:
        """Correct the prediction by mean shift, which cannot tell a white robot from one in front of it."""
        self._followed = None
        if self.covered:
            return
        if self.model is None:
            self.model, self._pull = FilteredHistogram(histogram(picture, outline.ellipse)), np.zeros(2)
            return
        shift, measured = mean_shift(picture, outline.ellipse, self.model.shares)
        self.obscured = not self.model.update(measured, seconds)
        place = self.camera.to_field(outline.foot + shift)
        # Even a weakly trusted place, taken on every frame, would let a passer-by drag the track away.
        if not self.obscured and math.isfinite(place[0]):
            self._followed = place
            self.filter.update(place - self._pull, sighting_noise(self.camera, place, FOLLOWED * self.height))

    def cost(self, sighting: Sighting) -> float:
        """Twice the negative log-likelihood that a sighting is of this robot; about 2 for a usual one."""
        place, lying = self._as_own(sighting), sighting.fallen or self.fallen
        noise = sighting_noise(self.camera, place, (ROUGHLY_LYING if lying else ROUGHLY) * self.height)
        # A track that has long been unseen could be anywhere, and so explains any one place less well.
        vagueness = math.log(np.linalg.det(self.filter.covariance[:2, :2] + noise) / np.linalg.det(noise))
        resized = math.log(sighting.height / self.height) / (0.4 if lying else 0.2)
        return (
            float(self.filter.surprise(place, noise))
            + vagueness
            + resized**2
            + self.jersey.clash(np.exp(sighting.jersey))
        )

    def _as_own(self, sighting: Sighting) -> Array:
        """Falling or getting up, a robot stays where it is in the picture, whichever posture is read."""
        seen, own = (
            self.height * (LYING_MIDDLE if fallen else 0.5) for fallen in (sighting.fallen, self.fallen)
        )
        return along_sight(self.camera, sighting.place, seen, own)

    def detect(self, sighting: Sighting, time: float) -> None:
        self.belief = min(self.belief + sighting.score + (FAMILIARITY if self.id else -FAMILIARITY), CERTAIN)
        self.detected = self.sought = time
        self.sighting, weight = sighting, 1 / (1 + math.exp(-sighting.score / 2))
        self.height += (0.05 if sighting.fallen else 0.2) * weight * (sighting.height - self.height)
        self.jersey.add(sighting.jersey, weight * sighting.jersey_shown, learn=not self.covered)
        self._lying = 0.5 * self._lying + (4 * sighting.lying - 2) * max(weight, 0.5)
        noise = sighting_noise(self.camera, sighting.place, DETECTED * self.height / max(weight, 0.3))
        if abs(self._lying) > 1 and (self._lying > 0) != self.fallen:
            self.fallen, self.model = not self.fallen, None
            self.filter.restart(sighting.place, noise, np.zeros(2), WALKING_SPEED * self.height / 2)
        else:
            place = self._as_own(sighting)
            if self._followed is not None:
                self._pull += 0.7 * weight * (self._followed - place - self._pull)
                # Mean shift repeats its error on every frame, so the filter is surer than it should be.
                self.filter.loosen(sighting_noise(self.camera, place, DETECTED * self.height))
            self.filter.update(place, noise)
        # The detector sees the robot plainly, so a histogram that is still refused is out of date.
        if self.obscured and sighting.score > CONFIRMED:
            self.model, self.obscured = None, False

    def hide_behind(self, other: Array) -> None:
        away = other - self.camera.position[:2]
        place = other + BEHIND * self.height * away / np.hypot(*away)
        self.filter.update(place, sighting_noise(self.camera, place, HIDDEN * self.height))

    def miss(self, seconds: float) -> None:
        """A scan found nothing here. That says little while the colours stay, or something is in front."""
        if self.id == 0:
            self.belief -= 2
        else:
            self.belief -= seconds * (1.5 if self.covered else 8 if self.obscured else 4)
