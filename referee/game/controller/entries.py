"""A log's entries. Each is parsed by itself, so a file that was cut off gives all but its last."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from referee.errors import RefereeError

MAX_BYTES = 100_000_000
LONGEST_ENTRY = 30_000  # characters; a game state has a quarter of that
_START = re.compile(r"^(?=- )", re.MULTILINE)
_CHATTER = re.compile(r"entry: !(teamMessage|monitorRequest)|type: teamMessage")


class Entry(NamedTuple):
    time: float  # since the controller was launched
    tag: str
    content: Any


class _Loader(yaml.CSafeLoader):
    """Reads `!tag content` as a mapping from the tag to its content."""


def _tagged(loader: _Loader, tag: str, node: yaml.Node) -> dict[str, object]:
    if isinstance(node, yaml.MappingNode):
        return {tag: loader.construct_mapping(node, deep=True)}
    return {tag: loader.construct_sequence(node, deep=True) if isinstance(node, yaml.SequenceNode) else None}


_Loader.add_multi_constructor("!", _tagged)


def seconds(duration: dict[str, int] | list[int]) -> float:
    whole, nanos = duration if isinstance(duration, list) else (duration["secs"], duration["nanos"])
    return whole + nanos / 1e9


def read_entries(path: Path) -> Iterator[Entry]:
    """Less the team messages, and the states that follow them: they are most of a real log."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise RefereeError(f"{path}: not a GameController log: it is larger than {MAX_BYTES // 10**6} MB")
        chunks = _START.split(path.read_text(encoding="utf-8-sig", errors="replace"))[1:]
    except OSError as error:
        raise RefereeError(f"{path}: {error.strerror}") from error
    if not chunks or "!metadata" not in chunks[0]:
        raise RefereeError(f"{path}: not a YAML log of the SPL's GameController3 or the HSL's GameController")
    wanted = False
    for number, chunk in enumerate(chunks, 1):
        if _CHATTER.search(chunk) or ("!gameState" in chunk and not wanted):
            continue
        try:
            entry = _parsed(chunk)
        except (yaml.YAMLError, ValueError, TypeError, KeyError, AttributeError, RecursionError) as error:
            if number == len(chunks) > 1:
                return
            raise RefereeError(f"{path}: entry {number} of the log is damaged") from error
        wanted = entry.tag == "action"
        yield entry


def _parsed(chunk: str) -> Entry:
    if len(chunk) > LONGEST_ENTRY:
        raise ValueError("too long")
    (item,) = yaml.load(chunk, _Loader)
    ((tag, content),) = ({"end": None} if item["entry"] == "end" else item["entry"]).items()
    return Entry(seconds(item["timestamp"]), tag, content)
