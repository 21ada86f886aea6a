"""The game's state in the terms of a control packet. Each layout takes the fields that it has room for."""

import math

from referee.game.controller.layout import Fields
from referee.game.divisions import DIVISIONS, Division
from referee.game.result import shots
from referee.game.state import GameState
from referee.game.team import Player
from referee.geometry.records import COLOURS, FREE_KICKS, SIDES, Side
from referee.link import protocols
from referee.link.protocols import NO_TEAM, PLACING, POSITIONING, WAITING, Protocol

POSITIONING_SECONDS, WAITING_SECONDS = 15.0, 2.0  # before a free kick may be taken in version 12
_PHASES = {
    "shoot_out": protocols.SHOOT_OUT,
    "first_extra_half": protocols.EXTRA_TIME,
    "second_extra_half": protocols.EXTRA_TIME,
}


def control_fields(
    state: GameState, time: float, teams: tuple[int, int], division: Division, protocol: Protocol
) -> Fields:
    """`teams` are the numbers of those that began on the left and on the right."""
    state = state.at(time)
    # The packet has no word for an unknown colour.
    spare = (colour for colour in COLOURS if state.sides.side_of(colour) is None)
    colours = {home: state.sides.team(state.side_of(home)) or next(spare) for home in (True, False)}

    def number(side: Side) -> int:
        return teams[not state.team(side).home]

    def team(side: Side) -> Fields:
        own = state.team(side)
        colour = COLOURS.index(colours[own.home])
        return {
            "teamNumber": number(side),
            **dict.fromkeys(("fieldPlayerColour", "goalkeeperColour", "teamColour"), colour),
            "goalkeeper": own.keeper,
            "score": min(state.score(side), 255),
            "penaltyShot": own.shots,
            "singleShots": sum(1 << shot for shot, rank in enumerate(shots(state, side)[:16]) if rank == 0),
            "messageBudget": _whole(own.budget - own.messages, 0, 2**16 - 1),
            "players": [
                _player(player, protocol) | {"goalKeeper": jersey == own.keeper}
                for jersey, player in enumerate(own.players, 1)
            ],
        }

    fields = {
        "playersPerTeam": state.book.players or division.players,
        "stopped": state.stopped,
        "gamePhase": protocols.TIMEOUT if state.stage == "timeout" else _PHASES.get(state.period, 0),
        "state": protocol.states[state.stage],
        "setPlay": protocol.set_plays.get(state.set_play, 0),
        "firstHalf": state.period in ("first_half", "first_extra_half"),
        "kickingTeam": number(state.kicking) if state.kicking else NO_TEAM,
        "secsRemaining": _whole(state.clock, -(2**15), 2**15 - 1),
        "secondaryTime": _whole(state.countdown, -(2**15), 2**15 - 1),
        "teams": [team(side) for side in SIDES],
    }
    if protocol.league == "hsl":
        return fields | {"competitionType": list(DIVISIONS).index(division.name)}
    if state.stopped:  # the others have no flag for it; in set robots stand, and keep their bearings
        fields["state"] = protocol.states["set"]
    if protocol.league == "hl":
        return fields | _humanoid(state, fields)
    is_stopped_kick = state.stopped and state.set_play in FREE_KICKS
    return fields | {
        "competitionPhase": not state.book.clock_runs_in_ready,
        "setPlay": 0 if is_stopped_kick else fields["setPlay"],
    }


def _humanoid(state: GameState, fields: Fields) -> Fields:
    own = {
        "playersPerTeam": min(fields["playersPerTeam"], 11),
        "kickOffTeam": fields["kickingTeam"],
        "secondaryState": fields["gamePhase"],
        "dropInTime": 0xFFFF,
        **{name: fields[name] % 2**16 for name in ("secsRemaining", "secondaryTime")},
    }
    if (step := _step(state)) is None:
        return own
    return own | {
        "state": protocols.STATES["playing"],
        "secondaryState": fields["setPlay"],
        "secondaryStateInfo": [fields["kickingTeam"], step, 0, 0],
    }


def _step(state: GameState) -> int | None:
    """Robots of the Humanoid League kick only once the steps are over."""
    if state.set_play is None or state.set_play == "kick_off":
        return None
    if state.stopped:
        return PLACING
    if state.set_play == "penalty_kick":
        return {"ready": POSITIONING, "set": WAITING}.get(state.stage)
    seconds = state.book.set_plays[state.set_play].seconds
    late = seconds - (state.countdown or 0) - min(POSITIONING_SECONDS, seconds / 2)
    return POSITIONING if late < 0 else WAITING if late < WAITING_SECONDS else None


def _player(player: Player, protocol: Protocol) -> Fields:
    penalty = protocol.penalties[player.penalty] if player.penalty else 0
    if player.penalty == "illegal_position" and player.in_set:
        penalty = protocol.penalties.get("illegal_position_in_set", penalty)
    return {
        "penalty": penalty,
        "secsTillUnpenalised": _whole(player.timer, 0, 255),
        **dict.fromkeys(("cautions", "yellowCardCount"), player.cautions),
        "redCardCount": player.penalty == "red_card",
    }


def _whole(seconds: float | None, least: int, most: int) -> int:
    return min(max(math.ceil(round(seconds or 0, 6)), least), most)
