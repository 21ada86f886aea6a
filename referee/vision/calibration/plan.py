"""A field whose measures are not all known."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.projection import PARAMETERS
from referee.geometry.records import Array

GOAL_MEASURES = {"goal_width": "inner_width", "goal_height": "height"}
AREAS = (("goal_area_length", "goal_area_width"), ("penalty_area_length", "penalty_area_width"))
MEASURES = (
    "length",
    "width",
    *AREAS[0],
    *AREAS[1],
    "penalty_cross_distance",
    "center_circle_diameter",
    *GOAL_MEASURES,
)


def measures_of(field: Field) -> dict[str, float]:
    return {
        name: getattr(field.goal, GOAL_MEASURES[name])
        if name in GOAL_MEASURES
        else getattr(field.markings, name)
        for name in MEASURES
    }


def with_measures(field: Field, measures: Mapping[str, float]) -> Field:
    """Unchecked, as a fit may pass through fields that cannot be."""
    goal = {GOAL_MEASURES[name]: float(size) for name, size in measures.items() if name in GOAL_MEASURES}
    lines = {name: float(size) for name, size in measures.items() if name not in GOAL_MEASURES}
    return field.model_copy(
        update={
            "markings": field.markings.model_copy(update=lines),
            "goal": field.goal.model_copy(update=goal),
        }
    )


def remeasured(camera: Camera, measures: Mapping[str, float], end: int = 1) -> Camera:
    """On a field with other measures, as far as before from the goal whose x has the sign `end`."""
    field, (x, y, z) = with_measures(camera.field, measures), camera.position
    x += end * (field.half_length - camera.field.half_length)
    return camera.model_copy(update={"field": field, "position": (x, y, z)})


@dataclass(frozen=True, eq=False)
class Plan:
    """The `open` measures are fitted, as ratios to those of `usual`, after a camera's twelve numbers."""

    usual: Field
    open: tuple[str, ...] = ()

    def field(self, ratios: Array) -> Field:
        usual = measures_of(self.usual)
        return with_measures(
            self.usual, {name: usual[name] * ratio for name, ratio in zip(self.open, ratios, strict=True)}
        )

    def start(self, camera: Array) -> Array:
        """What is fitted, from a camera's numbers. Ratios that do not follow them are 1."""
        return np.r_[camera, np.ones(PARAMETERS + len(self.open) - len(camera))]

    def levers(self, points_of: Callable[[Field], Array]) -> tuple[Array, Array]:
        """(n, 3) points of the usual field, and (n, 3, open) slopes by the ratios, which are constant."""
        points, count = points_of(self.usual), len(self.open)
        levers = np.zeros((*points.shape, count))
        for index, ratios in enumerate(1 + np.eye(count) / 100):
            levers[..., index] = 100 * (points_of(self.field(ratios)) - points)
        return points, levers
