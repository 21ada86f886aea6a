"""A ball that nobody plays: with robots at it the game is locally stuck, and with none near, globally."""

import math
from collections.abc import Iterator

from referee.game.rules.calls import seen
from referee.game.rules.offences import Suspicion
from referee.game.watch import Watch
from referee.geometry.records import Call, Point

SEEN_SECONDS = 2.0
STUCK_METRES = 0.15  # that a ball may be jostled without getting anywhere
IN_THE_WAY = 1.5  # metres from the ball, within which a person keeps robots from it
CLEARLY_NEARER = 0.08  # metres


class GameStuck:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._place: Point = (math.inf, math.inf)
        self._still = self._attended = self._alone = self._lost = self._undisturbed = 0.0  # since when
        self._called = False

    def update(self) -> Call | None:
        """Keeps both clocks, and makes the global call."""
        watch, state = self._watch, self._watch.state
        time, ball, limits = watch.time, watch.ball, state.book.limits
        playing = state.in_play and state.set_play is None and state.period != "shoot_out"
        if ball.position is None or not watch.people.reach(ball.position, IN_THE_WAY):
            self._undisturbed = time
        if not playing or ball.position is None or time - self._undisturbed > 1:
            self._still = self._attended = self._alone = time
            return None
        if ball.is_resting and math.dist(ball.rest, self._place) > STUCK_METRES + ball.slack / 2:
            self._place, self._still, self._called = ball.rest, ball.rest_since, False
        elif not ball.is_resting and math.dist(ball.position, self._place) > 2 * STUCK_METRES + ball.slack:
            self._still = time
        # A robot that is out of sight for a moment has not gone.
        present = [
            r for r in watch.tracks.values() if r in watch.players or (1 <= time - r.seen < 4 and r.entered)
        ]
        distance, _ = watch.nearest(ball.position, present)
        if distance > limits.local_stuck_distance + CLEARLY_NEARER:
            self._attended = time
        if distance < limits.global_stuck_distance or not present:
            self._alone = time
        if (
            time - max(ball.seen, watch.since, self._lost) > limits.global_stuck_seconds
            and state.mode == "lead"
        ):
            self._lost = time  # or robots would search for the rest of the half
            idle = all(robot.still_for > limits.inactive_seconds for robot in watch.players)
            reason = f"The ball has not been seen for {time - ball.seen:.0f} s."
            is_second = time - max(ball.seen, watch.since) > 2 * limits.global_stuck_seconds
            return seen(watch, "global_game_stuck", None, reason, is_second or (idle and bool(watch.players)))
        alone = time - max(self._alone, self._still)
        if self._called or alone < limits.global_stuck_seconds or time - ball.seen > SEEN_SECONDS:
            return None
        self._called = True
        reason = (
            f"The ball has lain for {alone:.0f} s with no robot within {limits.global_stuck_distance:g} m."
        )
        return seen(watch, "global_game_stuck", None, reason)

    def local(self, watch: Watch) -> Iterator[Suspicion]:
        limits, ball = watch.state.book.limits, watch.ball
        stuck = watch.time - max(self._still, self._attended)
        is_seen = watch.time - ball.seen < SEEN_SECONDS
        if stuck < limits.local_stuck_seconds or not (is_seen or ball.is_covered(watch.time)):
            return
        upright = [robot for robot in watch.players if not robot.fallen]
        distance, robot = watch.nearest(self._place, upright)
        if robot and distance <= limits.local_stuck_distance and watch.time - robot.handled > SEEN_SECONDS:
            second, _ = watch.nearest(self._place, [other for other in upright if other is not robot])
            reason = f"The ball has not moved for {stuck:.0f} s, and this robot is nearest to it."
            self._attended = watch.time  # the next robot gets as long
            yield Suspicion(
                robot,
                "local_game_stuck",
                reason,
                0,
                is_seen and min(second, limits.local_stuck_distance) - distance > CLEARLY_NEARER,
            )
