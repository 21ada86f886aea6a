"""Following a game that people run. Its stoppages and restarts are read from the field and the whistle."""

import math
from collections.abc import Iterator

from referee.game import actions as do
from referee.game import formation, signs
from referee.game.actions import Change
from referee.game.record import BALL_CALLS
from referee.game.rules.calls import seen
from referee.game.rules.second_look import verdict_of_kick_off, verdict_of_restart
from referee.game.rules.unseen_stoppage import deserted_goal, unseen_stoppage
from referee.game.state import COUNTED, UNDER_WAY, Stage
from referee.game.watch import Watch
from referee.game.watch.restart import Restart
from referee.geometry.records import OUTS, Call, SetPlay, Side, opposite

MISHEARD_SECONDS = 30.0  # within which play that goes on disproves the end of a half


class Follower:
    """Each step that it yields is applied before the next is worked out."""

    def __init__(self, watch: Watch) -> None:
        self._watch, self._calls = watch, len(watch.state.calls)
        self._cause: int | None = None  # our call for which we take play to have stopped
        self._seen_as: tuple[object, ...] = ()  # that call, as it stood when we last looked
        self._kicks: set[float] = set()
        self._started = -math.inf  # when play last began

    def steps(self) -> Iterator[Change]:
        watch = self._watch
        yield from self.take_up_calls()
        yield from self._settle()
        stage = watch.state.stage
        if stage != "initial" and formation.lined_up(watch):
            ended, self._cause = stage == "finished" and watch.state.period == "first_half", None
            yield do.Observe(watch.time, "initial", period="second_half" if ended else None)
        elif stage in UNDER_WAY and (blast := signs.final_whistle(watch, self._started)):
            reason = "Whistles, and the robots stopped."
            yield do.MakeCall(watch.time, seen(watch, "half_end", None, reason, time=blast))
            yield self._observe("finished")
        else:
            yield from {"playing": self._in_play, "set": self._in_set}.get(stage, self._in_stoppage)()

    def catch_up(self) -> Iterator[Change]:
        """The ball has left the field, so a restart may have been taken only just now."""
        yield from self.steps()
        if self._watch.state.stage != "playing" and self._count_kicks():
            yield self._observe("playing")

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

    def _settle(self) -> Iterator[Change]:
        watch, call, restart = self._watch, self._cause_call(), self._watch.restart
        if call and restart and self._cause is not None:
            judge = verdict_of_kick_off if call.kind == "goal" else verdict_of_restart
            if verdict := judge(watch, call, restart):
                yield do.Review(watch.time, self._cause, verdict, by="rules")
                yield from self.take_up_calls()
        if watch.restart:
            watch.restart.is_sure = (cause := self._cause_call()) is not None and cause.status in COUNTED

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
        watch, state, time = self._watch, self._watch.state, self._watch.time
        lies_anew = watch.ball.rest_since > self._started
        untouched = state.set_play is None and signs.has_walked_on(watch, self._started)
        put_down, marked = (
            lies_anew and signs.is_put_down(watch),
            signs.on_a_mark(watch) if lies_anew or untouched else None,
        )
        if state.set_play is None and (call := unseen_stoppage(watch) if put_down else deserted_goal(watch)):
            yield do.ResumePlay(time, by="rules")  # if we took it to be stopped, the call came before that
            yield do.MakeCall(time, call)
            yield from self.take_up_calls()
            if self._cause is not None:
                return
        if marked and ((put_down and marked[0] == "kick_off") or signs.stand_for(watch, marked[0], 2)):
            self._cause = None
            yield self._observe("ready", *marked)
        elif state.set_play and watch.restart:
            yield from self._in_set_play(watch.restart)
        elif state.stopped:
            if any(robot.is_walking for robot in watch.players) or watch.is_kicked(watch.since):
                yield do.ResumePlay(time, by="rules")
        elif signs.is_dropped(watch, self._started):
            yield self._observe("ready", "kick_off")
        elif signs.is_frozen(watch):
            yield do.Observe(time, "playing", stopped=True)

    def _in_set_play(self, restart: Restart) -> Iterator[Change]:
        watch, taken = self._watch, restart.taken <= self._watch.time
        if taken or (not watch.state.stopped and signs.has_expired(watch, restart)):
            # If the out was only proposed, and nobody was seen at the ball, play may never have stopped.
            has_stopped = restart.is_sure or restart.kind not in OUTS or watch.ball.handled > restart.awarded
            # A ball that was not seen to be placed may have been free for a long time.
            if has_stopped and not (taken and (restart.place is None or restart.is_unseen)):
                reason = "The ball has been played." if taken else "Its time is up."
                yield do.MakeCall(watch.time, seen(watch, "ball_free", watch.state.kicking, reason))
            yield self._observe("playing")
        elif watch.state.stopped and restart.place and any(robot.is_walking for robot in watch.players):
            yield do.ResumePlay(watch.time, by="rules")

    def _in_stoppage(self) -> Iterator[Change]:
        watch, state, marked = self._watch, self._watch.state, signs.on_a_mark(self._watch)
        set_play, takers = marked or ("kick_off", None)
        # Just after a goal, robots may stand until they hear of it.
        walked_back = state.stage == "ready" and watch.time - watch.since > formation.SHORTEST_READY
        if (marked or (walked_back and signs.is_called_to_set(watch))) and signs.stand_for(
            watch, set_play, 1 if marked else state.book.settled_seconds
        ):
            after_goal = self._cause is not None and state.stage == "ready"
            takers = takers or (None if after_goal else formation.takers(watch)) or state.kicking
            yield self._observe("set", set_play, takers)
        elif self._count_kicks() >= (2 if len(watch.players) > signs.FEW else 1):  # one may be a mere bump
            for index, call in enumerate(state.calls):
                if call.kind == "half_end" and watch.time - call.decided < MISHEARD_SECONDS:
                    yield do.Review(watch.time, index, "reject", by="rules")
            yield self._observe("playing")
        elif state.stage == "initial" and sum(robot.is_walking for robot in watch.robots) >= 2:
            second = state.period == "second_half" and state.opener is not None
            yield self._observe("ready", "kick_off", state.side_of(not state.opener) if second else None)

    def _count_kicks(self) -> int:
        """In this stoppage."""
        watch = self._watch
        self._kicks = {time for time in self._kicks if time > watch.since}
        if watch.ball.last_rest and watch.is_kicked(watch.since):
            self._kicks.add(watch.ball.last_rest[0])
        return len(self._kicks)

    def _in_set(self) -> Iterator[Change]:
        watch, state, takers = self._watch, self._watch.state, self._watch.state.kicking
        if start := signs.start_of_play(watch):
            if takers and state.set_play == "kick_off":
                yield do.MakeCall(watch.time, seen(watch, "kick_off", takers, start[1], time=start[0]))
            yield self._observe("playing", state.set_play if takers else None, takers)
        elif watch.restart and not watch.restart.place and sum(r.is_walking for r in watch.players) >= 2:
            yield self._observe("ready", state.set_play, takers)  # they had only paused
