"""Each robot's steadied place, team and posture, and how long they have lasted."""

import math
from collections import deque

from referee.game.places import beyond_lines, depth_in, end_at, goal_area, is_waiting_place
from referee.game.watch.people import People
from referee.geometry.field import Field
from referee.geometry.records import Colour, Point, Robot, Side

STEADYING_SECONDS, JERSEY_SECONDS, TRAIL_SECONDS = 0.25, 4.0, 2.0
POSTURE_SECONDS = 1.0  # a shorter change is a misreading, or a failed attempt to get up
SURE_SHARE = 0.8  # of the recent votes on its jersey
STILL_METRES, WALKED_METRES = 0.15, 0.05
FIRST_NOISE, NOISE_LOOKS = 0.03, 40
JUMP, FASTEST = 0.6, 1.5  # in robot heights, and heights a second: more is a hand, or another robot's track


class Tracked:
    def __init__(self, robot: Robot, time: float, key: int) -> None:
        self.key = key
        self.id, self.height, self.position = robot.id, robot.height, robot.position
        self.first_seen = self.seen = self.still_since = self.posture_since = time
        self.fallen, self.colour, self.colour_is_sure = robot.fallen, robot.team, False
        self.side: Side | None = None
        self.number: int | None = None
        self.number_is_sure = False
        self.handled = -math.inf  # when a person was at it, or it moved as no robot does
        self.slipped = -math.inf  # when its track last made a step that no leg makes
        self.down_for = 0.0  # seconds in which it lay, and was free to get up
        self.entered = False  # it has been on the field since it was last put beside it
        self.waiting_since: float | None = None  # beside the field, where penalised robots stand
        self.in_goal_area_since = math.inf
        self.trail: deque[tuple[float, Point]] = deque()
        self.noise = FIRST_NOISE  # metres by which a sighting is usually off
        self._sighting, self._step, self._looks = robot.position, (0.0, 0.0), 0
        self._votes: dict[Colour | None, float] = {}
        self._stand, self._stood, self._posture_held = robot.position, 1, time

    @property
    def still_for(self) -> float:
        return self.seen - self.still_since

    @property
    def slack(self) -> float:
        """How far it may seem to move while it stands."""
        return max(STILL_METRES, 3 * self.noise)

    @property
    def is_walking(self) -> bool:
        unaided = self.seen - max(self.handled, self.posture_since if self.has_fallen else -math.inf)
        return (
            not self.fallen
            and unaided > TRAIL_SECONDS
            and math.dist(self.trail[0][1], self.position) > self.slack + WALKED_METRES
        )

    @property
    def has_fallen(self) -> bool:
        """At some time in this track."""
        return self.fallen or self.posture_since > self.first_seen

    def slips(self, robot: Robot, time: float) -> bool:
        """Whether it is farther from the last sighting than it could have walked."""
        return (
            math.dist(robot.position, self._sighting)
            > STILL_METRES + self.height * min(time - self.seen, 1) / 2
        )

    def update(self, robot: Robot, time: float, field: Field, people: People, may_move: bool) -> None:
        self._sight(robot, time)
        seconds, self.seen, self.height = time - self.seen, time, robot.height
        self._move(robot.position, seconds)
        self._vote(robot, seconds)
        if robot.fallen == self.fallen:
            self._posture_held = time
        elif time - self._posture_held >= POSTURE_SECONDS:
            self.fallen, self.posture_since = (
                robot.fallen,
                max(self._posture_held, time - 2 * POSTURE_SECONDS),
            )
            self._posture_held = time
        if not self.fallen:
            self.down_for = 0
        elif may_move:
            self.down_for = (self.down_for or POSTURE_SECONDS) + min(seconds, POSTURE_SECONDS)
        if people.reach(self.position):
            self.handled = time
        outside = beyond_lines(field, self.position)
        if outside < -STILL_METRES or (outside > 0 and self.handled == time):
            self.entered = outside < 0
        if depth_in(field, goal_area(field), end_at(self.position), self.position) < -STILL_METRES / 2:
            self.in_goal_area_since = math.inf
        else:
            self.in_goal_area_since = min(self.in_goal_area_since, time)
        if not is_waiting_place(field, self.position):
            self.waiting_since = None
        elif self.waiting_since is None and self.still_for >= 1:
            self.waiting_since = time

    def _sight(self, robot: Robot, time: float) -> None:
        step = robot.position[0] - self._sighting[0], robot.position[1] - self._sighting[1]
        if self.slips(robot, time):
            self.slipped = time
        else:  # walking is even, so what changes from one step to the next is noise
            self._looks += 1
            self.noise += (math.dist(step, self._step) - self.noise) / min(self._looks + 1, NOISE_LOOKS)
        self._sighting, self._step = robot.position, step

    def _move(self, place: Point, seconds: float) -> None:
        time, (x, y) = self.seen, self.position
        share = 1 - math.exp(-seconds / STEADYING_SECONDS)
        if math.dist(place, self.position) > self.height * (JUMP + FASTEST * min(seconds, 1)):
            self.handled, share = time, 1
        self.position = x, y = x + share * (place[0] - x), y + share * (place[1] - y)
        self.trail.append((time, self.position))
        while time - self.trail[0][0] > TRAIL_SECONDS:
            self.trail.popleft()
        then, start = self.trail[len(self.trail) // 2]
        if math.dist(start, self.position) > self.height * FASTEST * max(time - then, 0.5):
            self.handled = time
        if math.dist(self._stand, self.position) > self.slack:
            self._stand, self._stood, self.still_since = self.position, 1, time
        else:
            self._stood += 1
            mean_x, mean_y = self._stand
            self._stand = mean_x + (x - mean_x) / self._stood, mean_y + (y - mean_y) / self._stood

    def _vote(self, robot: Robot, seconds: float) -> None:
        votes, kept = self._votes, math.exp(-min(seconds, 1) / JERSEY_SECONDS)
        for colour in votes:
            votes[colour] *= kept
        if robot.team:
            votes[robot.team] = votes.get(robot.team, 0) + 1
        if votes:
            colour = max(votes, key=votes.__getitem__)
            if colour != self.colour and self.colour:
                self.number = None  # the track has gone over to another robot
            self.colour = colour
            self.colour_is_sure = not robot.team_in_doubt and votes[colour] >= SURE_SHARE * sum(
                votes.values()
            )
