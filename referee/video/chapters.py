"""A GoPro cuts a long take into chapters, whose names do not sort in the order of time."""

import re
from collections.abc import Iterable
from pathlib import Path

# GH011234 and GH021234, with X for HEVC; or from older models GOPR1234 and GP011234.
_CHAPTER = re.compile(r"G(?:OPR|[HXP](?P<chapter>\d\d))(?P<take>\d{4})", re.IGNORECASE)


def takes_of(paths: Iterable[Path]) -> list[list[Path]]:
    """Each take's chapters in order, and the takes as they first occur. Any other file is a take."""
    takes: dict[object, list[tuple[int, Path]]] = {}
    for place, path in enumerate(paths):
        named = _CHAPTER.fullmatch(path.stem)
        take = takes.setdefault((path.parent, named["take"]) if named else place, [])
        take.append((int(named["chapter"] or 0) if named else 0, path))
    return [[path for _, path in sorted(take)] for take in takes.values()]
