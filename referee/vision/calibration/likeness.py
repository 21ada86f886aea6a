"""What is known of a lab's field, and the rule-book field that lends it the rest: above all, its scale."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from dataclasses import field as default

import numpy as np
import pydantic

from referee.documents import first_problem
from referee.geometry.field import FIELD_NAMES, Field
from referee.vision.calibration.errors import CalibrationError
from referee.vision.calibration.fit import MEASURE_SPREAD
from referee.vision.calibration.plan import GOAL_MEASURES, MEASURES, Plan, measures_of, with_measures

AS_RULED = 0.02  # the spread of a measure that follows its rule book
# The share of labs in which a measure does, and its spread in the others.
GOALS, LINES = (0.8, 0.15), (0.25, MEASURE_SPREAD)
TAPE_SPREAD = 0.1  # of the log of the lines' measured width
MIN_LEAD = 2.0  # in log likelihood, over any field that would give another scale
OTHER_SCALE = 0.15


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

    def plan(self, found: Field, seen: Collection[str], tape: float | None) -> tuple[Plan, float, str]:
        """From a fitted draft: the field to fit in metres, the metres to a unit, and what is assumed.

        `seen` are the measures that the picture showed, and `tape` is the lines' width in the draft's units.
        """
        sizes = measures_of(found)
        if self.like and self.exact:
            return Plan(self.like), self.like.goal.inner_width / sizes["goal_width"], ""
        given = [name for name, size in self.measures.items() if size and name in seen]
        scale = (
            sum(self.measures[name] for name in given) / sum(sizes[name] for name in given) if given else None
        )
        like = self.like or _likest(found, seen, scale, tape)
        fixed = dict(self.measures) if scale else {"goal_width": like.goal.inner_width, **self.measures}
        scale = scale or like.goal.inner_width / sizes["goal_width"]
        usual = {name: size * scale for name, size in sizes.items()} | fixed
        field = with_measures(_plain(like), usual).model_copy(update={"name": f"{like.name}, resized"})
        assumed = (
            []
            if given
            else [f"The scale rests on a goal {like.goal.inner_width:g} m wide, as on {like.name}."]
        )
        if unseen := [name for name in MEASURES if usual[name] and name not in {*seen, *fixed}]:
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


def _middles(field: Field) -> dict[str, float]:
    """A picture shows the middles of a goal's bars."""
    return measures_of(field) | {"goal_width": 2 * field.post[1], "goal_height": field.crossbar}


def _likest(found: Field, seen: Collection[str], scale: float | None, tape: float | None) -> Field:
    sizes = {name: size for name, size in _middles(found).items() if name in seen}

    def cost(field: Field) -> float:
        usual = _middles(field)
        own = scale or usual["goal_width"] / sizes["goal_width"]
        total = np.log(tape * own / field.line_width) ** 2 / TAPE_SPREAD**2 / 2 if tape else 0.0
        for name, size in sizes.items():
            share, spread = GOALS if name in GOAL_MEASURES else LINES
            off = np.log(size * own / usual[name]) if usual[name] else 2 * spread
            parts = ((share, AS_RULED), (1 - share, spread))
            total -= np.log(
                sum(part / wide * np.exp(-((off / wide) ** 2) / 2) for part, wide in parts) + 1e-9
            )
        return total

    best, *others = sorted(map(Field.load, FIELD_NAMES), key=cost)
    for other in [] if scale else others:
        widths = best.goal.inner_width, other.goal.inner_width
        if abs(np.log(widths[0] / widths[1])) > OTHER_SCALE and cost(other) - cost(best) < MIN_LEAD:
            raise CalibrationError(
                f"a picture cannot tell whether the goal is {min(widths):g} or {max(widths):g} m wide; "
                'say which in a marks file, as in {"measures": {"goalWidth": ' + f"{widths[0]:g}}}}}"
            )
    return best
