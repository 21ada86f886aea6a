"""Where a game stands. Only actions change it, and the passing of time."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple

from referee.game.book import RuleBook
from referee.game.team import Player, Team
from referee.geometry.records import Call, Point, SetPlay, Side, Sides, opposite

# follow: people run the game. practice: open play throughout. lead: we run it.
Mode = Literal["follow", "practice", "lead"]
Stage = Literal["initial", "standby", "ready", "set", "playing", "finished", "timeout"]
Period = Literal["first_half", "second_half", "first_extra_half", "second_extra_half", "shoot_out"]
COUNTED = ("called", "accepted")
UNDER_WAY = ("ready", "set", "playing")


class Difference(NamedTuple):
    """Our call and the human referee's on one event. None for the one who made none."""

    time: float
    ours: str | None
    theirs: str | None

    def __str__(self) -> str:
        return f"We: {self.ours or 'no call'}. Referee: {self.theirs or 'no call'}."


@dataclass(frozen=True, slots=True)
class GameState:
    book: RuleBook = field(repr=False)
    mode: Mode
    left: Team
    right: Team
    clock: float  # seconds left of the half or the shot; it runs below zero
    time: float = 0.0  # at which the timers were read
    period: Period = "first_half"
    stage: Stage = "initial"
    set_play: SetPlay | None = None
    kicking: Side | None = None  # None at a kick-off makes it a dropped ball
    stopped: bool = False
    held: bool = False  # a person stopped the robots, so only a person may set them moving
    suspended: bool = False  # the stop is for a crash of ours, so the clock waits too
    countdown: float | None = None  # of ready, a set play, a timeout or the break
    whistled: bool = False  # the clock waits for a half's first whistle
    clock_at_ready: float | None = None  # to which a timeout sets the clock back
    place: Point = (0.0, 0.0)  # where the ball went out, or the foul was
    cause: int | None = None  # the call for which play has stopped
    opener: bool | None = None  # whether the home team took this half's first kick-off
    over: bool = False
    numbers: Mapping[int, int] = field(default_factory=dict)  # tracks' jersey numbers, from the operator
    sides: Sides = field(default_factory=Sides)
    calls: tuple[Call, ...] = ()
    clock_runs: bool | None = None  # in this stage, where a monitored controller departs from the rule book
    differences: tuple[Difference, ...] = ()

    @classmethod
    def opening(cls, book: RuleBook, mode: Mode) -> "GameState":
        state = cls(book, mode, Team.opening(True, book), Team.opening(False, book), book.half_seconds)
        if mode == "lead":
            return replace(state, kicking="left")
        return replace(state, stage="playing", whistled=True)

    @property
    def in_play(self) -> bool:
        return self.stage == "playing" and not self.stopped

    @property
    def robots_move(self) -> bool:
        return self.stage in ("ready", "playing") and not self.stopped

    @property
    def is_on(self) -> bool:
        """Robots may at least get up."""
        return self.stage in UNDER_WAY and not self.stopped

    def team(self, side: Side) -> Team:
        return self.left if side == "left" else self.right

    def name(self, side: Side) -> str:
        """The team's colour, or its end of the field while that is unknown."""
        return self.sides.team(side) or side

    def side_of(self, home: bool) -> Side:
        return "left" if self.left.home == home else "right"

    def present_side(self, call: Call) -> Side | None:
        """The end that a call's team defends now."""
        return None if call.home is None else self.side_of(call.home)

    def calls_for(self, side: Side) -> list[Call]:
        return [call for call in self.calls if call.home == self.team(side).home]

    def score(self, side: Side) -> int:
        """Goals in a shoot-out included, as the GameController counts."""
        if (given := self.team(side).given_score) is not None:
            return given
        return sum(call.kind == "goal" and call.status in COUNTED for call in self.calls_for(side))

    def has_forfeited(self, side: Side) -> bool:
        """Its score, by its team messages."""
        return self.mode == "lead" and self.team(side).given_score is not None

    def unconfirmed(self, side: Side) -> int:
        return sum(call.kind == "goal" and call.status == "proposed" for call in self.calls_for(side))

    def clock_at(self, time: float) -> float:
        waiting = self.stage in ("ready", "set") and self.whistled and self.period != "shoot_out"
        runs = self.stage == "playing" or (waiting and self.book.clock_runs_in_ready)
        halts = self.suspended or self.period == "shoot_out" or not self.book.clock_runs_when_stopped
        if self.stopped and halts:
            runs = False
        runs = runs if self.clock_runs is None else self.clock_runs
        return self.clock - max(time - self.time, 0) if runs else self.clock

    def countdown_at(self, time: float) -> float | None:
        if self.countdown is None or self.stopped:
            return self.countdown
        return self.countdown - max(time - self.time, 0)

    def at(self, time: float) -> "GameState":
        """With the timers run on. What is due when one ends takes an action."""
        if time <= self.time:
            return self
        state = replace(self, time=time, clock=self.clock_at(time), countdown=self.countdown_at(time))
        if not self.robots_move:
            return state

        def served(player: Player) -> Player:
            if player.timer is None:
                return player
            return replace(player, timer=max(player.timer - (time - self.time), 0))

        return state.with_teams(lambda team: team.with_serving(served))

    def with_team(self, side: Side, team: Team) -> "GameState":
        return replace(self, left=team) if side == "left" else replace(self, right=team)

    def with_teams(self, change: Callable[[Team], Team]) -> "GameState":
        return replace(self, left=change(self.left), right=change(self.right))

    def with_call(self, index: int, call: Call) -> "GameState":
        return replace(self, calls=(*self.calls[:index], call, *self.calls[index + 1 :]))

    def entering(self, stage: Stage, countdown: float | None = None) -> "GameState":
        """A stage in which no set play is pending."""
        return replace(
            self,
            stage=stage,
            set_play=None,
            kicking=None,
            countdown=countdown,
            clock_at_ready=None,
            cause=None,
            clock_runs=None,
            stopped=self.stopped and stage in UNDER_WAY,
            suspended=self.suspended and self.stopped and stage in UNDER_WAY,
        )

    def with_ends_changed(self) -> "GameState":
        kicking = self.kicking and opposite(self.kicking)
        return replace(self, left=self.right, right=self.left, sides=self.sides.swapped(), kicking=kicking)
