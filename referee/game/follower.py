"""Following a game that people run. Its state is read from the field and the whistle, never from a timer."""

import math
from collections.abc import Iterator

from referee.game import actions as do
from referee.game import formation
from referee.game.actions import Change
from referee.game.places import CENTRE, end_at, spot_for
from referee.game.record import BALL_CALLS
from referee.game.rules.calls import seen
from referee.game.rules.unseen_stoppage import unseen_stoppage
from referee.game.state import COUNTED, Stage
from referee.game.watch import Watch
from referee.game.watch.restart import Restart
from referee.geometry.records import OUTS, Call, Point, SetPlay, Side, opposite

ON_THE_MARK = 0.3  # metres
TAKEN_AWAY_SECONDS = 4.0  # out of sight since a person was at it
BLASTS_SECONDS = 3.0  # within which several whistles are one signal
FROZEN_SECONDS = 4.0


class Follower:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._cause: int | None = None  # our call for which we take play to have stopped
        self._seen_as: tuple[object, ...] = ()  # that call, as it stood when we last looked
        self._calls = len(watch.state.calls)
        self._started = -math.inf  # when play last began

    def steps(self) -> Iterator[Change]:
        """Each is applied before the next is worked out."""
        watch = self._watch
        yield from self.take_up_calls()
        if watch.restart:
            cause = self._cause_call()
            watch.restart.is_sure = cause is not None and cause.status in COUNTED
        if watch.state.held:
            return
        stage = watch.state.stage
        if stage != "initial" and formation.lined_up(watch):
            ended = stage == "finished" and watch.state.period == "first_half"
            self._cause = None
            yield do.Observe(watch.time, "initial", period="second_half" if ended else None)
        elif stage in ("ready", "set", "playing") and (blast := self._final_whistle()):
            yield do.MakeCall(
                watch.time, seen(watch, "half_end", None, "Whistles, and the robots stopped.", time=blast)
            )
            yield self._observe("finished")
        else:
            yield from {"playing": self._in_play, "set": self._in_set}.get(stage, self._in_stoppage)()

    def take_up_calls(self) -> Iterator[Change]:
        """A call on the ball stops play, and a verdict on it changes the restart."""
        state = self._watch.state
        for index in range(self._calls, len(state.calls)):
            if state.calls[index].kind in BALL_CALLS:
                self._cause, self._seen_as = index, ()
        self._calls, call = len(state.calls), self._cause_call()
        if call is None or (now := (call.kind, call.home, call.status == "rejected")) == self._seen_as:
            return
        fresh, self._seen_as, side = not self._seen_as, now, state.present_side(call)
        if call.status == "rejected" or side is None:
            yield self._observe("playing")
        elif call.kind == "goal":
            yield self._observe("set" if state.stage == "set" else "ready", "kick_off", opposite(side))
        elif call.kind in OUTS:
            stopped = state.book.stop_play if fresh else state.stopped
            yield do.Observe(self._watch.time, "playing", call.kind, side, stopped, position=call.position)

    def _cause_call(self) -> Call | None:
        calls = self._watch.state.calls
        return calls[self._cause] if self._cause is not None and self._cause < len(calls) else None

    def _observe(self, stage: Stage, set_play: SetPlay | None = None, kicking: Side | None = None) -> Change:
        if set_play is None:
            self._cause = None
        if stage == "playing":
            self._started = self._watch.time
        return do.Observe(self._watch.time, stage, set_play, kicking)

    def _in_play(self) -> Iterator[Change]:
        watch, state, ball, restart = self._watch, self._watch.state, self._watch.ball, self._watch.restart
        robots, time = formation.on_field(watch), watch.time
        walkers = sum(robot.is_walking for robot in robots)
        by_hand = max(ball.handled, ball.jumped) > ball.rest_since - 1
        put_down = by_hand and ball.is_resting and ball.rest_since > self._started
        if put_down and state.set_play is None and (call := unseen_stoppage(watch)):
            yield from [do.ResumePlay(time, by="rules")] * state.stopped
            yield do.MakeCall(time, call)
            yield from self.take_up_calls()
            if self._cause is not None:
                return
        marked = self._on_a_mark() if ball.rest_since > self._started else None
        if marked and ((by_hand and marked[0] == "kick_off") or self._stand_for(marked[0], 2)):
            self._cause = None
            yield self._observe("ready", *marked)
            return
        if state.set_play and restart:
            yield from self._settle_by_placement()
            if restart.taken <= time:
                yield from self._free(restart, "The ball has been played.")
            elif not state.stopped and self._has_expired(restart):
                yield from self._free(restart, "Its time is up.")
            elif state.stopped and restart.place and (walkers or not robots or not ball.is_resting):
                yield do.ResumePlay(time, by="rules")
        elif state.stopped:
            if walkers or watch.is_kicked(watch.since):
                yield do.ResumePlay(time, by="rules")
        elif self._is_dropped(walkers, len(robots)):
            yield self._observe("ready", "kick_off")
        elif (
            len(robots) >= 4
            and time - watch.people.on_field < 1
            and formation.all_still(robots, FROZEN_SECONDS)
        ) and (ball.is_resting or time - ball.seen > 1 or time - ball.handled < 1):
            yield do.Observe(time, "playing", stopped=True)

    def _free(self, restart: Restart, reason: str) -> Iterator[Change]:
        watch = self._watch
        # If the out was only proposed, and nobody was seen at the ball, play may never have stopped.
        if restart.is_sure or restart.kind not in OUTS or watch.ball.handled > restart.awarded:
            yield do.MakeCall(watch.time, seen(watch, "ball_free", watch.state.kicking, reason))
        yield self._observe("playing")

    def _has_expired(self, restart: Restart) -> bool:
        """From the latest moment at which it can have begun. Its end lifts rules, and invents none."""
        began = restart.began if restart.kind == "kick_off" else max(restart.began, restart.placed)
        return self._watch.time - began >= self._watch.state.book.set_plays[restart.kind].seconds

    def _is_dropped(self, walkers: int, robots: int) -> bool:
        """The ball has been taken away, or lies stuck, and the robots walk back."""
        watch, ball = self._watch, self._watch.ball
        gone = ball.handled >= ball.seen > self._started and watch.time - ball.seen > TAKEN_AWAY_SECONDS
        last = watch.state.calls[-1] if watch.state.calls else None
        stuck = (
            last is not None
            and last.kind == "global_game_stuck"
            and last.decided > max(ball.rest_since, self._started)
        )
        homeward = sum(
            robot.is_walking and (robot.position[0] < robot.trail[0][1][0]) == (robot.side == "left")
            for robot in watch.players
        )
        return (gone and walkers > robots / 3) or (stuck and homeward >= max(2, robots / 4))

    def _settle_by_placement(self) -> Iterator[Change]:
        """Where people put the ball tells a corner kick from a goal kick."""
        watch, call, restart = self._watch, self._cause_call(), self._watch.restart
        if (
            call is None
            or self._cause is None
            or restart is None
            or restart.place is None
            or restart.takers is None
        ):
            return
        if call.status != "accepted" and call.kind in ("corner_kick", "goal_kick"):
            spot = spot_for(watch.field, call.kind, restart.takers, restart.place)
            agrees = math.dist(spot, restart.place) < 1
            if not agrees or call.status == "proposed":
                yield do.Review(watch.time, self._cause, "accept" if agrees else "flip", by="rules")
                yield from self.take_up_calls()

    def _in_stoppage(self) -> Iterator[Change]:
        watch, state = self._watch, self._watch.state
        robots, marked = formation.on_field(watch), self._on_a_mark()
        set_play, takers = marked or ("kick_off", None)
        if self._stand_for(set_play, 1 if marked else state.book.settled_seconds) and (
            marked or state.stage == "ready"
        ):
            after_goal = self._cause is not None and state.stage == "ready"
            takers = takers or (None if after_goal else formation.takers(watch)) or state.kicking
            yield self._observe("set", set_play, takers)
        elif watch.is_kicked(watch.since) and (state.stage == "ready" or any(r.is_walking for r in robots)):
            yield self._observe("playing")  # no kick-off came: play has simply gone on
        elif state.stage == "initial" and sum(robot.is_walking for robot in watch.robots) >= 2:
            second = state.period == "second_half" and state.opener is not None
            yield self._observe("ready", "kick_off", state.side_of(not state.opener) if second else None)

    def _in_set(self) -> Iterator[Change]:
        watch, state, restart = self._watch, self._watch.state, self._watch.restart
        robots, time, cause = formation.on_field(watch), watch.time, self._cause_call()
        walkers = [robot for robot in robots if robot.is_walking]
        placed = restart is not None and restart.place is not None
        if (
            placed
            and cause
            and cause.kind == "goal"
            and cause.status == "proposed"
            and self._cause is not None
        ) and formation.takers(watch) == opposite(state.present_side(cause) or "left"):  # not a dropped ball
            yield do.Review(time, self._cause, "accept", by="rules")
        # Where whistles can be heard, robots that set off without one have merely jumped the gun.
        striker = watch.nearest(watch.ball.rest, watch.team(state.kicking))[1]
        set_off = len(walkers) > len(robots) / 3 if watch.hears else len(walkers) >= 2 or striker in walkers
        if watch.whistles and watch.whistles[-1] > watch.since - 1:
            began, reason = watch.whistles[-1], "The whistle was heard."
        elif (restart and restart.taken <= time) or watch.is_kicked(watch.since):
            began, reason = time, "The ball has been played."
        elif placed and set_off:
            began, reason = time - 1, "The robots have set off."
        else:
            if len(walkers) >= 2 and not placed:
                yield self._observe("ready", state.set_play, state.kicking)
            return
        takers = state.kicking
        if takers and state.set_play == "kick_off":
            yield do.MakeCall(time, seen(watch, "kick_off", takers, reason, time=began))
        yield self._observe("playing", state.set_play if takers else None, takers)

    def _on_a_mark(self) -> tuple[SetPlay, Side | None] | None:
        watch, ball = self._watch, self._watch.ball
        if watch.time - ball.seen > 1:
            return None
        if ball.rests_at(CENTRE, ON_THE_MARK):
            return "kick_off", None
        takers = opposite(end_at(ball.rest))
        mark: Point = spot_for(watch.field, "penalty_kick", takers, CENTRE)
        by_hand = max(ball.handled, ball.jumped) > ball.rest_since - 1 or watch.state.stage != "playing"
        return ("penalty_kick", takers) if by_hand and ball.rests_at(mark, ON_THE_MARK / 2) else None

    def _stand_for(self, set_play: SetPlay, seconds: float) -> bool:
        watch, robots = self._watch, formation.on_field(self._watch)
        if (
            len(robots) < 2
            or len(robots) <= len(watch.robots) / 2
            or not formation.all_still(robots, seconds)
        ):
            return False
        return set_play == "penalty_kick" or any(
            formation.in_own_halves(watch, robots, swapped) for swapped in (False, True)
        )

    def _final_whistle(self) -> float | None:
        watch, blasts = self._watch, self._watch.whistles
        if len(blasts) < 2 or blasts[-1] - blasts[-2] > BLASTS_SECONDS or blasts[-2] <= self._started:
            return None
        robots = formation.on_field(watch)
        standing = sum(not robot.is_walking for robot in robots) >= formation.MOST * len(robots)
        first = min(
            blast for blast in blasts if blasts[-1] - blast < 2 * BLASTS_SECONDS and blast > self._started
        )
        return first if standing and watch.time - blasts[-1] < 2 * BLASTS_SECONDS else None
