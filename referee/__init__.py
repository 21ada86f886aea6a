"""Referees RoboCup robot soccer from one sideline camera."""

from importlib import import_module
from typing import TYPE_CHECKING

from referee.errors import RefereeError

if TYPE_CHECKING:
    from referee.export.library import Match
    from referee.geometry.camera import Camera
    from referee.pipeline.judging import judge
    from referee.pipeline.refereeing import analyze
    from referee.pipeline.stills import detect
    from referee.training.evaluation import evaluate
    from referee.training.train import train

__all__ = ["Camera", "Match", "RefereeError", "analyze", "detect", "evaluate", "judge", "train"]

# Imported on first use: the command line's help and the speech process need none of them.
_HOMES = {
    "Camera": "geometry.camera",
    "Match": "export.library",
    "analyze": "pipeline.refereeing",
    "detect": "pipeline.stills",
    "evaluate": "training.evaluation",
    "judge": "pipeline.judging",
    "train": "training.train",
}


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'referee' has no attribute {name!r}")
    return getattr(import_module(f"referee.{_HOMES[name]}"), name)
