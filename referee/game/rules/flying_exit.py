"""A ball that leaves the field through the air: under the bar, over it, or wide."""

import math
from enum import IntEnum

import numpy as np

from referee.game.rules.boundary import CONFIRM_SECONDS, Exit, centimetres, on_line
from referee.game.watch import Watch
from referee.game.watch.touches import nearest_on
from referee.geometry.field import Field
from referee.geometry.records import GRAVITY, Array, Flight

SURE, LIKELY = 0.98, 2 / 3  # shares of the courses that the sightings allow
LONGEST_UNSEEN = 0.3  # seconds before the line, over which a course is trusted
SKIDDING_SECONDS = 0.1  # a ball that lands so shortly before the line goes on over it
WAIT_SECONDS = 1.5  # for the ball to turn up, in the net or on the field
IN_THE_WAY = 0.7  # robot heights


class Way(IntEnum):
    STAYS = 0
    TOUCHLINE = 1
    GOAL_LINE = 2
    GOAL = 3
    FRAME = 4


class FlyingExit:
    """What the latest sighting in the air foretells."""

    def __init__(self, watch: Watch, flight: Flight, radius: float) -> None:
        self._watch, self._flight, self._seen = watch, flight, watch.time
        ways, seconds, places = _crossings(watch.field, flight.states, radius)
        shares = np.bincount(ways, minlength=len(Way)) / len(ways)
        self._way = Way(Way.TOUCHLINE + int(shares[Way.TOUCHLINE : Way.FRAME].argmax()))
        self._share, own = float(shares[self._way]), ways == self._way
        self.is_likely = shares[Way.TOUCHLINE : Way.FRAME].sum() > LIKELY
        if self.is_likely:
            self._unseen, self._place = float(np.median(seconds[own])), np.median(places[own], axis=0)
            self._spread = float(places[ways != Way.STAYS, 2].std())

    def is_over(self, time: float) -> bool:
        return time > self._seen + self._unseen + SKIDDING_SECONDS

    def verdict(self, time: float, lies_in_net: bool = False) -> Exit | None:
        field, crossed = self._watch.field, self._seen + self._unseen
        if lies_in_net:
            position = on_line(field, self._watch.ball.rest)
            return Exit(
                crossed, position, True, True, True, 0.97, "The ball flew at the goal, and lies in the net."
            )
        plain = self._share >= SURE and self._flight.is_traced and self._unseen < LONGEST_UNSEEN
        plain = plain and self._is_free()
        if time - crossed < (CONFIRM_SECONDS if plain else WAIT_SECONDS):
            return None
        height = self._place[2]
        where = {Way.TOUCHLINE: "over the touchline", Way.GOAL: "into the goal"}.get(
            self._way, "over the bar" if abs(self._place[1]) < field.post[1] else "wide of the goal"
        )
        evidence = (
            f"The ball flew {where}, {centimetres(height)} up, give or take {centimetres(self._spread)}: "
            f"{self._share:.0%} of the courses that fit its flight do so."
        )
        position, confidence = on_line(field, self._place[:2]), self._share * (0.97 if plain else 0.8)
        in_goal = self._way == Way.GOAL
        return Exit(crossed, position, self._way != Way.TOUCHLINE, in_goal, plain, confidence, evidence)

    def _is_free(self) -> bool:
        start, stop = tuple(self._flight.states[:, :2].mean(axis=0)), tuple(self._place[:2])
        return self._unseen <= 0 or all(
            self._place[2] > 1.2 * robot.height
            or math.dist(robot.position, nearest_on(start, stop, robot.position)) > IN_THE_WAY * robot.height
            for robot in self._watch.robots
        )


def _crossings(field: Field, states: Array, radius: float) -> tuple[Array, Array, Array]:
    """For each state: its way, and the seconds until and the place at which it is wholly over a line."""
    places, velocities = states[:, :3], states[:, 3:]

    def ahead(seconds: Array) -> Array:
        return places + velocities * seconds[:, None] - np.outer(GRAVITY * seconds**2 / 2, (0, 0, 1))

    limits = np.add((field.half_length, field.half_width), field.line_width / 2 + radius)
    along, speeds = np.sign(velocities[:, :2]) * places[:, :2], np.abs(velocities[:, :2]) + 1e-6
    untils = (limits - along) / speeds
    seconds = untils.min(axis=1)
    _, y, z = np.abs(ahead((field.post[0] - along[:, 0]) / speeds[:, 0])).T
    # How far outside the middle of post and bar it passes.
    outside = np.maximum(y - field.post[1], z - field.goal.height - field.goal.post_diameter / 2)
    hits_frame = (np.abs(outside) < radius + field.goal.post_diameter / 2) & (seconds > 0)
    lands = (seconds > SKIDDING_SECONDS) & (ahead(seconds - SKIDDING_SECONDS)[:, 2] < radius)
    ways = np.select(
        [lands, untils[:, 1] < untils[:, 0], hits_frame, outside < 0],
        [Way.STAYS, Way.TOUCHLINE, Way.FRAME, Way.GOAL],
        Way.GOAL_LINE,
    )
    return ways, seconds, np.maximum(ahead(seconds), (-np.inf, -np.inf, radius))
