"""What is known of one robot."""

import math

import numpy as np

from referee.geometry.camera import Camera
from referee.vision.body import Outline
from referee.vision.picture import Picture
from referee.vision.robots import Sighting
from referee.vision.tracking.ground_filter import GroundFilter, sighting_noise
from referee.vision.tracking.histogram import FilteredHistogram
from referee.vision.tracking.mean_shift import histogram, mean_shift

# Lengths are in robot heights.
DETECTED, FOLLOWED = 0.04, 0.1  # the spreads of a detection and of mean shift
POSTURE_SHIFT = 0.4  # how far a robot's middle moves as it falls or gets up
WALKING_SPEED, AGILITY = 0.5, 0.5  # heights a second, and their change in one second
COASTING_SECONDS = 1.5

# Belief is the log-odds that the track is a robot, summed over the scans.
CONFIRMED, CERTAIN, DISPROVED = 4.0, 12.0, -2.0
KNOWN_BONUS = 1.5  # a doubtful window is likelier a robot where one was expected


class RobotTrack:
    def __init__(self, sighting: Sighting, camera: Camera, time: float) -> None:
        self.camera, self.height, self.fallen = camera, sighting.height, sighting.fallen
        self.sighting = sighting  # the latest
        self.id = 0  # until it is confirmed
        self.belief = min(sighting.score, CERTAIN)
        self.detected = self.sought = time
        self.obscured = False
        self.model: FilteredHistogram | None = None
        self._lying = 2.0 if sighting.fallen else -2.0
        noise = sighting_noise(camera, sighting.place, DETECTED * self.height)
        speed, agility = WALKING_SPEED * self.height, AGILITY * self.height
        self.filter = GroundFilter(sighting.place, noise, speed, agility, COASTING_SECONDS)

    def follow(self, picture: Picture, outline: Outline, seconds: float) -> None:
        """Correct the prediction by mean shift."""
        if self.model is None:
            self.model = FilteredHistogram(histogram(picture, outline.ellipse))
            return
        shift, measured = mean_shift(picture, outline.ellipse, self.model.shares)
        self.obscured = not self.model.update(measured, seconds)
        place = self.camera.to_field(outline.foot + shift)
        # Even a weakly trusted place, taken on every frame, would let a passer-by drag the track away.
        if not self.obscured and math.isfinite(place[0]):
            self.filter.update(place, sighting_noise(self.camera, place, FOLLOWED * self.height))

    def cost(self, sighting: Sighting) -> float:
        """Squared Mahalanobis distance, with room for a detector's occasional wider miss."""
        noise = sighting_noise(self.camera, sighting.place, 0.1 * self.height)
        if sighting.fallen or self.fallen:
            noise = noise + np.eye(2) * (POSTURE_SHIFT * self.height / 2) ** 2
        resized = math.log(sighting.height / self.height) / 0.2
        return float(self.filter.surprise(sighting.place, noise)) + resized**2

    def detect(self, sighting: Sighting, time: float) -> None:
        known = self.id > 0
        self.belief = min(self.belief + sighting.score + KNOWN_BONUS * known, CERTAIN)
        self.detected = self.sought = time
        self.sighting, weight = sighting, 1 / (1 + math.exp(-sighting.score / 2))
        self.height += (0.05 if sighting.fallen else 0.2) * weight * (sighting.height - self.height)
        self._lying = 0.7 * self._lying + (4 * sighting.lying - 2) * weight
        noise = sighting_noise(self.camera, sighting.place, DETECTED * self.height / max(weight, 0.3))
        if abs(self._lying) > 1 and (self._lying > 0) != self.fallen:
            self.fallen, self.model = not self.fallen, None
            self.filter.restart(sighting.place, noise, np.zeros(2), WALKING_SPEED * self.height / 2)
        elif sighting.fallen == self.fallen:
            self.filter.update(sighting.place, noise)
        # The detector sees the robot plainly, so a histogram that is still refused is out of date.
        if self.obscured and sighting.score > CONFIRMED:
            self.model, self.obscured = None, False

    def miss(self, seconds: float, covered: bool) -> None:
        """A scan found nothing here. That says little while the colours stay, or something is in front."""
        if self.id == 0:
            self.belief -= 2
        else:
            self.belief -= seconds * (2 if covered else 8 if self.obscured else 4)
