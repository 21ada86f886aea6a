"""The latest restart: whether the ball has been placed for it, and played."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING

from referee.game.places import OTHER_LAST_TOUCH, beyond_lines, spot_for
from referee.geometry.records import OUTS, Point, SetPlay, Side, opposite

if TYPE_CHECKING:
    from referee.game.watch.watch import Watch

LOOSELY_PLACED = 0.7  # metres from its spot, as people place a ball
UNSEEN_SLACK = 0.3  # metres by which a ball that was placed out of sight may miss its spot
CARRYING_SECONDS, VANISHED_SECONDS = 3.0, 10.0
UNSEEN_SECONDS = 45.0  # with neither ball nor person in sight; robots may have hidden both
LEFT_SECONDS = 1.5  # since a person was at the spot


@dataclass
class Restart:
    kind: SetPlay
    takers: Side | None
    awarded: float
    place: Point | None = None  # where the ball lies for it
    is_unseen: bool = False  # a person has been there, but a robot hides the spot
    placed: float = math.inf
    began: float = math.inf  # from when it could be taken
    taken: float = math.inf
    freed: float = math.inf  # when the set play ended, taken or not
    is_sure: bool = True  # of its takers
    visited: float = math.inf  # when a person last was at its spot
    attended: float = -math.inf  # when a robot last could have played the placed ball

    @property
    def expired(self) -> bool:
        return self.taken > self.freed + 1

    def update(self, watch: "Watch") -> None:
        ball = watch.ball
        if self.taken < math.inf:
            return
        is_covered = self.kind == "kick_off" and ball.is_covered(watch.time)
        if self.place and watch.is_within_play(self.place):
            self.attended = watch.time
        lies = (ball.now is not None and ball.is_resting and ball.handled < watch.time) or is_covered
        if lies and (self.place is None or self.is_unseen) and self._is_a_spot(watch, ball.rest):
            self.place, self.placed, self.is_unseen = ball.rest, min(self.placed, watch.time), False
        elif self.place is None:
            self._await_placing(watch)
        elif ball.now:
            self._await_kick(watch, self.place, ball.now.position)

    def _await_placing(self, watch: "Watch") -> None:
        spot = spot_for(watch.field, self.kind, self.takers, watch.state.place)
        if watch.people.reach(spot):
            self.visited = watch.time
        elif self._was_brought(watch):
            self.place, self.placed, self.is_unseen = spot, watch.time, True
        if watch.is_kicked(self.awarded + LEFT_SECONDS) and watch.state.stage == "playing":
            self.taken = watch.time  # from wherever people put it

    def _was_brought(self, watch: "Watch") -> bool:
        """Out of sight: a person has been at its spot, or has come and gone while the ball vanished."""
        seen, came = watch.ball.seen, watch.people.on_field
        if seen - CARRYING_SECONDS < self.visited < math.inf:
            return watch.time - max(self.visited, seen) > LEFT_SECONDS
        is_awaited = watch.state.mode == "lead" and watch.state.stage != "ready"
        has_come = came > max(watch.since, seen - CARRYING_SECONDS)
        quiet = watch.time - max(came, seen, watch.since)
        return is_awaited and quiet > (VANISHED_SECONDS if has_come else UNSEEN_SECONDS)

    def _await_kick(self, watch: "Watch", place: Point, now: Point) -> None:
        ball = watch.ball
        slack = UNSEEN_SLACK if self.is_unseen else ball.slack / 2
        if ball.rest_since <= self.placed and not self.is_unseen:
            return
        if math.dist(now, place) <= watch.state.book.limits.ball_moved_distance + slack:
            return
        by_hand = max(ball.lifted, ball.jumped) > self.placed or ball.handled == watch.time
        may_play = watch.state.stage == "playing" or (watch.state.mode, watch.state.stage) == (
            "follow",
            "set",
        )
        lay_outside = self.is_unseen and ball.is_resting and beyond_lines(watch.field, now) > 0
        since = max(self.placed, watch.since)
        # Its kicker may hide it for so long that both are far from the spot when it shows.
        if may_play and self.attended >= since and not by_hand and not lay_outside:
            self.taken = watch.time
        elif by_hand or ball.is_resting or self.kind in OUTS:
            self.place, self.placed, self.is_unseen, self.visited = None, math.inf, False, math.inf

    def _is_a_spot(self, watch: "Watch", place: Point) -> bool:
        """People may have seen another last touch than we did, and our call's place is not theirs."""
        field, takers = watch.field, self.takers
        spots = [spot_for(field, self.kind, takers, place if self.kind in OUTS else watch.state.place)]
        if takers and self.kind in OTHER_LAST_TOUCH:
            spots.append(spot_for(field, OTHER_LAST_TOUCH[self.kind], opposite(takers), place))
        # One that was called out, and that nobody has been seen to move, is not placed.
        moved = self.kind not in OUTS or max(watch.ball.handled, watch.ball.rest_since) > self.awarded
        on_field = beyond_lines(field, place) < field.ball_diameter / 2 + watch.ball.slack / 2
        return moved and on_field and any(math.dist(spot, place) < LOOSELY_PLACED for spot in spots)
