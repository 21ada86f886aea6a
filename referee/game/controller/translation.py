"""A controller's action as ours."""

from collections.abc import Callable, Iterator
from typing import Any

from referee.game import actions as do
from referee.game.actions import Change
from referee.game.controller import names
from referee.game.state import GameState
from referee.geometry.records import Side

_PLAIN: dict[str, Callable[..., Change]] = {
    "waitForReady": do.StandBy,
    "waitForSetPlay": do.EnterSet,
    "freeSetPlay": do.Whistle,
    "freePenaltyShot": do.Whistle,
    "finishSetPlay": do.FreeBall,
    "globalGameStuck": do.DropBall,
    "finishHalf": do.FinishHalf,
    "switchHalf": do.SwitchHalf,
    "startExtraTime": do.StartExtraTime,
    "waitForPenaltyShot": do.PrepareShot,
    "finishPenaltyShot": do.MissShot,
}
ADDED_SECONDS = 60.0


def translated(
    time: float, action: dict[str, Any], after: dict[str, Any], state: GameState, home: bool
) -> Iterator[Change]:
    """`after` is the state logged with it. `home` says which of our teams is the log's home team."""
    kind, args = action["type"], action.get("args") or {}
    side = _side(args.get("side"), state, home)
    if kind in _PLAIN:
        yield _PLAIN[kind](time, by="log")
    elif kind == "startSetPlay":
        yield do.StartSetPlay(time, names.SET_PLAYS[args["setPlay"]], side, by="log")
    elif kind == "stopPlay":
        yield (do.ResumePlay if args["resume"] else do.StopPlay)(time, by="log")
    elif kind == "timeout":
        yield do.TakeTimeout(time, side, by="log")
    elif kind in ("addExtraTime", "addAdditionalTime"):
        yield do.AdjustClock(time, ADDED_SECONDS, by="log")
    elif kind == "startPenaltyShootout":
        yield do.StartShootOut(time, by="log")
    elif side:
        yield from _of_team(time, kind, args, side, after["teams"][args["side"]]["players"], state)


def _of_team(
    time: float, kind: str, args: dict[str, Any], side: Side, players: list[dict[str, Any]], state: GameState
) -> Iterator[Change]:
    number = args.get("player")
    if kind == "goal":
        yield do.ScoreGoal(time, side, by="log")
    elif kind == "penalize" and (offence := names.OFFENCES.get(args["call"])):
        whole_team = [each for each, player in enumerate(state.team(side).players, 1) if not player.penalty]
        for offender in [int(number)] if number else whole_team:
            yield do.Penalize(time, side, offender, offence, names.FOULS.get(args["call"]), by="log")
    elif kind == "unpenalize" and number:
        # In the HSL the same button starts the timer and lifts the penalty.
        lifted = players[number - 1]["penalty"] == "noPenalty"
        yield (
            do.Unpenalize(time, side, number, True, by="log")
            if lifted
            else do.StartPenaltyTimer(time, side, number, by="log")
        )
    elif kind == "substitute":
        yield do.Substitute(time, side, int(args["playerOut"]), int(args["playerIn"]), by="log")
    elif kind == "selectGoalkeeper" and number:
        yield do.SelectKeeper(time, side, int(number), by="log")
    elif kind == "selectPenaltyShotPlayer" and number:
        yield do.SelectShooter(time, side, int(number), by="log")


def observed(time: float, logged: dict[str, Any], state: GameState, home: bool) -> do.Observe:
    """The logged state, for where our rules do not lead to it."""
    set_play, period = names.SET_PLAYS.get(logged["setPlay"]), names.PERIODS[logged["phase"]]
    kicking = _side(logged["kickingSide"], state, home)
    return do.Observe(time, logged["state"], set_play, kicking, bool(logged.get("stopped")), period, by="log")


def _side(team: str | None, state: GameState, home: bool) -> Side | None:
    return None if team is None else state.side_of(home == (team == "home"))
