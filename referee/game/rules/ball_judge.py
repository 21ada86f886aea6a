"""Calls a goal or an out once, each time that the ball in play leaves the field."""

import math
from dataclasses import replace

from referee.game.places import beyond_lines
from referee.game.rules.awards import award
from referee.game.rules.boundary import Exit, lies_in_net, on_line
from referee.game.rules.calls import seen
from referee.game.rules.flying_exit import FlyingExit
from referee.game.rules.hidden_exit import HiddenExit
from referee.game.rules.indirect_goal import checked_goal
from referee.game.rules.rolling_exit import rolling_exit, vanished_exit
from referee.game.rules.seen_exit import Excursion, resting_exit
from referee.game.watch import Watch
from referee.game.watch.touches import Touch
from referee.geometry.records import Ball, Call, Scene, Side

# A ball is in play once it has been seen on the field for a while. After a call people carry it about,
# so it must also have been put down, or else have been in sight for much longer.
FIRST_SECONDS, ROLLING_SECONDS = 0.06, 4.0
UNSEEN_SECONDS = 0.5  # a longer gap starts that wait afresh
RETURN_SECONDS = 5.0  # a ball that turns up outside after a longer gap has been moved, or is another ball
LONGEST_ROLL = 20.0  # seconds from a touch to the line
AT_THE_CORNER = 0.1  # metres
CARRIED_SECONDS = 1.5  # for which a ball stays within a person's reach while it moves


