"""A ball that has probably left the field unseen. Such a call is only ever proposed."""

import numpy as np

from referee.game.rules.boundary import Exit, margins, on_line
from referee.geometry.field import Field
from referee.geometry.records import HiddenBall

# The share of the ball's possible places that must lie beyond a line. A false proposal is reckoned to cost
# twice what a missed one does, so it pays from odds of two to one.
LIKELY = 2 / 3
# For the ball to show itself again, once it is more likely out than in. The tracker gets two chances, each of
# a scan of the whole field (0.24 s) and the time in which a candidate proves itself (0.3 s).
WAIT_SECONDS = 2 * (0.24 + 0.3)


class HiddenExit:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._probably_out: float | None = None

    def update(self, time: float, hidden: HiddenBall | None) -> Exit | None:
        if hidden is None:
            self._probably_out = None
            return None
        beyond = margins(self._field, hidden.places, hidden.radius)
        out = (beyond[:, 0] > 0) | (beyond[:, 1] > 0)
        if out.mean() < 0.5:
            self._probably_out = None
            return None
        if self._probably_out is None:
            self._probably_out = time
        if out.mean() < LIKELY or time - self._probably_out < WAIT_SECONDS:
            return None
        over_goal_line = beyond[:, 0] > beyond[:, 1]
        in_goal = over_goal_line & (np.abs(hidden.places[:, 1]) < self._field.post[1])
        outcomes = over_goal_line.astype(int) + in_goal
        outcome = int(np.bincount(outcomes[out]).argmax())
        agreeing = out & (outcomes == outcome)
        where = ("beyond the touchline", "beyond the goal line", "in the goal")[outcome]
        cover = "" if hidden.hidden_by is None else " behind a robot"
        evidence = (
            f"The ball has been hidden{cover} for {time - hidden.since:.1f} s, "
            f"and {agreeing.mean():.0%} of the places where it can be are {where}."
        )
        position = on_line(self._field, np.median(hidden.places[agreeing], axis=0))
        crossed = float(np.median(hidden.on_field_until[agreeing]))
        # The places follow from a simple model of the ball, which may itself be wrong.
        confidence = 0.8 * float(agreeing.mean())
        return Exit(crossed, position, outcome > 0, outcome == 2, False, confidence, evidence)
