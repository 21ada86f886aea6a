"""The lines round the field. They belong to it, so a ball is out when all of it is past all of a line."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from referee.game.places import end_at
from referee.game.watch import Watch
from referee.geometry.field import Field
from referee.geometry.records import Array, Ball, Point, Side

CLEAR = 2.0  # standard deviations beyond the line that leave no doubt
LYING_SECONDS = 0.2  # at one place, so that it is not in the air
CONFIRM_SECONDS = 0.3  # a bouncing ball seems farther away than it is, and comes back within this time


@dataclass(frozen=True)
class Exit:
    """How the ball left the field."""

    time: float
    position: Point
    over_goal_line: bool
    in_goal: bool
    plain: bool  # the evidence clears the line, and the post, by more than its uncertainty
    confidence: float
    evidence: str

    @property
    def end(self) -> Side:
        return end_at(self.position)


def margins(field: Field, places: ArrayLike, radius: float) -> Array:
    """Metres by which balls at (..., 2) places have cleared a goal line and a touchline; negative if not."""
    return np.abs(places) - np.add((field.half_length, field.half_width), field.line_width / 2 + radius)


def on_line(field: Field, place: ArrayLike) -> Point:
    limits = np.array([field.half_length, field.half_width])
    x, y = np.clip(place, -limits, limits).tolist()
    return x, y


def centimetres(metres: float) -> str:
    return f"{100 * metres:.0f} cm"


def may_be_in_net(field: Field, ball: Ball) -> bool:
    """It is neither behind the goal nor beside it."""
    far_corner = np.add(field.post, (field.goal.depth, 0))
    return bool((np.abs(ball.position) < far_corner + CLEAR * np.hypot(*ball.spread)).all())


def lies_in_net(watch: Watch) -> bool:
    """It has come there by itself. A ball outside the net would lie at least its radius beyond it."""
    field, ball, place, since = watch.field, watch.ball.now, watch.ball.rest, watch.ball.rest_since
    if ball is None or watch.time - since < LYING_SECONDS or watch.ball.lifted >= since:
        return False
    if math.dist(ball.position, place) > watch.ball.slack:  # it lay there, and is now elsewhere
        return False
    (x, y), (across, along) = map(abs, place), ball.spread
    inside = field.post[0] + field.goal.depth - x, field.post[1] - y
    clear = (
        depth > ball.radius / 2 and depth + ball.radius > CLEAR * spread
        for depth, spread in zip(inside, (across, along), strict=True)
    )
    return all(clear) and margins(field, place, ball.radius)[0] > CLEAR * across
