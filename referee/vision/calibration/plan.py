"""A field whose measures are not all known."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.projection import PARAMETERS
from referee.geometry.records import Array

MEASURE_SPREAD = 0.35  # of the log of a lab's measure over the rule book's
GOAL_SLIP = (0.02, 0.06)  # metres by which a goal stands behind and beside its place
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
    """What is fitted after a camera's twelve numbers, each as a ratio that is 1 on the `usual` field.

    First come the `open` measures. The last two move the goals, which are put down by hand.
    """

    usual: Field
    open: tuple[str, ...] = ()

    @property
    def count(self) -> int:
        return len(self.open) + len(GOAL_SLIP)

    def field(self, ratios: Array) -> Field:
        usual = measures_of(self.usual)
        return with_measures(
            self.usual, {name: usual[name] * ratios[at] for at, name in enumerate(self.open)}
        )

    def start(self, camera: Array) -> Array:
        """All that is fitted, from a camera's numbers. Ratios that do not follow them are 1."""
        return np.r_[camera, np.ones(PARAMETERS + self.count - len(camera))]

    def levers(self, points_of: Callable[[Field], Array]) -> tuple[Array, Array]:
        """(n, 3) points of the usual field, and (n, 3, count) slopes by the ratios, which are constant."""
        points = points_of(self.usual)
        levers = np.zeros((*points.shape, self.count))
        for index, ratios in enumerate(1 + np.eye(len(self.open)) / 100):
            levers[..., index] = 100 * (points_of(self.field(ratios)) - points)
        on_goal = (points[:, 2] > 0) | np.isclose(np.abs(points[:, :2]), self.usual.post).all(axis=1)
        levers[on_goal, :2, -2:] = np.diag(GOAL_SLIP) / MEASURE_SPREAD
        return points, levers
