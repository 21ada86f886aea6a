"""Follows the robots: detection a few times a second, mean shift in between."""

import math
from collections.abc import Sequence
from itertools import count, cycle

import numpy as np
from scipy.optimize import linear_sum_assignment

from referee.geometry.camera import Camera
from referee.geometry.records import Box
from referee.vision.body import Outline, outlines
from referee.vision.grouping import corners_of, shared_areas
from referee.vision.picture import Picture
from referee.vision.robots import RobotDetector, Sighting
from referee.vision.scanner import apparent_offsets
from referee.vision.tracking.robot_track import CONFIRMED, DISPROVED, RobotTrack

SCAN_SECONDS = 0.24  # 6 frames at 25 a second, 8 at 30
HIDDEN = 0.6  # robot heights, as seen
RETRY_SECONDS = 0.1  # between searches for a robot that mean shift has lost
GATE = 18.0  # the cost beyond which a sighting is of another robot
PERSONAL_SPACE, TANGLE = (
    0.25,
    3.0,
)  # robot heights: the least between two, and the most between two just mixed up
# A robot keeps its id if it turns up this soon, and this many heights away, plus so many for each second.
RECALL_SECONDS, RECALL_HEIGHTS, RECALL_PACE = 15.0, 1.0, 0.25


class RobotTracker:
    def __init__(self, camera: Camera, heights: tuple[float, float]) -> None:
        self.camera, self.detector = camera, RobotDetector(camera, heights)
        self.tracks: list[RobotTrack] = []
        self._lost: list[RobotTrack] = []
        self._ids, self._heights_in_turn = count(1), cycle(self.detector.heights)
        self._time = self.scanned = -math.inf

    def update(self, picture: Picture, obstacles: Sequence[Box] = ()) -> list[tuple[RobotTrack, Outline]]:
        """The confirmed robots."""
        time = picture.frame.time
        seconds, self._time = time - self._time, time
        for track in self.tracks:
            track.filter.predict(seconds)
        shapes = self._outlines(self.tracks)
        covered = self._covered([*(outline.box for outline in shapes), *obstacles])
        for track, outline, behind in zip(self.tracks, shapes, covered, strict=True):
            track.covered = behind
            track.follow(picture, outline, seconds)
        if time - self.scanned > SCAN_SECONDS - 1e-3:
            self._scan(picture)
        else:
            self._seek_lost(picture)
        confirmed = [track for track in self.tracks if track.id > 0]
        return list(zip(confirmed, self._outlines(confirmed), strict=True))

    def _outlines(self, tracks: Sequence[RobotTrack]) -> list[Outline]:
        if not tracks:
            return []
        table = np.array([(*track.filter.place.tolist(), track.height, track.fallen) for track in tracks])
        return outlines(self.camera, table[:, :2], table[:, 2], table[:, 3])

    def _scan(self, picture: Picture) -> None:
        # Robots of a height not yet seen can wait their turn, which saves most of a mixed field's cost.
        heights = {self.detector.nearest_height(track.height) for track in self.tracks}
        sightings = self.detector.everywhere(picture, heights and heights | {next(self._heights_in_turn)})
        seconds, self.scanned = self._time - self.scanned, self._time
        pairs = self._assign(sightings)
        for index, track in enumerate(self.tracks):
            if index in pairs:
                track.detect(sightings[pairs[index]], self._time)
            else:
                track.miss(seconds)
                self._hide(track, [self.tracks[row] for row in pairs])
        for index, sighting in enumerate(sightings):
            if index not in pairs.values() and sighting.score > 0:
                self.tracks.append(RobotTrack(sighting, self.camera, self._time))
        self._weed()
        for track in self.tracks:
            if track.id == 0 and track.belief >= CONFIRMED:
                track.id = self._recalled_id(track) or next(self._ids)
        self._untangle()

    def _hide(self, track: RobotTrack, seen: Sequence[RobotTrack]) -> None:
        """A robot that stays unseen beside another is behind it, wherever that one walks."""
        if track.covered and seen:
            places = np.array([other.filter.place for other in seen])
            gaps = np.hypot(*apparent_offsets(self.camera, places, track.filter.place).T)
            if gaps.min() < HIDDEN * track.height:
                track.hide_behind(places[gaps.argmin()])

    def _untangle(self) -> None:
        """Where opponents met, a track may have left with the wrong one. Its jersey shows that."""
        for track in self.tracks:
            if track.id and track.detected == self._time and track.jersey.is_strange:
                near = (
                    own
                    for own in (*self.tracks, *self._lost)
                    if _distance(track, own) < TANGLE * track.height
                )
                owners = (
                    own for own in near if own.id and own.jersey.owns(track.jersey, self._is_spare(own))
                )
                if owner := min(owners, key=lambda own: _distance(track, own), default=None):
                    track.id, owner.id = owner.id, track.id
                    track.jersey.exchange(owner.jersey)

    def _seek_lost(self, picture: Picture) -> None:
        for index, track in enumerate(self.tracks):
            if track.id == 0 or not track.obscured or self._time - track.sought < RETRY_SECONDS:
                continue
            # One search at once; if that fails, the robot is out of sight and the next full scan will do.
            if track.sought > track.detected:
                continue
            track.sought = self._time
            sightings = self.detector.around(picture, track.filter.place, track.height, 0.5 * track.height)
            pairs = self._assign(sightings)
            if index in pairs:
                track.detect(sightings[pairs[index]], self._time)

    def _assign(self, sightings: Sequence[Sighting]) -> dict[int, int]:
        """The optimal pairing of track indices with sighting indices. Either may stay single."""
        if not self.tracks or not sightings:
            return {}
        costs = np.full((len(self.tracks), len(sightings)), np.inf)
        places = np.array([sighting.place for sighting in sightings])
        for row, track in enumerate(self.tracks):
            offsets = apparent_offsets(self.camera, places, track.filter.place)
            for column in np.flatnonzero(np.hypot(*offsets.T) < 2 * track.height).tolist():
                costs[row, column] = track.cost(sightings[column])
        scores = np.array([sighting.score for sighting in sightings])
        # A doubtful sighting counts only just where a robot was expected.
        worth, gates = np.clip(scores, -4, 4) + 4, GATE * np.interp(scores, (-2, 2), (0.3, 1))
        seniority = np.array([[4.0 * (track.id > 0)] for track in self.tracks])
        gains = np.where(costs < gates, GATE - costs + worth + seniority, 0)
        rows, columns = linear_sum_assignment(gains, maximize=True)
        return {
            int(row): int(column) for row, column in zip(rows, columns, strict=True) if gains[row, column]
        }

    def _covered(self, boxes: Sequence[Box]) -> list[bool]:
        """Whether a quarter of each track's box is shared. The obstacles' boxes come after the tracks'."""
        corners, count = corners_of(boxes), len(self.tracks)
        shared = shared_areas(corners[:count, None], corners)
        solid = [track.id > 0 for track in self.tracks] + [True] * (len(boxes) - count)
        return (
            (shared * solid * (1 - np.eye(count, len(boxes)))).sum(axis=1) > shared.diagonal() / 4
        ).tolist()

    def _weed(self) -> None:
        """Drop what is disproved, and the less believed of two tracks on one robot."""
        kept: list[RobotTrack] = []
        for track in sorted(self.tracks, key=lambda track: (track.id == 0, -track.belief)):
            doubled = any(_distance(track, other) < PERSONAL_SPACE * track.height for other in kept)
            if track.belief > (DISPROVED if track.id else 0) and not (doubled and self._is_spare(track)):
                kept.append(track)
            elif track.id > 0:
                self._lost.append(track)
        self.tracks = [track for track in self.tracks if track in kept]
        self._lost = [track for track in self._lost if self._time - track.detected < RECALL_SECONDS]

    def _is_spare(self, track: RobotTrack) -> bool:
        return track.id == 0 or self._time - track.detected > 1.0

    def _recalled_id(self, track: RobotTrack) -> int | None:
        """The id of a robot that was lost near here, or is still sought near here in vain."""
        sought = [other for other in self.tracks if other.id > 0 and self._is_spare(other)]

        def cost(other: RobotTrack) -> float:
            reach = track.height * (RECALL_HEIGHTS + RECALL_PACE * (self._time - other.detected))
            return GATE / 2 * (_distance(track, other) / reach) ** 2 + other.jersey.clash(track.jersey.usual)

        nearest = min([*self._lost, *sought], key=cost, default=None)
        if nearest is None or cost(nearest) > GATE / 2:
            return None
        if nearest in self._lost:
            self._lost.remove(nearest)
        else:
            self.tracks = [other for other in self.tracks if other is not nearest]
        return nearest.id


def _distance(track: RobotTrack, other: RobotTrack) -> float:
    return math.dist(track.filter.place, other.filter.place)
