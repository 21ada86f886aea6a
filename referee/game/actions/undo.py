"""Taking an action back. It is the log that carries it out."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Undo:
    time: float
    number: int | None = None  # its place in the log, from 0; left out, the operator's last decision
    type: Literal["undo"] = "undo"
