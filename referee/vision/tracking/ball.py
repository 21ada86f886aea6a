"""Follows the ball in play among the things that look like it."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from referee.cascade.storage import load_model
from referee.geometry.camera import Camera
from referee.geometry.records import Array, Box, HiddenBall, Robot, Scene
from referee.vision.body import ball_box
from referee.vision.picture import Picture
from referee.vision.scanner import Hit, Scanner, apparent_offsets
from referee.vision.tracking.ball_cloud import BallCloud
from referee.vision.tracking.ball_reports import BallReports
from referee.vision.tracking.ball_track import BallTrack
from referee.vision.tracking.flight import FlightTracker

SCAN_SECONDS = (0.24, 1.0)  # between scans of the whole field, while the ball is missing and while it is seen
PUT_OFF_SECONDS = 0.1
MOST_RIVALS = 3
PATIENCE_SECONDS = 0.3  # a track unseen for longer ends; the ball's cloud takes over
CLOUD_SECONDS = 10.0
# The mean score and the seconds that make a candidate the ball: where the ball was expected, and elsewhere.
EXPECTED, UNEXPECTED = (1.0, 0.07), (2.5, 0.3)
PLAIN = (5.0, 0.07)  # the same for one that is beyond doubt, while no other is in sight
ROLLING = 1.5  # m/s; a ball that seems faster may be in the air
LIKELY_PLACE = 0.02  # the share of the hidden ball's places that makes it expected at one
FAINT = -2.5
SUSPECT = -1.5  # the mean score at which an expected candidate is as likely the ball as not
TOGETHER_SECONDS = 0.2  # in sight beside the ball for longer, a candidate is something else
OUTSHINES = 3.0  # by this much a rival's mean score must beat that of a ball still in sight


class BallTracker:
    def __init__(self, camera: Camera, diameter: float) -> None:
        self.camera, self.diameter = camera, diameter
        self._scanner = Scanner(camera, load_model("ball"), (diameter, diameter))
        self._tracks: list[BallTrack] = []
        self._ball: BallTrack | None = None
        self._cloud: BallCloud | None = None
        self._half_field = np.array([camera.field.half_length, camera.field.half_width])
        self._air = FlightTracker(camera, diameter)
        self._time = self._scanned = -math.inf
        self._reports = BallReports(camera, diameter)
        self._rng = np.random.default_rng(0)

    def update(
        self, picture: Picture, robots: Sequence[Robot], people: Sequence[Box] = (), is_busy: bool = False
    ) -> Scene:
        """A scene of the ball alone. In a frame that `is_busy`, a scan of the whole field waits."""
        time, index = picture.frame.time, picture.frame.index
        seconds, self._time = time - self._time, time
        was_seen = self._ball is not None and self._ball.seen >= time - seconds - 1e-6
        for track in self._tracks:
            track.filter.predict(seconds)
        self._look(picture, PUT_OFF_SECONDS * is_busy)
        for track in self._tracks:
            track.expected = self._ball is not None and self._is_expected(track, self._ball)
        before, self._ball = self._ball, self._choose()
        if before and self._ball and self._ball is not before and self._ball.expected:
            self._ball.bridge(before)
        seen = self._ball if self._ball and self._ball.seen == time else None
        is_slow = seen is not None and np.hypot(*seen.filter.velocity) < ROLLING
        # What takes over just after a kick may be something else, while the ball flies on.
        if seen and is_slow and time - seen.born > UNEXPECTED[1] and not self._air.in_the_air:
            self._air.rest(picture, seen.last_place)
        elif (flight := self._air.update(picture, robots, people, self._fast_hits())) or self._air.in_the_air:
            self._ball, self._cloud = None if is_slow else self._ball, None
            return self._reports.in_the_air(time, index, flight)
        if seen:
            self._cloud = None
            return self._reports.on_the_ground(time, index, seen)
        self._reports.miss(time, index)
        if (landing := self._air.landing) is not None:
            is_inside = (np.abs(landing[:, :2].mean(axis=0)) < self._half_field).all()
            self._cloud = (
                self._hidden_from(time, landing.mean(axis=0), np.cov(landing.T)) if is_inside else None
            )
        elif self._ball and was_seen:
            last = self._ball.filter
            self._cloud = self._hidden_from(
                self._ball.seen, np.r_[last.place, last.velocity], last.covariance
            )
        if self._cloud and (self._cloud.lost or time - self._cloud.since > CLOUD_SECONDS):
            self._cloud = None
        hidden = self._with_suspect(self._cloud.update(picture, robots, seconds)) if self._cloud else None
        return Scene(time, index, hidden_ball=hidden)

    def _hidden_from(self, time: float, mean: Array, covariance: Array) -> BallCloud:
        return BallCloud(self.camera, self.diameter / 2, time, mean, covariance, self._rng)

    def _fast_hits(self) -> list[Box]:
        """A ball that is low in the air is still found, as if it rolled quickly farther away."""
        fast = (own for own in self._tracks if np.hypot(*own.filter.velocity) > ROLLING)
        return [
            ball_box(self.camera, own.hit.place, self.diameter / 2) for own in fast if own.seen == self._time
        ]

    def _with_suspect(self, hidden: HiddenBall) -> HiddenBall:
        """A candidate that is too faint to be reported may still be the ball, and so hold back a call."""
        suspects = (
            own for own in self._tracks if own.expected and own is not self._ball and own.sightings >= 3
        )
        suspect = max(suspects, key=lambda own: own.quality, default=None)
        if suspect is None:
            return hidden
        moved = self._rng.random((len(hidden.places), 1)) < 1 / (1 + math.exp(SUSPECT - suspect.quality))
        return replace(hidden, places=np.where(moved, suspect.filter.place, hidden.places))

    def _look(self, picture: Picture, delay: float) -> None:
        time = self._time
        self._tracks = [track for track in self._tracks if time - track.seen < PATIENCE_SECONDS]
        self._tracks.sort(key=lambda track: (track is not self._ball, -track.quality))
        del self._tracks[MOST_RIVALS + 1 :]
        whole = time - self._scanned > SCAN_SECONDS[self._ball in self._tracks] + delay - 1e-3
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
            BallTrack(hit, self.camera, time) for hit in self._apart(hits, taken) if self._may_be(hit)
        ]

    def _may_be(self, hit: Hit) -> bool:
        """Where a ball has just gone out of sight, even a faint likeness is worth following."""
        return hit.score > 0 or (hit.score >= FAINT and self._is_in_cloud(hit.place))

    def _is_in_cloud(self, place: Array) -> bool:
        return self._cloud is not None and self._cloud.share_near(place, 2 * self.diameter) > LIKELY_PLACE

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
        ball = self._ball
        if rival.expected:
            return self._has_proved(rival, *EXPECTED)
        if not self._may_be_in_play(rival):
            return False
        if ball not in self._tracks and self._is_new(rival) and self._has_proved(rival, *PLAIN):
            return True
        if not self._has_proved(rival, *UNEXPECTED):
            return False
        if ball is None or (self._cloud is None and ball not in self._tracks):
            return True
        # What was in sight beside the ball is something else, unless it is by far the better ball.
        return rival.quality > ball.quality + (-OUTSHINES if self._is_new(rival) else OUTSHINES)

    def _may_be_in_play(self, track: BallTrack) -> bool:
        """One that is only seen beside the field is a spare ball, unless it has just turned up in a net."""
        field, (x, y) = self.camera.field, np.abs(track.origin)
        if (np.abs([track.origin, track.last_place]) < self._half_field + self.diameter).all(axis=1).any():
            return True
        is_in_net = x < field.post[0] + field.goal.depth and y < field.post[1] - self.diameter / 2
        return is_in_net and self._is_new(track)

    def _is_new(self, track: BallTrack) -> bool:
        """It has not been in sight beside the ball."""
        return self._ball is None or track.born >= self._ball.seen - TOGETHER_SECONDS

    def _is_expected(self, rival: BallTrack, ball: BallTrack) -> bool:
        """Whether it turned up where the hidden ball may be, or is rolling away from where that was."""
        if ball.seen == self._time or not self._is_new(rival):
            return False
        if rival.expected or self._is_in_cloud(rival.origin):
            return True
        seconds = rival.seen - ball.seen
        miss = rival.filter.place - rival.filter.velocity * seconds - ball.last_place
        return seconds < 1.5 and np.hypot(*miss) < 2 * self.diameter + 0.5 * math.dist(
            rival.last_place, ball.last_place
        )

    @staticmethod
    def _has_proved(track: BallTrack, quality: float, seconds: float) -> bool:
        return track.quality >= quality and track.seen - track.born >= seconds and track.sightings >= 3
