"""What a tracks file does not say: its field, the teams' ends, and how exact it is."""

from pathlib import Path

import numpy as np

from referee.errors import RefereeError
from referee.game.book import RuleBook
from referee.game.places import penalty_area
from referee.game.watch.course import jitter
from referee.geometry.field import Field
from referee.geometry.records import COLOURS, Array, Colour, Sides
from referee.match.foreign import BALL, ID, NONE, OBJECT, ROBOT, TEAM, TIME, X, Y
from referee.pipeline.settings import Settings

OPENING_SECONDS = 120.0  # in which the teams' ends are worked out
OFF_CARPET, STRAYING = 0.3, 1.5  # metres, for all; and for one robot that walks off, or a ball that rolls off
OUTLIERS, MISPLACED = 0.02, 0.25  # shares of the rows
AT_A_GOAL = 0.01  # the weight of a sighting that may be a keeper's


def fitting_field(table: Array, settings: Settings) -> Field:
    """The smallest field whose carpet holds nearly all of the positions."""
    is_hsl = settings.division or (settings.rules and RuleBook.load(settings.rules).stop_play)
    names = ["hsl-s" if is_hsl else "spl-2020", "hsl-m", "hsl-l"][settings.division == "large" :]
    fields = [Field.load(name) for name in names]
    rows = table[np.isin(table[:, OBJECT], (ROBOT, BALL))][:, [OBJECT, ID, X, Y]]
    return next((field for field in fields if _holds(field, rows[:, :2], rows[:, 2:])), fields[-1])


def _holds(field: Field, tracks: Array, places: Array) -> bool:
    if not len(places):
        return True
    beyond = (np.abs(places) - field.carpet).max(axis=1)
    is_stray = (tracks == tracks[beyond.argmax()]).all(axis=1)
    return bool((beyond > np.where(is_stray, STRAYING, OFF_CARPET)).mean() <= OUTLIERS)


def check_fits(path: Path, table: Array, field: Field) -> None:
    places = table[table[:, OBJECT] == ROBOT][:, [X, Y]]
    if (np.abs(places) > np.add(field.carpet, STRAYING)).any(axis=1).sum() > MISPLACED * len(places):
        raise RefereeError(
            f"{path}: many of its robots are far off the field {field.name}; "
            "x and y must be metres from the centre mark, with x along the field"
        )


def ball_jitter(table: Array) -> float:
    places = table[table[:, OBJECT] == BALL]
    alone = places[np.unique(places[:, TIME], return_index=True)[1]][:, [X, Y]]
    return jitter(alone) if len(alone) > 10 else 0.0


def team_sides(path: Path, table: Array, field: Field, given: Sides) -> Sides:
    """The two colours most seen. A team stands, on the whole, nearer its own goal; so does its last robot."""
    robots = table[(table[:, OBJECT] == ROBOT) & (table[:, TEAM] != NONE)]
    outfield = np.abs(robots[:, X]) < field.half_length - penalty_area(field)[0]
    colours = robots[:, TEAM].astype(int)
    counts = np.bincount(colours, np.where(outfield, 1, AT_A_GOAL), len(COLOURS))
    named = given.known
    seen = [COLOURS[index] for index in np.argsort(-counts, kind="stable") if counts[index]]
    others: list[Colour | None] = [*(colour for colour in seen if colour not in named), None, None]
    if named:
        sides = Sides(given.left or others[0], given.right or others[0])
        players = [COLOURS[index] for index in np.unique(colours[outfield])]
        absent = [colour for colour in named if colour not in seen]
        if absent and any(sides.side_of(colour) is None for colour in players):
            raise RefereeError(f"{path}: no robot in it is {absent[0]}; its colours are {', '.join(seen)}")
        return sides

    def rightward(colour: Colour | None) -> float:
        own = robots[colours == COLOURS.index(colour)] if colour else robots[:0]
        x = own[own[:, TIME] <= own[0, TIME] + OPENING_SECONDS, X] if len(own) else np.zeros(1)
        return float(x.mean() + np.quantile(x, (0.05, 0.95)).mean())

    return Sides(*sorted(others[:2], key=rightward))
