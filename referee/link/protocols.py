"""The four protocols: a layout each, and their numbers for our words.

Where several words share a number, the first is the one that the number is read as.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from referee.game.controller.layout import Fields, Layout
from referee.link import layouts

TO_ROBOTS, TO_MONITORS = "RGme", "RGTD"
NO_TEAM = 255
STATES = {"initial": 0, "ready": 1, "set": 2, "playing": 3, "finished": 4, "timeout": 0, "standby": 0}
NORMAL, SHOOT_OUT, EXTRA_TIME, TIMEOUT = range(4)  # a game's phases
PLACING, POSITIONING, WAITING = range(3)  # the steps of a set play in version 12


@dataclass(frozen=True)
class Protocol:
    name: str
    version: int
    layout: Layout
    states: Mapping[str, int]
    set_plays: Mapping[Any, int]
    penalties: Mapping[Any, int]

    @property
    def league(self) -> str:
        return self.name.partition("-")[0]

    def encode(self, fields: Mapping[str, Any]) -> bytes:
        return self.layout.encode({"header": TO_ROBOTS, "version": self.version, **fields})


def _numbered(first: int, *words: str) -> dict[str, int]:
    """Each argument holds the words of one number."""
    return {word: number for number, alike in enumerate(words, first) for word in alike.split()}


_INCAPABLE, _EARLY_MOTION = "fallen_robot inactive_robot player_stance", "motion_in_set motion_in_standby"
_HSL_SET_PLAYS = _numbered(
    1, "direct_free_kick", "indirect_free_kick", "penalty_kick", "kick_in", "goal_kick", "corner_kick"
)
_HSL_REMOVALS = "pick_up", "ball_holding", "leaving_field", "arms_or_hands"

HSL_V20 = Protocol(
    "hsl-v20",
    20,
    layouts.HSL_V20,
    STATES,
    _HSL_SET_PLAYS,
    _numbered(1, "illegal_position", _EARLY_MOTION, "motion_in_stop", "local_game_stuck", _INCAPABLE)
    | _numbered(6, *_HSL_REMOVALS, "pushing", "yellow_card", "red_card", "substitute"),
)
HSL_V19 = Protocol(
    "hsl-v19",
    19,
    layouts.HSL_V19,
    STATES,
    _HSL_SET_PLAYS,
    _numbered(1, "illegal_position motion_in_stop", _EARLY_MOTION, "local_game_stuck", _INCAPABLE)
    | _numbered(5, *_HSL_REMOVALS, "pushing yellow_card", "red_card", "substitute"),
)
SPL_V18 = Protocol(
    "spl-v18",
    18,
    layouts.SPL_V18,
    STATES | {"standby": 5},
    _numbered(
        1, "goal_kick", "direct_free_kick indirect_free_kick", "corner_kick", "kick_in", "penalty_kick"
    ),
    _numbered(1, "ball_holding arms_or_hands", "pushing yellow_card", "motion_in_set")
    | _numbered(
        4, "fallen_robot inactive_robot", "illegal_position motion_in_stop", "leaving_field", "pick_up"
    )
    | _numbered(8, "local_game_stuck", "illegal_position_in_set", "player_stance", "motion_in_standby")
    | _numbered(14, "substitute red_card"),
)
HL_V12 = Protocol(
    "hl-v12",
    12,
    layouts.HL_V12,
    STATES,
    _numbered(
        4, "direct_free_kick", "indirect_free_kick", "penalty_kick", "corner_kick", "goal_kick", "kick_in"
    ),
    _numbered(14, "substitute red_card")
    | _numbered(30, "ball_holding arms_or_hands", "pushing yellow_card")
    | _numbered(32, f"illegal_position {_EARLY_MOTION} motion_in_stop")
    | _numbered(34, f"pick_up {_INCAPABLE} leaving_field local_game_stuck"),
)
PROTOCOLS = {protocol.name: protocol for protocol in (HSL_V20, HSL_V19, SPL_V18, HL_V12)}
_BY_SIZE = {protocol.layout.size: protocol for protocol in PROTOCOLS.values()}


def decode(data: bytes) -> tuple[Protocol, Fields] | None:
    """A control packet. The size counts too: the SPL once had a version 12 of its own."""
    protocol = _BY_SIZE.get(len(data))
    if protocol is None or data[:4].decode("latin-1") not in (TO_ROBOTS, TO_MONITORS):
        return None
    fields = protocol.layout.decode(data)
    return (protocol, fields) if fields["version"] == protocol.version else None


def team_numbers(fields: Fields) -> tuple[int, int]:
    left, right = (team["teamNumber"] for team in fields["teams"])
    return left, right
