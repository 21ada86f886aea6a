"""How a led game goes on: by the operator's key, and when timers end."""

from referee.game import actions as do
from referee.game.actions import Change
from referee.game.actions.base import Author
from referee.game.log import GameLog
from referee.game.state import GameState
from referee.geometry.records import SIDES

REACTION_SECONDS = 1.0


def next_step(state: GameState, time: float, by: Author = "operator") -> tuple[str, Change] | None:
    """What the key for going on does now, and its name."""
    kick_off = do.StartSetPlay(time, "kick_off", state.kicking, by=by)
    steps: list[tuple[str, Change]] = [("Resume", do.ResumePlay(time, by=by))]
    if state.stage == "initial":
        steps.append(("Standby", do.StandBy(time, by=by)))
    steps += [
        ("Ready", kick_off),
        ("Set", do.EnterSet(time, by=by)),
        ("Play", do.Whistle(time, by=by)),
        ("Change ends", do.SwitchHalf(time, by=by)),
        ("Next shot", do.PrepareShot(time, by=by)),
    ]
    if not state.over:
        steps += [
            ("Extra time", do.StartExtraTime(time, by=by)),
            ("Shoot-out", do.StartShootOut(time, by=by)),
        ]
    return next(((name, step) for name, step in steps if step.is_legal(state)), None)


def meant_step(log: GameLog, time: float) -> Change | None:
    """None just after set has begun by itself: that key was meant to stop the robots, not to start play."""
    overtaken = any(
        isinstance(action, do.EnterSet) and action.by == "rules" and time - action.time < REACTION_SECONDS
        for action in list(log.standing.values())
    )
    step = None if overtaken else next_step(log.state, time)
    return step[1] if step else None


def due(state: GameState, time: float) -> Change | None:
    """What the GameController's own timers would do by now."""
    countdown = state.countdown_at(time)
    if countdown is not None and not state.stopped:
        if state.stage == "ready" and countdown <= 0:
            return do.EnterSet(time, by="rules")
        if state.stage == "playing" and countdown <= 0:
            return do.FreeBall(time, by="rules")
        if state.stage == "finished" and countdown <= state.book.break_seconds / 2 and not state.over:
            return do.SwitchHalf(time, by="rules")
    return None


def served(state: GameState, time: float) -> list[do.Unpenalize]:
    """For the robots whose time is up."""
    if not state.robots_move:
        return []
    return [
        do.Unpenalize(time, side, number, by="rules")
        for side in SIDES
        for number, player in enumerate(state.team(side).players, 1)
        if player.penalty
        and player.is_serving
        and (not player.owed if player.timer is None else player.timer <= time - state.time)
    ]
