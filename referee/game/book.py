"""A rule book's numbers, as a rules file gives them."""

import re
from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, Self, get_args

import pydantic
import yaml

from referee.documents import first_problem, read_document
from referee.errors import RefereeError
from referee.geometry.records import JERSEYS, CallKind, Offence, SetPlay

BOOK_NAMES = ("spl-2025", "hsl-2026")
ONLY_PROPOSED: tuple[CallKind, ...] = ("pushing", "ball_holding")  # positions only hint at these

Seconds = Annotated[float, pydantic.Field(ge=0, le=7200)]
Metres = Annotated[float, pydantic.Field(gt=0, le=20)]
Count = Annotated[int, pydantic.Field(ge=0, le=100)]
Messages = Annotated[int, pydantic.Field(ge=0, lt=2**16)]


def _policy(word: object) -> object:
    return "off" if word is False else _plain(word)  # YAML reads a bare `off` as false


Policy = Annotated[Literal["call", "propose", "off"], pydantic.BeforeValidator(_policy)]


class _Part(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class SetPlayTimes(_Part):
    ready: Seconds = 0
    seconds: Seconds


class ShootOut(_Part):
    shots: Annotated[int, pydantic.Field(ge=1, le=7)]  # a packet has room for 15 attempts in all
    sudden_death: Annotated[int, pydantic.Field(ge=0, le=8)]
    seconds: Seconds


class Penalty(_Part):
    seconds: Seconds
    counts: bool = False  # towards the team's surcharge
    in_place: bool = False  # the robot is not removed


class Limits(_Part):
    fallen_seconds: Seconds
    diving_seconds: Seconds
    inactive_seconds: Seconds
    holding_seconds: Seconds
    keeper_holding_seconds: Seconds
    net_seconds: Seconds
    local_stuck_seconds: Seconds
    local_stuck_distance: Metres
    global_stuck_seconds: Seconds
    global_stuck_distance: Metres
    clearing_seconds: Seconds
    free_kick_distance: Metres | None
    foul_distance: Metres | None
    goal_kick_clears_area: bool
    penalty_kick_behind_mark: bool
    goal_area_robots: Count
    goal_area_seconds: Seconds
    ball_moved_distance: Metres
    motion_distance: Metres


class RuleBook(_Part):
    version: Literal[1] = 1
    name: str = "custom"
    players: Annotated[int, pydantic.Field(ge=1, le=JERSEYS)] | None
    half_seconds: Annotated[Seconds, pydantic.Field(gt=0)]
    break_seconds: Seconds
    extra_half_seconds: Seconds
    needs_winner: bool
    overrun_seconds: Seconds
    half_waits_for_penalty_kick: bool
    mercy_lead: Count
    standby_seconds: Seconds
    clock_runs_in_ready: bool
    clock_runs_when_stopped: bool
    stop_play: bool
    timeouts: Count
    timeout_seconds: Seconds
    referee_timeout_seconds: Seconds
    set_plays: dict[SetPlay, SetPlayTimes]
    shoot_out: ShootOut
    indirect_goals: Literal["two_players", "fallback", "by_restart", "none"]
    surcharge_seconds: Seconds
    surcharge_on_every_removal: bool
    timer_starts_when_placed: bool
    penalties: dict[Offence | Literal["illegal_position_in_set"], Penalty]
    limits: Limits
    proposal_seconds: Seconds
    settled_seconds: Seconds
    placing_seconds: Seconds
    placing_distance: Metres
    # A file that says nothing of the link or the whistle gets the HSL's numbers.
    messages: Messages = 12000
    messages_per_added_minute: Messages = 600
    messages_for_extra_time: Messages = 6000
    message_bytes: Annotated[int, pydantic.Field(ge=1, le=1472)] = 512
    playing_delay_seconds: Seconds = 10
    goal_delay_seconds: Seconds = 0
    ready_delay_seconds: Seconds = 0
    hides_kicking_team: bool = False
    goal_whistle: bool = False
    penalty_kick_names_offender: bool = False
    calls: dict[CallKind, Policy] = {}
    words: dict[CallKind, Annotated[str, pydantic.Field(max_length=80)]] = {}

    @classmethod
    def load(cls, name_or_path: str | Path) -> "RuleBook":
        if (name := str(name_or_path).strip().lower()) in BOOK_NAMES:
            return cls.model_validate(_built_in(name))
        if not Path(name_or_path).exists():
            raise RefereeError(f"{name_or_path}: no such rules file; known rules: {', '.join(BOOK_NAMES)}")
        return read_document(Path(name_or_path), cls, "a rules file", _parse)

    def changed(self, **changes: object) -> "RuleBook":
        try:
            return self.model_validate(_merged(self.model_dump(), changes))
        except pydantic.ValidationError as error:
            raise RefereeError(first_problem(error)) from error

    def policy(self, kind: CallKind) -> Policy:
        return self.calls.get(kind, "propose" if kind in ONLY_PROPOSED else "call")

    @pydantic.model_validator(mode="after")
    def _complete(self) -> Self:
        if missing := [kind for kind in get_args(SetPlay) if kind not in self.set_plays]:
            raise ValueError(f"set_plays: {missing[0]} is missing")
        if outright := [kind for kind in ONLY_PROPOSED if self.policy(kind) == "call"]:
            raise ValueError(f"calls: {outright[0]} can only be proposed, or off")
        return self


def _built_in(name: str) -> dict[str, Any]:
    return yaml.safe_load((files("referee.resources") / f"rules/{name}.yaml").read_bytes())


class _Loader(yaml.SafeLoader):
    """YAML lets the last of two equal keys win, which would drop a whole section unnoticed."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Any, Any]:
        keys: set[str] = set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if (name := _plain(key.value)) in keys:
                raise ValueError(f"line {key.start_mark.line + 1}: {name} is given twice")
            keys.add(name)
        return super().construct_mapping(node, deep)


def _parse(text: bytes) -> object:
    """A file that names a `base` need only say what differs from it."""
    document = yaml.load(text, _Loader)
    if not isinstance(document, dict):
        raise ValueError("it holds no keys")
    document = _merged({}, document)
    if (base := document.pop("base", None)) is None:
        if "half_seconds" not in document or "limits" not in document:
            raise ValueError(f"it is not complete; add `base: {BOOK_NAMES[1]}` or `base: {BOOK_NAMES[0]}`")
        return document
    if (name := str(base).lower()) not in BOOK_NAMES:
        raise ValueError(f"base: {base} is not one of {', '.join(BOOK_NAMES)}")
    return _merged(_built_in(name) | {"name": "custom"}, document)


def _merged(base: Mapping[str, Any], changes: Mapping[Any, Any], depth: int = 3) -> dict[str, Any]:
    merged = dict(base)
    for spelling, value in changes.items():
        key = _plain(spelling)
        if isinstance(value, dict) and depth > 1:
            value = _merged(old if isinstance(old := merged.get(key), dict) else {}, value, depth - 1)
        merged[key] = value
    return merged


def _plain(word: object) -> str:
    return re.sub(r"[\s-]", "_", str(word).strip().lower())
