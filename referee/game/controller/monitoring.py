"""Following a game by its controller's packets. They tell states, so decisions are read from the changes."""

import math
from collections.abc import Iterable, Iterator
from typing import get_args

from referee.game import actions as do
from referee.game.actions import Change
from referee.game.actions.base import Author
from referee.game.controller.post import Bulletin, TeamNews
from referee.game.controller.settling import Settling
from referee.game.state import GameState
from referee.game.watch import Watch
from referee.geometry.records import CallKind, Side, Sides

GONE_SECONDS = 5.0  # of silence, after which the game is followed by the picture
SLACK_SECONDS = 2.0  # timers come rounded up, and up to half a second late


class BulletinFollower:
    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._last: Bulletin | None = None
        self._heard = self._ticked = -math.inf  # when a bulletin last came, and its clock last changed
        self._settling = Settling(watch)

    @property
    def is_informed(self) -> bool:
        return self._watch.time - self._heard < GONE_SECONDS

    def steps(self, bulletins: Iterable[Bulletin]) -> Iterator[Change]:
        """Each is applied before the next is worked out."""
        watch = self._watch
        for news in bulletins:
            before = self._last if self.is_informed else None
            if before is None:  # nobody can say what became of the calls in between
                self._settling = Settling(watch, refused=get_args(CallKind))
            if before is None or before.clock != news.clock:
                self._ticked = watch.time
            yield from self._name_teams(news)
            self._last, self._heard = news, watch.time
            sides = news.sides(watch.state.sides)
            if before:
                yield from self._decisions(before, news, sides)
            yield from self._stage(news, sides)
            for team in news.teams:
                yield from self._team(team, sides[team.number])
        if self._last and self.is_informed:
            yield from self._settling.steps(_author(self._last))

    def _name_teams(self, news: Bulletin) -> Iterator[Change]:
        watch = self._watch
        colours = {news.sides(watch.state.sides)[team.number]: team.colour for team in news.teams}
        if (sides := Sides(colours["left"], colours["right"])) != watch.state.sides:
            yield do.NameTeams(watch.time, sides, misread=True, by="link")
        if self._last and self._last.teams[0].number != news.teams[0].number:
            yield do.NameTeams(watch.time, sides.swapped(), by="link")

    def _decisions(self, before: Bulletin, news: Bulletin, sides: dict[int, Side]) -> Iterator[Change]:
        time, by = self._watch.time, _author(news)
        for team in news.teams:
            side, earlier = sides[team.number], next(old for old in before.teams if old.number == team.number)
            if team.score == earlier.score + 1:
                yield do.AdoptDecision(time, "goal", side, by=by)
            for index in _goals(self._watch.state, side)[::-1][: max(earlier.score - team.score, 0)]:
                yield do.Review(time, index, "reject", by=by)
            for number, (old, new) in enumerate(zip(earlier.players, team.players, strict=False), 1):
                if new.penalty not in (None, old.penalty) and "substitute" not in (old.penalty, new.penalty):
                    yield do.AdoptDecision(time, new.penalty, side, number, by=by)  # type: ignore[arg-type]
        if kind := _restart(before, news):
            takers = before.kicking if kind == "ball_free" else news.kicking
            yield do.AdoptDecision(time, kind, None if takers is None else sides[takers], by=by)

    def _stage(self, news: Bulletin, sides: dict[int, Side]) -> Iterator[Change]:
        time, state = self._watch.time, self._watch.state
        kicking = None if news.kicking is None else sides[news.kicking]
        set_play, stopped = news.set_play, news.stopped
        if kicking is None and set_play and (set_play != "kick_off" or news.stage == "playing"):
            set_play, stopped = None if news.stage == "playing" else "kick_off", True  # the takers are hidden
        elif set_play == "kick_off" != state.set_play and news.stage == state.stage == "playing":
            set_play, kicking = state.set_play, state.kicking  # in version 12 a free kick ends looking so
        told = news.stage, set_play, kicking, stopped, news.period
        if told != (state.stage, state.set_play, state.kicking, state.stopped, state.period):
            yield do.Observe(time, *told, by="link")
        now, is_new = self._watch.state.at(time), self._watch.state is not state
        drifts = abs(now.clock - news.clock) > SLACK_SECONDS
        if is_new or drifts or _apart(now.countdown, news.countdown):
            runs = None if is_new else time - self._ticked < SLACK_SECONDS if drifts else now.clock_runs
            yield do.AdoptTimers(time, news.clock, news.countdown, runs)

    def _team(self, news: TeamNews, side: Side) -> Iterator[Change]:
        time = self._watch.time
        team = self._watch.state.at(time).team(side)
        if (team.given_score, team.keeper, team.shots) != (news.score, news.keeper, news.shots):
            yield do.AdoptTeam(time, side, news.score, news.keeper, news.shots)
        for number, (ours, told) in enumerate(zip(team.players, news.players, strict=False), 1):
            if (ours.penalty, ours.cautions) != (told.penalty, told.cautions) or _apart(
                ours.timer, told.timer
            ):
                yield do.AdoptPlayer(time, side, number, told)


def _author(news: Bulletin) -> Author:
    """We compare ourselves only with the true state."""
    return "referee" if news.is_true else "link"


def _restart(before: Bulletin, news: Bulletin) -> CallKind | None:
    """The decision that a change of stage or set play stands for."""
    was, now = (before.stage, before.set_play), (news.stage, news.set_play)
    if news.stage == "finished":
        return "half_end" if before.stage != "finished" and news.period != "shoot_out" else None
    if was == ("set", "kick_off") and news.stage == "playing":
        return None if news.kicking is None else "kick_off"
    if before.stage != "playing":
        return None
    if now == ("playing", None):
        return "ball_free" if before.set_play else None
    if news.set_play == "kick_off":
        return "global_game_stuck" if news.stage == "ready" and news.kicking is None else None
    is_renewed = before.kicking != news.kicking or (news.countdown or 0) > (before.countdown or math.inf)
    return news.set_play if was != now or (is_renewed and before.is_true == news.is_true) else None


def _goals(state: GameState, side: Side) -> list[int]:
    return [
        index
        for index, call in enumerate(state.calls)
        if (call.kind, call.status, call.home) == ("goal", "accepted", state.team(side).home)
    ]


def _apart(ours: float | None, theirs: float | None) -> bool:
    return abs(max(ours or 0, 0) - max(theirs or 0, 0)) > SLACK_SECONDS
