"""A ball that is seen beyond a line."""

import math
from dataclasses import replace

import numpy as np
from scipy.special import ndtr

from referee.game.places import beyond_lines
from referee.game.rules.boundary import (
    CLEAR,
    CONFIRM_SECONDS,
    Exit,
    centimetres,
    lies_in_net,
    margins,
    may_be_in_net,
    on_line,
)
from referee.game.watch import Watch
from referee.game.watch.ball import BallWatch
from referee.geometry.field import Field
from referee.geometry.records import Ball

CLEAR_SIGHTINGS = 3
LINGER_SECONDS = 1.5  # a ball that stays this long within its uncertainty of the line will get no clearer
FLYING = 1.0  # m/s; a ball that clears the bar is faster
AIRBORNE = 3.0  # m/s
SWERVE = 5.0  # m/s^2: half of gravity, and several times any friction
FLIGHT_SECONDS = 0.9  # of a ball that rises a metre
BEHIND_NET = 0.15  # metres by which a net gives
LONGEST_GAP = 1.0  # seconds unseen, after which the way that the ball took is a guess


class Excursion:
    """From the first sighting beyond a line, until the ball is back or a verdict is reached."""

    def __init__(self, watch: Watch, inside: tuple[float, Ball], time: float, ball: Ball) -> None:
        self._watch, field = watch, watch.field
        self._field, self._began, (earlier, before) = field, time, inside
        start, stop = (margins(field, each.position, each.radius) for each in (before, ball))
        shares = np.where(stop > 0, start / np.minimum(start - stop, -1e-9), np.inf)
        self._axis, self._gap = int(shares.argmin()), time - earlier
        share = float(shares.min())
        self._time = earlier + share * self._gap
        self._crossing = np.add(before.position, share * np.subtract(ball.position, before.position))
        self._clearest, self._latest, self._sightings, self._clear_sightings = ball, ball, 0, 0
        self._trail: list[tuple[float, Ball]] = [inside]
        # Too slow to have cleared the bar, so it is a goal even if no net stops it.
        is_low = self._gap <= LONGEST_GAP and math.hypot(*watch.ball.velocity) < AIRBORNE
        self._rolled_in = not watch.has_nets and is_low and self._in_goal

    def add(self, time: float, ball: Ball) -> None:
        self._trail.append((time, ball))
        self._latest, self._clearest = ball, max(self._clearest, ball, key=self._clearance)
        self._sightings += 1
        self._clear_sightings += self._clearance(ball) > CLEAR

    def verdict(self, time: float, back_inside: bool) -> Exit | None:
        lasted, clear = time - self._began, self._clear_sightings >= CLEAR_SIGHTINGS
        if back_inside:
            # Only a net sends the ball straight back; anywhere else it was in the air.
            if not (clear and self._in_goal and self._is_in_net(self._clearest)):
                return None
            exit = self._exit(False)
            return replace(exit, evidence=f"{exit.evidence} It came straight back.")
        if clear and lasted >= CONFIRM_SECONDS and self._is_in_the_air(time):
            return self._exit(False) if lasted >= LINGER_SECONDS else None
        if clear and lasted >= CONFIRM_SECONDS and not self._may_fly_over(time):
            # However long it was hidden, the only way into the net is through the mouth.
            netted = lies_in_net(self._watch) and self._in_goal and self._watch.ball.handled < self._time
            return self._exit(self._gap <= LONGEST_GAP or netted)
        if (
            lasted >= LINGER_SECONDS
            and self._sightings >= CLEAR_SIGHTINGS
            and self._clearance(self._clearest) > 0.5
        ):
            return self._exit(False)
        return None

    def last_verdict(self) -> Exit | None:
        """The source has ended. It is plain only if the ball could not have been in the air."""
        if not self._clear_sightings:
            return None
        is_slow = self._rolled_in or math.hypot(*self._watch.ball.velocity) < FLYING
        return self._exit(is_slow and self._clear_sightings >= CLEAR_SIGHTINGS and self._gap <= LONGEST_GAP)

    def _is_in_the_air(self, time: float) -> bool:
        """It then seems fast and on a curve, and it may sail out of sight and come back."""
        if self._in_goal and self._is_in_net(self._latest):
            return False
        rows = self._watch.touches.latest(2 * CONFIRM_SECONDS)
        speeds = np.hypot(*np.diff(rows[:, 1:], axis=0).T) / np.diff(rows[:, 0])
        if (speeds > AIRBORNE).sum() < 2:
            return False
        coming_back = self._margin(self._latest) < self._margin(self._clearest) - CLEAR * max(
            self._latest.spread
        )
        if coming_back or (time - rows[-1, 0] > 0.1 and time - self._began < FLIGHT_SECONDS):
            return True
        rows = self._watch.touches.latest(CONFIRM_SECONDS)
        return (
            len(rows) < 4 or 2 * math.hypot(*np.polyfit(rows[:, 0] - rows[-1, 0], rows[:, 1:], 2)[0]) > SWERVE
        )

    def _may_fly_over(self, time: float) -> bool:
        """Only the net's catching it tells a fast shot from one over the bar."""
        (then, before), (now, ball) = self._trail[-min(4, len(self._trail))], self._trail[-1]
        outward = (abs(ball.position[0]) - abs(before.position[0])) / max(now - then, 1e-3)
        is_fast = outward > FLYING and not self._rolled_in
        return self._in_goal and self._is_in_net(ball) and is_fast and time - now < 0.1

    def _margin(self, ball: Ball) -> float:
        return float(margins(self._field, ball.position, ball.radius)[self._axis])

    def _clearance(self, ball: Ball) -> float:
        return self._margin(ball) / ball.spread[self._axis]

    @property
    def _in_goal(self) -> bool:
        return self._axis == 0 and abs(self._crossing[1]) < self._field.post[1]

    def _exit(self, plain: bool) -> Exit:
        ball, field = self._clearest, self._field
        margin, spread = centimetres(self._margin(ball)), centimetres(ball.spread[self._axis])
        line = "touchline" if self._axis else "goal line"
        evidence = f"The ball was seen {margin} beyond the {line}, give or take {spread}."
        confidence = float(ndtr(self._clearance(ball)))
        if self._axis == 0:
            # The net keeps a ball on its side of the post, so any sighting there may settle the side.
            inward = 1 if self._in_goal else -1
            offsets = (
                inward * (field.post[1] - abs(y)) for y in (self._crossing[1], self._latest.position[1])
            )
            past_post = max(offsets) / ball.spread[1]
            confidence *= float(ndtr(past_post))
            if past_post < CLEAR:
                plain, evidence = False, f"{evidence} It passed too near the post to be sure on which side."
        in_goal, (x, y) = self._in_goal, np.abs(self._latest.position)
        if in_goal and not self._is_in_net(self._latest):
            in_goal, evidence = (
                False,
                f"{evidence} The net did not hold it: it went over the bar, or beside the goal.",
            )
            plain = plain and x > field.post[0] + field.goal.depth + BEHIND_NET
        elif (
            not in_goal and x > field.half_length and y < field.post[1] - ball.radius - CLEAR * ball.spread[1]
        ):
            # A ball in the air seems to cross where it does not.
            in_goal = self._is_in_net(self._latest)
            plain, evidence = (
                False,
                f"{evidence} It seemed to pass wide, but ended {'in' if in_goal else 'behind'} the goal.",
            )
        if self._gap > LONGEST_GAP:
            evidence += f" It crossed unseen, within {self._gap:.1f} s."
        confidence *= 1 if plain else 0.8
        return Exit(
            self._time,
            on_line(field, self._crossing),
            self._axis == 0 or in_goal,
            in_goal,
            plain,
            confidence,
            evidence,
        )

    def _is_in_net(self, ball: Ball) -> bool:
        return self._rolled_in or may_be_in_net(self._field, ball)


def resting_exit(field: Field, watch: BallWatch) -> Exit | None:
    """A ball that lies on the edge. Its sightings fall on both sides, and their mean decides."""
    ball = watch.now
    if ball is None or watch.seen - watch.rest_since < LINGER_SECONDS:
        return None
    if beyond_lines(field, watch.rest) <= ball.radius:
        return None
    beyond = margins(field, watch.rest, ball.radius)
    axis = int(beyond.argmax())
    evidence = (
        f"The ball lies {centimetres(beyond[axis])} beyond the {'touchline' if axis else 'goal line'}, "
        f"give or take {centimetres(ball.spread[axis])}."
    )
    in_goal, confidence = (
        axis == 0 and abs(watch.rest[1]) < field.post[1],
        ndtr(beyond[axis] / ball.spread[axis]),
    )
    return Exit(
        watch.rest_since, on_line(field, watch.rest), axis == 0, in_goal, False, float(confidence), evidence
    )
