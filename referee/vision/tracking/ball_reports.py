"""What the rules are told of the ball: its place and how sure that is, now and in hindsight."""

from collections import deque

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array, Ball, Flight, Point, Scene
from referee.vision.body import ball_box
from referee.vision.tracking.ball_track import LONGEST_COURSE, BallTrack
from referee.vision.tracking.ground_filter import as_point, sighting_noise

# Ball diameters by which a place is off, half hidden and in plain view: twice what renders show.
ERRORS, ERROR_SCORES = (0.16, 0.07), (0.0, 6.0)


class BallReports:
    def __init__(self, camera: Camera, diameter: float) -> None:
        self._camera, self._radius = camera, diameter / 2
        self._unreported: deque[tuple[float, int]] = deque(maxlen=LONGEST_COURSE)  # times and frames

    def on_the_ground(self, time: float, frame: int, track: BallTrack) -> Scene:
        return Scene(time, frame, ball=self._ball(track, track.last_place), hindsight=self._hindsight(track))

    def in_the_air(self, time: float, frame: int, flight: Flight | None) -> Scene:
        self._unreported.clear()
        if flight is None:
            return Scene(time, frame)
        state = flight.states.mean(axis=0)
        spread = self._spread(state[:2], np.cov(flight.states[:, :2].T))
        box = ball_box(self._camera, state[:3], self._radius)
        return Scene(
            time,
            frame,
            ball=Ball(as_point(state[:2]), as_point(state[3:5]), spread, self._radius, box, flight),
        )

    def miss(self, time: float, frame: int) -> None:
        self._unreported.append((time, frame))

    def _hindsight(self, track: BallTrack) -> tuple[Scene, ...]:
        """The frames in which this track was not yet believed, or was missed between two sightings."""
        times, *axes = np.transpose(track.course)
        scenes = tuple(
            Scene(
                time, frame, ball=self._ball(track, np.array([np.interp(time, times, axis) for axis in axes]))
            )
            for time, frame in self._unreported
            if time >= times[0]
        )
        self._unreported.clear()
        del track.course[:-1]
        return scenes

    def _ball(self, track: BallTrack, place: Array) -> Ball:
        error = float(np.interp(track.hit.score, ERROR_SCORES, ERRORS)) * 2 * self._radius
        spread = self._spread(place, sighting_noise(self._camera, place, error))
        box = ball_box(self._camera, place, self._radius)
        return Ball(as_point(place), as_point(track.filter.velocity), spread, self._radius, box)

    def _spread(self, place: Array, covariance: Array) -> Point:
        return as_point(np.sqrt((covariance + self._camera.uncertainty(place)).diagonal()))
