"""Sightings as one array, with the columns of `match.foreign`."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from referee.geometry.records import COLOURS, Array
from referee.match.foreign import COLUMNS, NONE, OBJECTS, TIME
from referee.match.layout import reading
from referee.match.tracks import Sighting, Tracks

_WORDS = {"object": OBJECTS, "team": COLOURS}


def read_sightings(path: Path) -> Array:
    """A match folder's own tracks or obstacles, in order of time."""
    Tracks(path)  # checks the header
    kinds = {name: "category" if name in _WORDS else float for name in COLUMNS}
    with reading(path):
        rows = pd.read_csv(path, usecols=COLUMNS, dtype=kinds, index_col=False)
    rows = rows.dropna(subset=["time", "id", "x", "y", "fallen"])  # a crash may have left half a row
    for name, words in _WORDS.items():
        rows[name] = rows[name].cat.set_categories(words).cat.codes
    table = rows.fillna(NONE).to_numpy(float)
    return table if rows["time"].is_monotonic_increasing else table[np.argsort(table[:, TIME], kind="stable")]


def as_table(rows: Iterable[Sighting]) -> Array:
    numbers = [
        (
            row.time,
            row.frame,
            OBJECTS.index(row.object),
            row.id,
            COLOURS.index(row.team) if row.team else NONE,
            row.player or NONE,
            *row.position,
            row.fallen,
        )
        for row in rows
    ]
    return np.array(numbers, float).reshape(-1, len(COLUMNS))
