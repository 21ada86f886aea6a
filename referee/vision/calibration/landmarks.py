"""Named places on a field, and the pixels at which some of them were seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.vision.calibration.fit import Fit, Sightings
from referee.vision.calibration.plan import Plan

Spot = tuple[float, float, float]
ENDS, SIDES = {"left": -1, "right": 1}, {"near": -1, "far": 1}


def landmarks(field: Field) -> dict[str, Spot]:
    """The middles of the lines' junctions and of the goals' corners."""
    x, y = field.half_length, field.half_width
    quarter: dict[str, Spot] = {
        "corner": (x, y, 0),
        "post_foot": (*field.post, 0),
        "post_top": (*field.post, field.crossbar),
    }
    for name, (front, aside) in field.areas.items():
        quarter |= {f"{name}_corner": (front, aside, 0), f"{name}_t": (x, aside, 0)}
    spots: dict[str, Spot] = {"centre_mark": (0, 0, 0)}
    for (end, right), (side, far) in product(ENDS.items(), SIDES.items()):
        spots |= {f"{name}_{end}_{side}": (right * a, far * b, c) for name, (a, b, c) in quarter.items()}
        spots |= {f"halfway_t_{side}": (0, far * y, 0), f"circle_{side}": (0, far * field.circle_radius, 0)}
        if field.markings.penalty_cross_distance:
            spots[f"penalty_mark_{end}"] = (right * field.penalty_mark_x, 0, 0)
    return spots


@dataclass(frozen=True, eq=False)
class Marked:
    spots: Sequence[str | Spot]  # landmarks, which move with a field's measures, or fixed points
    places: Array
    weight: float = 0.2  # of each beside the lines, which are measured more finely

    def points(self, field: Field) -> Array:
        named = landmarks(field)
        return np.array([named[spot] if isinstance(spot, str) else spot for spot in self.spots], float)

    def end(self, field: Field) -> int:
        """The sign of x at the goal that the marks are nearer to."""
        return 1 if self.points(field)[:, 0].sum() >= 0 else -1

    def sightings(self, plan: Plan, weight: float | None = None) -> Sightings:
        """Each mark is measured in two directions."""
        points, levers, places = (own.repeat(2, axis=0) for own in (*plan.levers(self.points), self.places))
        across = np.tile(np.eye(2), (len(self.spots), 1))
        return Sightings(
            plan, points, levers, places, across, np.full(len(points), weight or self.weight), least_noise=1.0
        )

    def misses(self, fit: Fit) -> Array:
        """How far each lies from where a fit has it, in half picture widths."""
        return np.hypot(*self.sightings(fit.plan).misses(fit.parameters)[0].reshape(-1, 2).T)

    def settled(self, plan: Plan) -> set[str]:
        """The open measures that the marks bear on. Marks at one end alone say nothing of the length."""
        points, levers = plan.levers(self.points)
        touched = {name for name, lever in zip(plan.open, levers.T, strict=False) if lever.any()}
        return touched if len(set(np.sign(points[:, 0]))) > 1 else touched - {"length"}