class BallJudge:
    def __init__(self, watch: Watch) -> None:
        self._watch, self._has_called = watch, False
        self._alone = -math.inf  # when the ball last was at rest, or out of people's reach
        self._last_inside = -math.inf
        self._stop_play()

    def restart(self) -> None:
        """Play is known to be on."""
        self._has_called = False

    def _stop_play(self) -> None:
        self._in_play = False
        self._inside: tuple[float, Ball] | None = None  # the latest sighting on the field
        self._latest: Ball | None = None
        self._in_sight_since = math.inf
        self._excursion: Excursion | None = None
        self._flying: FlyingExit | None = None
        self._hidden = HiddenExit(self._watch.field)

    def update(self, scene: Scene) -> Call | None:
        watch, time = self._watch, scene.time
        ball = watch.ball.now
        inside = ball is not None and beyond_lines(watch.field, ball.position) <= ball.radius
        if inside and (watch.ball.handled < time or watch.ball.is_resting):
            self._alone = time
        for earlier in () if self._in_play else scene.hindsight:
            if earlier.ball and beyond_lines(watch.field, earlier.ball.position) <= earlier.ball.radius:
                self._see_inside(earlier.time, earlier.ball)
        if ball and ball.flight and beyond_lines(watch.field, ball.flight.origin) <= ball.radius:
            self._in_play |= not self._has_called
        if exit := self._exit(scene, inside) if self._in_play else self._turned_up():
            self._has_called = True
            self._stop_play()
            return self._call(exit)
        if ball and inside:
            self._see_inside(time, ball)
        return None

    def _see_inside(self, time: float, ball: Ball) -> None:
        self._in_play = self._in_play or self._resumes(time)
        self._inside, self._excursion, self._last_inside = (time, ball), None, time

    def last_call(self) -> Call | None:
        """On a ball that is beyond a line, when nothing more will be seen of it."""
        exit = self._excursion.last_verdict() if self._in_play and self._excursion else None
        self._stop_play()
        return self._call(exit) if exit else None

    def _exit(self, scene: Scene, inside: bool) -> Exit | None:
        ball, time = self._watch.ball.now, scene.time
        if ball and ball.flight:
            if not (
                self._flying and self._flying.is_over(time)
            ):  # what it meets beyond the line is no matter
                flying = FlyingExit(self._watch, ball.flight, ball.radius)
                self._flying = flying if flying.is_likely else None
            return self._flying.verdict(time) if self._flying else None
        if self._flying and inside and self._flying.is_over(time):
            self._flying = None  # it has come back off the frame or a robot
        if self._flying:
            return self._flying.verdict(time, lies_in_net(self._watch))
        if ball and not inside and self._inside:
            if self._excursion is None and time - self._inside[0] > RETURN_SECONDS:
                self._stop_play()
                return None
            self._excursion = self._excursion or Excursion(self._watch, self._inside, time, ball)
            self._excursion.add(time, ball)
        verdict = self._excursion.verdict(time, inside) if self._excursion else None
        self._latest = ball or self._latest
        # One that is seen on the field, or has long been hidden, is not rolling out.
        if (
            not verdict
            and not inside
            and self._latest
            and not self._latest.flight
            and time - self._watch.ball.seen < UNSEEN_SECONDS + 0.3
        ):
            verdict = rolling_exit(self._watch, self._latest)
        if (
            not verdict
            and self._latest
            and scene.hidden_ball is None
            and 2 < time - self._watch.ball.seen < RETURN_SECONDS
        ):
            verdict = vanished_exit(self._watch, self._latest)
        verdict = verdict or resting_exit(self._watch.field, self._watch.ball)
        return verdict or self._hidden.update(time, scene.hidden_ball)

    def _turned_up(self) -> Exit | None:
        """A ball that was lost lies in the net, and no person can have put it there."""
        watch = self._watch
        if self._has_called or watch.people.on_field > self._last_inside or not lies_in_net(watch):
            return None
        evidence = "The ball was not seen to cross the line, but lies in the net."
        return Exit(
            watch.ball.rest_since, on_line(watch.field, watch.ball.rest), True, True, False, 0.7, evidence
        )

    def _resumes(self, time: float) -> bool:
        if self._inside is None or time - self._inside[0] > UNSEEN_SECONDS:
            self._in_sight_since = time
        ball = self._watch.ball
        if ball.is_resting and ball.now and beyond_lines(self._watch.field, ball.rest) > ball.now.radius:
            return False  # it still lies where it was called out
        if ball.handled == time and self._has_called:
            self._in_sight_since = time
        return (
            time - self._in_sight_since >= (ROLLING_SECONDS if self._has_called else FIRST_SECONDS)
            or ball.is_resting
        )

    def _call(self, exit: Exit) -> Call | None:
        watch = self._watch
        touch = watch.touches.last(exit.time - LONGEST_ROLL, exit.time + 0.05)
        carried = watch.ball.handled >= exit.time and exit.time - self._alone > CARRIED_SECONDS
        # A person beside the line often stops a ball just as it crosses. That one is out all the same.
        if touch and touch.by_person and touch.time > exit.time - 0.2:
            earlier = watch.touches.last(exit.time - LONGEST_ROLL, touch.time - 0.1)
            touch = earlier if earlier and exit.time - earlier.time < 6 else touch
        if (touch and touch.by_person) or (carried and (touch is None or touch.time < self._alone)):
            return None
        played = touch.time if touch and touch.robot is not None else -math.inf
        if max(played, exit.time - 2 * RETURN_SECONDS) < watch.ball.reached or self._is_in_hand(exit.time):
            return None  # a person picked it up, and no robot has played it since
        toucher, sure, words = self._toucher(touch)
        kind, side = award(exit, toucher)
        corner = watch.field.half_length, watch.field.half_width
        if math.dist(tuple(map(abs, exit.position)), corner) < AT_THE_CORNER:
            sure, words = False, f"{words} It left too near the corner to be sure over which line."
        call = seen(
            watch,
            kind,
            side,
            exit.evidence,
            exit.plain and (sure or kind == "goal"),
            exit.time,
            exit.position,
        )
        if (
            kind == "goal"
            and touch
            and touch.robot is None
            and exit.time - watch.people.on_field < RETURN_SECONDS
        ):
            # A ball that is lifted seems to roll away, and its bearer is not always seen.
            reason = f"{exit.evidence} No robot was seen to play it, and a person is about."
            return replace(call, status="proposed", confidence=exit.confidence / 2, reason=reason)
        if kind == "goal":
            return checked_goal(watch, replace(call, confidence=exit.confidence))
        share = 0.95 if sure else 0.65 if toucher else 0.5
        return replace(call, confidence=share * exit.confidence, reason=f"{exit.evidence} {words}")

    def _is_in_hand(self, time: float) -> bool:
        """No robot was at it as it left a person's feet. One that it then seems to pass has not played it."""
        watch, reached = self._watch, self._watch.ball.reached
        has_lain = watch.ball.last_rest is not None and watch.ball.last_rest[0] > reached + UNSEEN_SECONDS
        if has_lain or time - reached > 2 * RETURN_SECONDS or time - watch.people.on_field > CARRIED_SECONDS:
            return False
        return not watch.touches.approaches(reached - UNSEEN_SECONDS, reached)

    def _toucher(self, touch: Touch | None) -> tuple[Side | None, bool, str]:
        tracks = self._watch.tracks
        robot = tracks.get(touch.robot) if touch and touch.robot is not None else None
        if touch is None or robot is None or robot.side is None:
            return None, False, "Who touched it last is not known."
        suspects = [tracks[id] for id in touch.others | {robot.key} if id in tracks]
        sure = touch.plain and all(each.side == robot.side and each.colour_is_sure for each in suspects)
        ago = f"{self._watch.time - touch.time:.1f} s before the call"
        return (
            robot.side,
            sure,
            f"A robot in {robot.colour} {'' if sure else 'probably '}touched it last, {ago}.",
        )
