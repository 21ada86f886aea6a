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
JERSEYS = 20
COMPETITION_TYPES = ("small", "middle", "large")
INITIAL, PLAYING = 0, 3
NO_TEAM = 255
SUBSTITUTE = 13
MESSAGE_BUDGET = 12000


def encode(fields: Mapping[str, Any]) -> bytes:
    """Fields that are left out are zero, which always means "none"."""
    parts = [_packed(GAME, {"version": VERSION, **fields, "header": HEADER})]
    for team in fields["teams"]:
        parts += [_packed(TEAM, team), *(_packed(PLAYER, player) for player in team["players"])]
    return b"".join(parts)


def _packed(layout: Mapping[str, str], values: Mapping[str, Any]) -> bytes:
    return struct.pack("<" + "".join(layout.values()), *(values.get(name, 0) for name in layout))
