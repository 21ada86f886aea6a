"""Calls a goal or an out once, each time that the ball in play leaves the field."""

import math

from referee.game.rules.awards import award
from referee.game.rules.boundary import Exit, margins
from referee.game.rules.hidden_exit import HiddenExit
from referee.game.rules.last_touch import LastTouch
from referee.game.rules.seen_exit import Excursion
from referee.game.rules.words import words
from referee.geometry.field import Field
from referee.geometry.records import Ball, Call, Scene

# A ball is in play once it has been seen on the field for a while. After a call people carry it about,
# so it must also have been put down, or else have been in sight for much longer.
FIRST_SECONDS, RESTING_SECONDS, ROLLING_SECONDS = 0.2, 0.8, 4.0
RESTING_METRES = 0.06
UNSEEN_SECONDS = 0.5  # a longer gap starts that wait afresh
RETURN_SECONDS = 5.0  # a ball that turns up outside after a longer gap has been moved, or is another ball


class BallJudge:
    def __init__(self, field: Field) -> None:
        self.field = field
        self._has_called = False
        self._stop_play()

    def _stop_play(self) -> None:
        self._in_play = False
        self._inside: tuple[float, Ball] | None = None  # the latest sighting on the field
        self._rest: tuple[float, Ball] | None = None
        self._in_sight_since = math.inf
        self._excursion: Excursion | None = None
        self._hidden, self._touches = HiddenExit(self.field), LastTouch()

    def update(self, scene: Scene) -> Call | None:
        ball, time = scene.ball, scene.time
        inside = ball is not None and margins(self.field, ball.position, ball.radius).max() <= 0
        if self._excursion is None:  # a touch beyond the line comes too late to count
            self._touches.update(scene)
        exit = self._exit(scene, inside) if self._in_play else None
        if exit:
            call = self._call(exit, scene)
            self._has_called = True
            self._stop_play()
            return call
        if ball and inside:
            self._in_play = self._in_play or self._resumes(time, ball)
            self._inside, self._excursion = (time, ball), None
        return None

    def _exit(self, scene: Scene, inside: bool) -> Exit | None:
        ball, time = scene.ball, scene.time
        if ball and not inside and self._inside:
            if self._excursion is None and time - self._inside[0] > RETURN_SECONDS:
                self._stop_play()
                return None
            self._excursion = self._excursion or Excursion(self.field, self._inside, time, ball)
            self._excursion.add(ball)
        seen = self._excursion.verdict(time, inside) if self._excursion else None
        return seen or self._hidden.update(time, scene.hidden_ball)

    def _resumes(self, time: float, ball: Ball) -> bool:
        if self._inside is None or time - self._inside[0] > UNSEEN_SECONDS:
            self._in_sight_since, self._rest = time, None
        slack = max(RESTING_METRES, *ball.spread)
        if self._rest is None or math.dist(self._rest[1].position, ball.position) > slack:
            self._rest = (time, ball)
        wait = ROLLING_SECONDS if self._has_called else FIRST_SECONDS
        return time - self._in_sight_since >= wait or time - self._rest[0] >= RESTING_SECONDS

    def _call(self, exit: Exit, scene: Scene) -> Call:
        touch = self._touches.touch()
        toucher = scene.sides.side_of(touch.team) if touch else None
        kind, side = award(exit, toucher)
        plain, confidence, reason = exit.plain, exit.confidence, exit.evidence
        if kind != "goal":
            if touch is None or toucher is None:
                plain, confidence, reason = (
                    False,
                    0.5 * confidence,
                    f"{reason} Who touched it last is not known.",
                )
            elif touch.sure:
                confidence, reason = 0.95 * confidence, f"{reason} A robot in {touch.team} touched it last."
            else:
                plain, confidence = False, 0.65 * confidence
                reason += f" A robot in {touch.team} probably touched it last."
        team = scene.sides.team(side)
        return Call(
            exit.time,
            scene.time,
            kind,
            side,
            team,
            exit.position,
            "called" if plain else "proposed",
            confidence,
            reason,
            words(kind, team, side),
        )
