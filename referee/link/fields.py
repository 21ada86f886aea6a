"""The game's state in the terms of a control packet."""

import math
from typing import Any

from referee.game.divisions import Division
from referee.game.result import shots
from referee.game.state import GameState
from referee.game.team import Player
from referee.geometry.records import COLOURS, SIDES, Side
from referee.link import hsl_v20


def control_fields(
    state: GameState, time: float, teams: tuple[int, int], division: Division
) -> dict[str, Any]:
    """`teams` are the numbers of those that began on the left and on the right."""
    state = state.at(time)
    # The packet has no word for an unknown colour.
    spare = (colour for colour in COLOURS if state.sides.side_of(colour) is None)
    colours = {home: state.sides.team(state.side_of(home)) or next(spare) for home in (True, False)}

    def number(side: Side) -> int:
        return teams[not state.team(side).home]

    def team(side: Side) -> dict[str, Any]:
        own = state.team(side)
        return {
            "teamNumber": number(side),
            "fieldPlayerColour": COLOURS.index(colours[own.home]),
            "goalkeeperColour": COLOURS.index(colours[own.home]),
            "goalkeeper": own.keeper,
            "score": min(state.score(side), 255),
            "penaltyShot": own.shots,
            "singleShots": sum(1 << shot for shot, rank in enumerate(shots(state, side)) if rank == 0),
            "messageBudget": hsl_v20.MESSAGE_BUDGET,
            "players": [_player(player) for player in own.players],
        }

    return {
        "playersPerTeam": state.book.players or division.players,
        "competitionType": hsl_v20.COMPETITION_TYPES.index(division.name),
        "stopped": state.stopped,
        "gamePhase": hsl_v20.TIMEOUT if state.stage == "timeout" else hsl_v20.PHASES.get(state.period, 0),
        "state": hsl_v20.STATES.get(state.stage, 0),
        "setPlay": hsl_v20.SET_PLAYS.get(state.set_play, 0),
        "firstHalf": state.period in ("first_half", "first_extra_half"),
        "kickingTeam": number(state.kicking) if state.kicking else hsl_v20.NO_TEAM,
        "secsRemaining": _whole(state.clock, -(2**15), 2**15 - 1),
        "secondaryTime": _whole(state.countdown, -(2**15), 2**15 - 1),
        "teams": [team(side) for side in SIDES],
    }


def _player(player: Player) -> dict[str, int]:
    return {
        "penalty": hsl_v20.PENALTIES[player.penalty],
        "secsTillUnpenalised": _whole(player.timer, 0, 255),
        "cautions": player.cautions,
    }


def _whole(seconds: float | None, least: int, most: int) -> int:
    return min(max(math.ceil(round(seconds or 0, 6)), least), most)
