"""Leading a game: what the referee does by itself."""

import math
from collections.abc import Iterator

from referee.game import actions as do
from referee.game.actions import Change
from referee.game.formation import SHORTEST_READY
from referee.game.places import ball_spot, beyond_lines
from referee.game.record import BALL_CALLS
from referee.game.rules.calls import seen
from referee.game.steps import due, next_step, served
from referee.game.watch import Tracked, Watch
from referee.geometry.records import FREE_KICKS, SIDES, Point, Side

CLEAR_SECONDS = 2.0  # without a person on the field, before robots are set moving
SHORTEST_SET = 3.0  # seconds, in which positions are judged


class Leader:
    def __init__(self, watch: Watch, hands_free: bool) -> None:
        self._watch, self._hands_free = watch, hands_free
        self._penalised: dict[tuple[bool, int], float] = {}  # since when a timer has waited for its robot
        self._proposed: dict[str, float] = {}  # `Watch.since` when a kind was last put to the operator

    @property
    def spot(self) -> Point | None:
        """Where a person must put the ball, until it is there."""
        watch, state = self._watch, self._watch.state
        spot = ball_spot(watch.field, state)
        if spot is None or (state.stage == "playing" and state.set_play not in FREE_KICKS):
            return None
        if state.in_play and watch.restart and (watch.restart.place or state.book.stop_play):
            return None
        if watch.restart and watch.restart.is_unseen:
            return None
        return None if watch.ball.rests_at(spot, state.book.placing_distance + watch.ball.slack / 2) else spot

    def steps(self) -> Iterator[Change]:
        """Each is applied before the next is worked out."""
        watch, time = self._watch, self._watch.time
        for index, call in enumerate(watch.state.calls):
            if call.status == "proposed" and time - call.decided >= watch.state.book.proposal_seconds:
                yield do.Review(time, index, "lapse", by="rules")
        yield from self._end_half()
        if step := due(watch.state, time):
            yield step
        yield from self._penalties()
        state, restart = watch.state, watch.restart
        if state.in_play and state.set_play and restart and restart.taken <= time:
            yield from self._once(
                do.MakeCall(time, seen(watch, "ball_free", state.kicking, "The ball has been played."))
            )
        if state.stage == "ready" and not state.stopped and self._has_settled():
            yield do.EnterSet(time, by="rules")
        if self._hands_free and self._may_go_on() and (following := next_step(watch.state, time, "rules")):
            step = following[1]
            if isinstance(step, do.Whistle) and step.entry(watch.state):
                reason = "The ball is placed and nobody is on the field."
                yield from self._once(do.MakeCall(time, seen(watch, "kick_off", watch.state.kicking, reason)))
            else:
                yield step

    def _once(self, action: do.MakeCall) -> Iterator[Change]:
        """A kind that is set to be proposed must not be so again and again."""
        if self._proposed.get(action.call.kind) != self._watch.since:
            self._proposed[action.call.kind] = self._watch.since
            yield action

    def _end_half(self) -> Iterator[Change]:
        watch, state = self._watch, self._watch.state
        overrun = -state.clock_at(watch.time)
        if (
            overrun < 0
            or not do.FinishHalf(watch.time).is_legal(state)
            or state.held
            or self._awaits_verdict()
        ):
            return
        if state.set_play == "penalty_kick" and state.book.half_waits_for_penalty_kick:
            return
        rolling = watch.time - watch.ball.seen < 1 and math.hypot(*watch.ball.velocity) > 2 * watch.ball.slack
        after_penalty = (
            watch.restart and watch.restart.kind == "penalty_kick" and state.book.half_waits_for_penalty_kick
        )
        waited = min(overrun, watch.time - watch.since) if after_penalty else overrun
        if not (watch.ball_is_live and rolling and waited < state.book.overrun_seconds):
            yield from self._once(do.MakeCall(watch.time, seen(watch, "half_end", None, "The time is up.")))

    def _penalties(self) -> Iterator[Change]:
        watch, time = self._watch, self._watch.time
        waiting = {
            (watch.state.team(side).home, number): side
            for side in SIDES
            for number, player in enumerate(watch.state.team(side).players, 1)
            if player.owed and player.timer is None
        }
        self._penalised = {key: self._penalised.get(key, time) for key in waiting}
        for (home, number), side in waiting.items():
            robot = self._robot(side, number)
            placed = robot is not None and robot.waiting_since is not None
            # A robot that was carried out of sight is taken to be placed, once that has had its time.
            if placed or (
                robot not in self._on_field()
                and time - self._penalised[home, number] > watch.state.book.placing_seconds
            ):
                yield do.StartPenaltyTimer(time, side, number, by="rules")
        for release in served(watch.state, time):
            robot = self._robot(release.side, release.player)
            if robot is None or time - robot.handled > CLEAR_SECONDS:
                yield release

    def _robot(self, side: Side, number: int) -> Tracked | None:
        return next(
            (robot for robot in self._watch.robots if (robot.side, robot.number) == (side, number)), None
        )

    def _on_field(self) -> list[Tracked]:
        return [robot for robot in self._watch.robots if beyond_lines(self._watch.field, robot.position) < 0]

    def _has_settled(self) -> bool:
        watch = self._watch
        if watch.time - watch.since < SHORTEST_READY or len(watch.players) <= len(watch.robots) / 2:
            return False
        # One that went out of sight while it walked may be walking still.
        lost = (
            r for r in watch.tracks.values() if r.entered and 1 <= watch.time - r.seen < 4 and r.still_for < 1
        )
        standing = (not r.fallen and r.still_for >= watch.state.book.settled_seconds for r in watch.players)
        return all(standing) and not any(lost) and not any(robot.is_walking for robot in watch.robots)

    def _awaits_verdict(self) -> bool:
        return any(
            call.status == "proposed" and call.kind in BALL_CALLS for call in self._watch.state.calls[-8:]
        )

    def _may_go_on(self) -> bool:
        watch, state = self._watch, self._watch.state
        waited = watch.time - watch.since
        if (
            state.held
            or watch.time - max(watch.people.on_field, watch.people.gone, watch.ball.handled) < CLEAR_SECONDS
            or waited < CLEAR_SECONDS
        ):
            return False
        if state.stopped:
            return self.spot is None and not self._awaits_verdict()
        if state.stage == "set":
            removing = any(
                robot not in watch.players and self._is_removed(robot) for robot in self._on_field()
            )
            ready = waited >= SHORTEST_SET and (not removing or waited > state.book.placing_seconds)
            return ready and self.spot is None and not self._awaits_verdict()
        if state.stage == "standby":
            return waited >= state.book.standby_seconds
        pause = state.countdown_at(watch.time) or 0
        return state.stage in ("initial", "timeout", "finished") and pause <= 0 and not self._awaits_verdict()

    def _is_removed(self, robot: Tracked) -> bool:
        state = self._watch.state
        player = state.team(robot.side).player(robot.number) if robot.side else None
        rule = (
            state.book.penalties.get(player.penalty)
            if player and player.penalty != "substitute" and player.penalty
            else None
        )
        return rule is not None and not rule.in_place
