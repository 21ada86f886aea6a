"""Follows the ball in play among the things that look like it."""

import math
from collections.abc import Sequence

import numpy as np

from referee.cascade.storage import load_model
from referee.geometry.camera import Camera
from referee.geometry.records import Ball, HiddenBall, Robot
from referee.vision.body import ball_box
from referee.vision.picture import Picture
from referee.vision.scanner import Hit, Scanner, apparent_offsets
from referee.vision.tracking.ball_cloud import BallCloud
from referee.vision.tracking.ball_track import BallTrack
from referee.vision.tracking.ground_filter import as_point, sighting_noise

SCAN_SECONDS = (0.24, 1.0)  # between scans of the whole field, while the ball is missing and while it is seen
MOST_RIVALS = 3
PATIENCE_SECONDS = 0.3  # a track unseen for longer ends; the ball's cloud takes over
CLOUD_SECONDS = 10.0
# The mean score and the seconds that make a candidate the ball: where the ball was expected, and elsewhere.
EXPECTED, UNEXPECTED = (1.0, 0.07), (2.5, 0.3)
OUTSHINES = 3.0  # by this much a rival's mean score must beat that of a ball still in sight
BIAS = 0.12  # ball diameters of a place's error that no averaging over frames removes


class BallTracker:
    def __init__(self, camera: Camera, diameter: float) -> None:
        self.camera, self.diameter = camera, diameter
        self._scanner = Scanner(camera, load_model("ball"), (diameter, diameter))
        self._tracks: list[BallTrack] = []
        self._ball: BallTrack | None = None
        self._cloud: BallCloud | None = None
        self._time = self._scanned = -math.inf
        self._rng = np.random.default_rng(0)

    def update(self, picture: Picture, robots: Sequence[Robot]) -> tuple[Ball | None, HiddenBall | None]:
        time = picture.frame.time
        seconds, self._time = time - self._time, time
        was_seen = self._ball is not None and self._ball.seen >= time - seconds - 1e-6
        for track in self._tracks:
            track.filter.predict(seconds)
        self._look(picture)
        self._ball = self._choose()
        if self._ball and self._ball.seen == time:
            self._cloud = None
            return self._record(self._ball), None
        if self._ball and was_seen:
            self._cloud = BallCloud(self._ball, self.camera, self._rng)
        if self._cloud and (self._cloud.lost or time - self._cloud.since > CLOUD_SECONDS):
            self._cloud = None
        return None, self._cloud.update(picture, robots, seconds) if self._cloud else None

    def _look(self, picture: Picture) -> None:
        time = self._time
        self._tracks = [track for track in self._tracks if time - track.seen < PATIENCE_SECONDS]
        self._tracks.sort(key=lambda track: (track is not self._ball, -track.quality))
        del self._tracks[MOST_RIVALS + 1 :]
        whole = time - self._scanned > SCAN_SECONDS[self._ball in self._tracks] - 1e-3
        if whole:
            self._scanned = time
        hits = self._scanner.everywhere(picture) if whole else []
        taken: list[Hit] = []
        for track in self._tracks:
            if not whole:
                hits = self._scanner.around(picture, track.filter.place, min(track.reach(time), 1.0))
            hit = track.take(self._apart(hits, taken), time)
            taken += [hit] if hit else []
        if not whole and self._cloud and self._ball not in self._tracks:
            hits = self._scanner.around(picture, self._rng.choice(self._cloud.places), 3 * self.diameter)
        self._tracks += [
            BallTrack(hit, self.camera, time) for hit in self._apart(hits, taken) if hit.score > 0
        ]

    def _apart(self, hits: Sequence[Hit], taken: Sequence[Hit]) -> list[Hit]:
        places = np.array([hit.place for hit in taken]).reshape(-1, 2)
        return [
            hit
            for hit in hits
            if not taken
            or np.hypot(*apparent_offsets(self.camera, places, hit.place).T).min() > 0.7 * self.diameter
        ]

    def _choose(self) -> BallTrack | None:
        seen = (track for track in self._tracks if track is not self._ball and track.seen == self._time)
        return max(filter(self._takes_over, seen), key=lambda track: track.quality, default=self._ball)

    def _takes_over(self, rival: BallTrack) -> bool:
        ball, field = self._ball, self.camera.field
        if ball and rival.born > ball.seen and self._is_expected(rival, ball):
            return self._has_proved(rival, *EXPECTED)
        # A ball that lies beside the field, and has not been seen to get there, is a spare one.
        beside = np.abs(rival.filter.place) > np.add((field.half_length, field.half_width), self.diameter)
        if beside.any() or not self._has_proved(rival, *UNEXPECTED):
            return False
        if ball is None or (self._cloud is None and ball not in self._tracks):
            return True
        # What was in sight beside the ball is something else, unless it is by far the better ball.
        return rival.quality > ball.quality + (OUTSHINES if rival.born <= ball.seen else -OUTSHINES)

    def _is_expected(self, rival: BallTrack, ball: BallTrack) -> bool:
        """Whether it turned up where the hidden ball may be, or is rolling away from where that was."""
        if self._cloud:
            offsets = apparent_offsets(self.camera, self._cloud.places, rival.origin)
            if (np.hypot(*offsets.T) < 2 * self.diameter).any():
                return True
        seconds = rival.seen - ball.seen
        miss = rival.filter.place - rival.filter.velocity * seconds - ball.last_place
        return seconds < 1.5 and np.hypot(*miss) < 2 * self.diameter + 0.5 * math.dist(
            rival.last_place, ball.last_place
        )

    @staticmethod
    def _has_proved(track: BallTrack, quality: float, seconds: float) -> bool:
        return track.quality >= quality and track.seen - track.born >= seconds and track.sightings >= 3

    def _record(self, track: BallTrack) -> Ball:
        place, radius = track.filter.place, self.diameter / 2
        covariance = track.filter.covariance[:2, :2] + sighting_noise(
            self.camera, place, BIAS * self.diameter
        )
        spread = np.sqrt(covariance.diagonal() + self.camera.error**2)
        box = ball_box(self.camera, place, radius)
        return Ball(as_point(place), as_point(track.filter.velocity), as_point(spread), radius, box)
