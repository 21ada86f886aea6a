"""What is known of a lab's field, and the rule-book field that lends it the rest: above all, its scale."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from dataclasses import field as default
from typing import NamedTuple

import numpy as np
import pydantic
from scipy.stats import norm

from referee.documents import first_problem
from referee.geometry.field import FIELD_NAMES, Field
from referee.geometry.records import Array
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.plan import (
    GOAL_MEASURES,
    MEASURE_SPREAD,
    MEASURES,
    Plan,
    measures_of,
    with_measures,
)

# How labs follow a rule book: the share that do, their spread in log size, and the spread of the others.
GOALS, LINES = (0.7, 0.02, 0.12), (0.2, 0.02, MEASURE_SPREAD)
TAPE, BARS = (0.7, 0.1, 0.4), (0.8, 0.14, 0.4)
FULL_SIZE = (0.25, 0.02, 0.05)  # the share whose lines all do, their spread, and the spread of their scale
MIN_LEAD = 2.0  # in log likelihood, over any field that would give another scale
OTHER_SCALE = 0.15
ALONG = ("goal_area_length", "penalty_area_length", "penalty_cross_distance")
ACROSS = ("goal_area_width", "penalty_area_width", "center_circle_diameter")


class Widths(NamedTuple):
    """Of the lines and of the goal's bars, where a picture shows them."""

    tape: float | None = None
    bars: float | None = None


@dataclass(frozen=True, eq=False)
class Known:
    """An `exact` field is the field `like` itself."""

    like: Field | None = None
    measures: Mapping[str, float] = default(default_factory=dict)
    exact: bool = False

    @property
    def draft(self) -> Plan:
        """A field with every marking, to fit pictures to. Its goal's width is the unit."""
        every = Field.load("hsl-s")
        like = self.like or every
        zoom = like.goal.inner_width / every.goal.inner_width
        sizes = {name: size or measures_of(every)[name] * zoom for name, size in measures_of(like).items()}
        return open_plan(with_measures(_plain(like), sizes))

    def plan(self, found: Field, seen: Collection[str], widths: Widths) -> tuple[Plan, float, str]:
        """From a fitted draft: the field to fit in metres, the metres to a unit, and what is assumed.

        `seen` are the measures that the picture showed, and `widths` are in the draft's units.
        """
        sizes = measures_of(found)
        if self.like and self.exact:
            return Plan(self.like), self.like.goal.inner_width / sizes["goal_width"], ""
        given = [name for name, size in self.measures.items() if size and name in seen]
        scale = (
            sum(self.measures[name] for name in given) / sum(sizes[name] for name in given) if given else None
        )
        like = self.like or _likest(found, seen, scale, widths)
        fixed = dict(self.measures) if scale else {"goal_width": like.goal.inner_width, **self.measures}
        scale = scale or like.goal.inner_width / sizes["goal_width"]
        usual = {name: size * scale for name, size in sizes.items()} | fixed
        unseen = [name for name in MEASURES if usual[name] and name not in {*seen, *fixed}]
        room = dict.fromkeys(ALONG, 0.4 * usual["length"]) | dict.fromkeys(ACROSS, 0.9 * usual["width"])
        usual |= {name: min(usual[name], room[name]) for name in unseen if name in room}
        field = with_measures(_plain(like), usual).model_copy(update={"name": f"{like.name}, resized"})
        assumed = (
            []
            if given
            else [f"The scale rests on a goal {like.goal.inner_width:g} m wide, as on {like.name}."]
        )
        if unseen:
            assumed.append(f"Not seen, so guessed: {', '.join(unseen).replace('_', ' ')}.")
        return open_plan(field, fixed), scale, " ".join(assumed)


def open_plan(field: Field, fixed: Collection[str] = ("goal_width",)) -> Plan:
    return Plan(field, tuple(name for name, size in measures_of(field).items() if size and name not in fixed))


def checked(field: Field) -> Field:
    """A fitted field to the millimetre, if it can exist."""
    rounded = with_measures(field, {name: round(size, 3) for name, size in measures_of(field).items()})
    try:
        return Field.model_validate(rounded.model_dump())
    except pydantic.ValidationError as error:
        raise CalibrationError(f"the field that fits cannot be: {first_problem(error)}") from error


def _plain(field: Field) -> Field:
    return field.model_copy(update={"corner_arc_radius": 0, "measured_to": "centre"})


def _chance(off: Array, habit: tuple[float, float, float]) -> Array:
    share, close, loose = habit
    return share * norm.pdf(off, scale=close) + (1 - share) * norm.pdf(off, scale=loose)


def _middles(field: Field) -> dict[str, float]:
    """A picture shows the middles of a goal's bars."""
    return measures_of(field) | {"goal_width": 2 * field.post[1], "goal_height": field.crossbar}


def _likest(found: Field, seen: Collection[str], scale: float | None, widths: Widths) -> Field:
    sizes = {name: size for name, size in _middles(found).items() if name in seen}

    def cost(field: Field) -> float:
        usual = _middles(field)
        own = scale or usual["goal_width"] / sizes["goal_width"]
        offs = {
            name: np.log(size * own / usual[name]) if usual[name] else 0.7 for name, size in sizes.items()
        }
        lines = np.array([off for name, off in offs.items() if name not in GOAL_MEASURES])
        share, alike, together = FULL_SIZE
        common = lines.sum() / (len(lines) + (alike / together) ** 2)
        as_ruled = share * np.prod(norm.pdf(lines, common, alike)) * np.exp(-((common / together) ** 2) / 2)
        chance = as_ruled + (1 - share) * np.prod(_chance(lines, LINES))
        chance *= np.prod(_chance(np.array([offs[name] for name in GOAL_MEASURES if name in offs]), GOALS))
        for width, ruled, habit in zip(
            widths, (field.line_width, field.goal.post_diameter), (TAPE, BARS), strict=True
        ):
            chance *= _chance(np.log(width * own / ruled), habit) if width else 1
        return -np.log(chance + 1e-300)

    best, *others = sorted(map(Field.load, FIELD_NAMES), key=cost)
    for other in [] if scale else others:
        goals = best.goal.inner_width, other.goal.inner_width
        if abs(np.log(goals[0] / goals[1])) > OTHER_SCALE and cost(other) - cost(best) < MIN_LEAD:
            raise CalibrationError(
                f"a picture cannot tell whether the goal is {min(goals):g} or {max(goals):g} m wide; "
                'say which in a marks file, as in {"measures": {"goalWidth": ' + f"{goals[0]:g}}}}}"
            )
    return best
