"""The control packet of the Humanoid Soccer League's GameController, version 20."""

import struct
from collections.abc import Mapping
from typing import Any

# Each layout in the order, and with the names, of RoboCupGameControlData.h.
GAME = {
    "header": "4s",
    "version": "B",
    "packetNumber": "B",
    "playersPerTeam": "B",
    "competitionType": "B",
    "stopped": "B",
    "gamePhase": "B",
    "state": "B",
    "setPlay": "B",
    "firstHalf": "B",
    "kickingTeam": "B",
    "secsRemaining": "h",
    "secondaryTime": "h",
}
TEAM = {
    "teamNumber": "B",
    "fieldPlayerColour": "B",
    "goalkeeperColour": "B",
    "goalkeeper": "B",
    "score": "B",
    "penaltyShot": "B",
    "singleShots": "H",
    "messageBudget": "H",
}
PLAYER = {"penalty": "B", "secsTillUnpenalised": "B", "cautions": "B"}

HEADER, VERSION = b"RGme", 20
COMPETITION_TYPES = ("small", "middle", "large")
STATES = {"ready": 1, "set": 2, "playing": 3, "finished": 4}
PHASES, TIMEOUT = {"shoot_out": 1, "first_extra_half": 2, "second_extra_half": 2}, 3
SET_PLAYS: dict[str | None, int] = {
    "direct_free_kick": 1,
    "indirect_free_kick": 2,
    "penalty_kick": 3,
    "kick_in": 4,
    "goal_kick": 5,
    "corner_kick": 6,
}
PENALTIES = {
    None: 0,
    "illegal_position": 1,
    "motion_in_set": 2,
    "motion_in_standby": 2,
    "motion_in_stop": 3,
    "local_game_stuck": 4,
    "fallen_robot": 5,
    "inactive_robot": 5,
    "player_stance": 5,
    "pick_up": 6,
    "ball_holding": 7,
    "leaving_field": 8,
    "arms_or_hands": 9,
    "pushing": 10,
    "yellow_card": 11,
    "red_card": 12,
    "substitute": 13,
}
NO_TEAM = 255
MESSAGE_BUDGET = 12000


def encode(fields: Mapping[str, Any]) -> bytes:
    """Fields that are left out are zero, which always means "none"."""
    parts = [_packed(GAME, {"version": VERSION, **fields, "header": HEADER})]
    for team in fields["teams"]:
        parts += [_packed(TEAM, team), *(_packed(PLAYER, player) for player in team["players"])]
    return b"".join(parts)


def _packed(layout: Mapping[str, str], values: Mapping[str, Any]) -> bytes:
    return struct.pack("<" + "".join(layout.values()), *(values.get(name, 0) for name in layout))
