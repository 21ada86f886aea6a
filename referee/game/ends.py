"""Which colour defends which goal."""

from collections.abc import Iterator

from referee.game import actions as do
from referee.game import formation
from referee.game.actions import Change
from referee.game.watch import Watch
from referee.geometry.records import Sides

PLAIN_SECONDS = 2.0  # for which a formation must contradict us
SHORTEST_HALF = 30.0  # seconds; names that swap sooner were misread, and goals stay with their ends


class Ends:
    """Perception, which is slow to see ends change, is believed until the teams are seen in their halves."""

    def __init__(self, watch: Watch, colours_are_given: bool) -> None:
        self._watch, self._given = watch, colours_are_given
        self._known, self._named = False, 0.0
        self._agreed = 0.0  # when the formation last did not contradict us

    def steps(self, seen: Sides) -> Iterator[Change]:
        watch, state = self._watch, self._watch.state
        own = state.sides
        leads = state.mode == "lead"
        self._known |= leads and state.whistled and None not in (own.left, own.right)
        if seen not in (own, Sides()) and (sides := self._adopted(seen, own)) != own:
            moved = self._given or (sides == own.swapped() and watch.time - self._named >= SHORTEST_HALF)
            self._named = watch.time
            yield do.NameTeams(watch.time, sides, misread=not moved)
        if (
            state.stage not in ("initial", "set")
            or state.set_play == "penalty_kick"
            or state.period == "shoot_out"
        ):
            self._agreed = watch.time
            return
        swapped = formation.ends_are_swapped(watch, watch.robots)
        if not swapped or (leads and (state.period != "first_half" or state.whistled)):
            self._known, self._agreed = self._known or swapped is False, watch.time
        elif watch.time - self._agreed >= (PLAIN_SECONDS if leads or self._given else 0):
            state = watch.state
            if self._known and state.period == "first_half" and not self._given and not leads:
                yield do.Observe(watch.time, state.stage, state.set_play, state.kicking, period="second_half")
            self._known, self._agreed = True, watch.time
            yield do.NameTeams(watch.time, state.sides.swapped())

    def _adopted(self, seen: Sides, own: Sides) -> Sides:
        same_colours = seen == own.swapped()
        if self._given:
            return seen if same_colours and not self._known else own
        if not self._known:
            return seen
        if None in (seen.left, seen.right):
            return own
        # A colour that is corrected stays at its team's end.
        return seen.swapped() if own.left == seen.right or own.right == seen.left else seen
