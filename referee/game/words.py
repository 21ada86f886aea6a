"""What the referee says."""

from dataclasses import replace

from referee.game.state import GameState
from referee.geometry.records import OFFENCES, Call, CallKind, Side

TEAMLESS = ("ball_free", "global_game_stuck", "half_end")
_HYPHENATED = {
    "kick_in": "Kick-in",
    "kick_off": "Kick-off",
    "pick_up": "Pick-up",
    "half_end": "End of the half",
}


def title(state: GameState, kind: CallKind) -> str:
    return state.book.words.get(kind) or _HYPHENATED.get(kind) or kind.replace("_", " ").capitalize()


def team_words(state: GameState, side: Side) -> str:
    """A team whose colour is not known is named by the end that it defends."""
    return state.sides.team(side) or f"{side} team"


def worded(state: GameState, call: Call) -> Call:
    """With its team's colour and the rule book's words."""
    side = state.present_side(call)
    words = ["Foul" if call.restart else title(state, call.kind)]
    if call.restart == "penalty_kick" and state.book.penalty_kick_names_offender:
        words = [title(state, call.restart)]
    if side and call.kind not in TEAMLESS:
        words.append(team_words(state, side))
    if call.kind in OFFENCES:
        words.append(str(call.player) if call.player else f"robot {_whereabouts(call)}")
    return replace(call, team=side and state.sides.team(side), words=" ".join(words))


def _whereabouts(call: Call) -> str:
    x, y = call.position
    across = "far side" if y > 1 else "near side" if y < -1 else "middle"
    return f"in the {'left' if x < 0 else 'right'} half, {across}"


def situation(state: GameState) -> str:
    """The stage, and the restart that is pending."""
    if state.stage == "finished":
        return (
            "End of the match"
            if state.over
            else "Half-time"
            if state.period.startswith("first")
            else "Finished"
        )
    stage, takers = state.stage.capitalize(), state.kicking and team_words(state, state.kicking)
    if state.period == "shoot_out" and takers:
        return f"{stage}. Penalty shot {takers}"
    if state.set_play is None:
        return stage
    return f"{stage}. {title(state, state.set_play)} {takers}" if takers else f"{stage}. Dropped ball"


def placing(state: GameState) -> str | None:
    """Where the ball goes for the restart that is pending."""
    if state.stage not in ("set", "playing"):
        return None
    flank = "far" if state.place[1] >= 0 else "near"
    places = {
        "kick_off": "on the centre mark",
        "penalty_kick": "on the penalty mark",
        "kick_in": f"on the {flank} touchline, where it left",
        "corner_kick": f"in the {flank} corner",
        "goal_kick": f"on the {flank} corner of the goal area",
    }
    set_play = "penalty_kick" if state.period == "shoot_out" else state.set_play
    return f"Ball {places.get(set_play, 'where the foul was')}" if set_play else None
