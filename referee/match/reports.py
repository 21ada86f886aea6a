"""reports.csv: where the robots said that they were, each with +x towards the goal that it attacks."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from referee.documents import replacing
from referee.game.watch.roster import Report
from referee.geometry.records import Array
from referee.match.layout import REPORTS, reading

REPORT_COLUMNS = ("time", "home", "player", "x", "y")


def write_reports(folder: Path, reports: Sequence[Report], offset: float) -> None:
    """`offset` is the reports' time at the start of the match. Without any there is no file."""
    lines = [
        f"{time - offset:.3f},{home:d},{player},{x:.3f},{y:.3f}\n"
        for time, home, player, (x, y) in reports
        if time >= offset
    ]
    if lines:
        with replacing(folder / REPORTS) as file:
            file.writelines([",".join(REPORT_COLUMNS) + "\n", *lines])


def read_reports(folder: Path) -> Array:
    path = folder / REPORTS
    if not path.exists():
        return np.empty((0, len(REPORT_COLUMNS)))
    with reading(path):
        return np.loadtxt(path, delimiter=",", skiprows=1, ndmin=2, usecols=range(len(REPORT_COLUMNS)))
