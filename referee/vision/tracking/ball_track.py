"""One thing that looks like the ball."""

import math
from collections.abc import Sequence

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array
from referee.vision.scanner import Hit, apparent_offsets
from referee.vision.tracking.ground_filter import GroundFilter, sighting_noise

DETECTED = 0.12  # a detection's spread, in ball diameters
AGILITY = 0.6  # m/s by which a rolling ball's velocity strays in one second
COASTING_SECONDS = 3.0
KICK_SPEED = 25.0  # ball diameters a second: 2.5 m/s for a NAO's ball, 5.5 m/s for an adult's
# Log-odds added to a window's score where a rolling ball was due, and where only a kick could have sent it.
ON_COURSE, KICKED = 3.0, -1.0
QUALITY_SECONDS = 1.0
LONGEST_COURSE = 300  # sightings
LONGEST_BRIDGE = 1.5  # seconds
FRICTION = (0.15, 0.6)  # m/s^2, from carpet to long artificial grass


class BallTrack:
    def __init__(self, hit: Hit, camera: Camera, time: float) -> None:
        self.camera, self.diameter = camera, hit.size
        self.born = self.seen = time
        self.origin = self.last_place = hit.place
        self.hit = hit  # the latest
        self.sightings = 1
        self.course = [(time, *hit.place)]  # its sightings since it was last reported
        self.expected = False  # it turned up where the ball that went out of sight could be
        self.quality = hit.score  # the mean of its recent scores
        self.filter = GroundFilter(
            hit.place, self._noise(hit.place), self.kick_speed / 2, AGILITY, COASTING_SECONDS
        )

    @property
    def kick_speed(self) -> float:
        return KICK_SPEED * self.diameter

    def reach(self, time: float) -> float:
        """Metres from its prediction within which a kick since it was last seen would leave it."""
        return self.diameter + 1.5 * self.kick_speed * (time - self.seen)

    def take(self, hits: Sequence[Hit], time: float) -> Hit | None:
        """Move on to the hit that is most likely this ball, if any is likely enough."""
        if not hits:
            return None
        places, scores = np.array([hit.place for hit in hits]), np.array([hit.score for hit in hits])
        seconds, noise = time - self.seen, self._noise(self.filter.place)
        # The longer it has been unseen, the more ground its prediction covers, and the less that says.
        rolled = ON_COURSE - self.filter.surprise(places, 2 * noise) / 2 - 8 * seconds
        jumps = np.linalg.norm(apparent_offsets(self.camera, places, self.filter.place), axis=1)
        kicked = KICKED - (jumps / self.reach(time)) ** 2 * 3 - 8 * seconds
        odds = scores + np.maximum(rolled, kicked)
        best = int(odds.argmax())
        if odds[best] < 0:
            return None
        hit = hits[best]
        if rolled[best] >= kicked[best]:
            self.filter.update(hit.place, noise * (1 + math.exp(-hit.score / 2)))
        else:
            velocity = (hit.place - self.last_place) / seconds
            self.filter.restart(hit.place, noise, velocity, self.kick_speed / 2)
        self.sightings += 1
        self.quality += max(1 / self.sightings, min(seconds / QUALITY_SECONDS, 0.2)) * (
            hit.score - self.quality
        )
        self.seen, self.last_place, self.hit = time, self.filter.place, hit
        self.course = [*self.course[-LONGEST_COURSE:], (time, *self.last_place)]
        return hit

    def bridge(self, earlier: "BallTrack") -> None:
        """Join up with where the ball was lost, if one even roll explains the gap."""
        if self.course[0][0] <= earlier.seen:
            return
        seconds, way = self.seen - earlier.seen, self.last_place - earlier.last_place
        # Friction has slowed it, so it came faster than it now goes.
        speed = np.hypot(*self.filter.velocity) + 1e-9
        slowest, fastest = (speed * seconds + friction * seconds**2 / 2 for friction in FRICTION)
        along = self.filter.velocity / speed
        miss = way - along * np.clip(way @ along, slowest, fastest)
        if seconds < LONGEST_BRIDGE and np.hypot(*miss) < 2 * self.diameter:
            self.course.insert(0, (earlier.seen, *earlier.last_place))

    def _noise(self, place: Array) -> Array:
        return sighting_noise(self.camera, place, DETECTED * self.diameter)
