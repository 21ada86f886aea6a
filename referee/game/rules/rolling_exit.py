"""A ball whose own momentum takes it over the line, though the net or a robot hides it there."""

import math

import numpy as np
from scipy.special import ndtr

from referee.game.rules.boundary import (
    CLEAR,
    CONFIRM_SECONDS,
    Exit,
    centimetres,
    margins,
    may_be_in_net,
    on_line,
)
from referee.game.watch import Watch
from referee.game.watch.course import STRONGEST_FRICTION
from referee.game.watch.touches import nearest_on
from referee.geometry.records import Array, Ball

FIT_SECONDS, FEWEST = 0.4, 5
FASTEST = 2.0  # m/s; a faster ball may be in the air, and then is not where it seems
STRAIGHT = 0.03  # metres of scatter; gravity would bend its course by twice that
USUAL_FRICTION = 0.4  # m/s^2, between carpet and long artificial grass
LONGEST_ROLL, SHOWING_SECONDS = 2.0, 2.0  # how far ahead a course is trusted; the wait for the ball to show
FARTHEST = 0.3  # metres short of the line
IN_THE_WAY = 1.0  # robot heights: one that dives reaches its own length, and a dive is seen late


def rolling_exit(watch: Watch, ball: Ball) -> Exit | None:
    """Even on the slowest turf the ball, as last seen, clears the line; and nobody can stop it."""
    field, seen = watch.field, watch.ball.seen
    beyond = margins(field, ball.position, ball.radius)
    axis = int(beyond.argmax())
    if beyond[axis] < -FARTHEST or (fit := _course(watch)) is None:
        return None
    place, velocity, speed = fit
    course = velocity / np.hypot(*velocity)
    outward, margin = course[axis] * np.sign(place[axis]), margins(field, place, ball.radius)[axis]
    reach = margin + outward * speed**2 / (2 * STRONGEST_FRICTION)
    if outward < 0.3 or (speed > FASTEST and margin < 0) or reach < CLEAR * ball.spread[axis]:
        return None
    crossing, crossed = place - course * margin / outward, seen - margin / outward / np.hypot(*velocity)
    if watch.time - crossed < CONFIRM_SECONDS or (watch.ball.now and margin < ball.spread[axis]):
        return None
    cleared = place + course * max(CLEAR * ball.spread[axis] - margin, 0) / outward
    if not _is_free(watch, ball, place, cleared) or watch.ball.handled >= seen - 1:
        return None
    in_goal = bool(axis == 0 and abs(crossing[1]) < field.post[1])
    past_post = min(abs(abs(y) - field.post[1]) for y in (crossing[1], place[1])) - ball.radius
    same_side = (abs(place[1]) < field.post[1]) == in_goal
    if axis == 0 and not (same_side and past_post > CLEAR * ball.spread[1]):
        return None
    if in_goal and not may_be_in_net(field, ball):  # it may have gone over the bar
        return None
    line = "touchline" if axis else "goal line"
    where = f"{centimetres(abs(margin))} {'beyond' if margin > 0 else 'short of clearing'} the {line}"
    evidence = (
        f"The ball was seen {where}, give or take {centimetres(ball.spread[axis])}, "
        f"rolling on at {np.hypot(*velocity):.1f} m/s with nobody in its way."
    )
    confidence = 0.97 * float(ndtr(reach / ball.spread[axis]))
    return Exit(float(crossed), on_line(field, crossing), axis == 0, in_goal, True, confidence, evidence)


def vanished_exit(watch: Watch, ball: Ball) -> Exit | None:
    """For sources that do not say where a hidden ball may be: on usual turf it would have rolled out."""
    field, velocity = watch.field, np.array(watch.ball.velocity)
    speed = float(np.hypot(*velocity))
    if speed < 2 * watch.ball.slack or watch.ball.handled >= watch.ball.seen - 1:
        return None
    times = np.linspace(0, min(speed / USUAL_FRICTION, LONGEST_ROLL), 40)
    path = ball.position + np.outer(times - USUAL_FRICTION * times**2 / (2 * speed), velocity)
    beyond = margins(field, path, ball.radius)
    out = np.flatnonzero(beyond.max(axis=1) > 0)
    if not len(out) or watch.time < (crossed := watch.ball.seen + times[out[0]]) + SHOWING_SECONDS:
        return None
    over_goal_line, place = bool(beyond[out[0]].argmax() == 0), path[out[0]]
    in_goal = over_goal_line and bool(abs(place[1]) < field.post[1])
    evidence = f"The ball was last seen rolling towards the line at {speed:.1f} m/s, and has not come back."
    return Exit(float(crossed), on_line(field, place), over_goal_line, in_goal, False, 0.6, evidence)


def _course(watch: Watch) -> tuple[Array, Array, float] | None:
    """Its last place and velocity, and the least that its speed can be. None unless it rolled evenly."""
    rows = watch.touches.latest(FIT_SECONDS)
    if len(rows) < FEWEST:
        return None
    times = rows[:, 0] - rows[-1, 0]
    (velocity, place), squares, *_ = np.linalg.lstsq(
        np.column_stack([times, np.ones(len(times))]), rows[:, 1:]
    )
    scatter, speed = math.sqrt(squares.sum() / (len(rows) - 2)), float(np.hypot(*velocity))
    # The fit gives the speed in the middle of its span.
    least = (
        speed
        - CLEAR * scatter / (times.std() * math.sqrt(len(times)))
        + STRONGEST_FRICTION * times.mean() / 2
    )
    is_even = scatter < watch.ball.slack / 2 and (
        speed < FASTEST or (scatter < STRAIGHT and -times[0] > 0.75 * FIT_SECONDS)
    )
    return (place, velocity, least) if least > 0 and is_even else None


def _is_free(watch: Watch, ball: Ball, start: Array, stop: Array) -> bool:
    lately = (robot for robot in watch.tracks.values() if watch.time - robot.seen < 3)
    return all(
        math.dist(robot.position, nearest_on(tuple(start), tuple(stop), robot.position)) - ball.radius
        > robot.height * IN_THE_WAY
        for robot in lately
    )
