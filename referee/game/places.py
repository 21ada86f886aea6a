"""Places on the field that the rules name."""

import math

from referee.game.state import GameState
from referee.geometry.field import Field
from referee.geometry.records import CallKind, Out, Point, SetPlay, Side, opposite

CENTRE = (0.0, 0.0)
# Over a goal line, the other last touch also means the other restart.
OTHER_LAST_TOUCH: dict[CallKind, Out] = {"corner_kick": "goal_kick", "goal_kick": "corner_kick"}
LEVEL_WITH_MARK = 1.2  # metres along the touchline, within which several penalised robots find room


def direction(end: Side) -> int:
    return -1 if end == "left" else 1


def end_at(place: Point) -> Side:
    return "left" if place[0] < 0 else "right"


def beyond_lines(field: Field, place: Point) -> float:
    """Metres by which a point is outside the field; negative inside."""
    return max(abs(place[0]) - field.half_length, abs(place[1]) - field.half_width) - field.line_width / 2


def goal_area(field: Field) -> Point:
    """Depth and width. A field with only one kind of area has it serve as both."""
    marks = field.markings
    return (
        marks.goal_area_length or marks.penalty_area_length,
        marks.goal_area_width or marks.penalty_area_width,
    )


def penalty_area(field: Field) -> Point:
    marks = field.markings
    return (
        marks.penalty_area_length or marks.goal_area_length,
        marks.penalty_area_width or marks.goal_area_width,
    )


def depth_in(field: Field, area: Point, end: Side, place: Point) -> float:
    """Metres by which a point is inside an area, which is taken to go on behind the goal line."""
    length, width = area
    return min(direction(end) * place[0] - (field.half_length - length), width / 2 - abs(place[1]))


def is_waiting_place(field: Field, place: Point) -> bool:
    """Where penalised robots stand: off a touchline, level with a penalty mark."""
    return abs(place[1]) > field.half_width and abs(abs(place[0]) - field.penalty_mark_x) < LEVEL_WITH_MARK


def spot_for(field: Field, set_play: SetPlay, takers: Side | None, left_at: Point) -> Point:
    """Where the ball goes."""
    if takers is None or set_play == "kick_off":
        return CENTRE
    forward, flank = direction(opposite(takers)), math.copysign(1, left_at[1])
    length, width = goal_area(field)
    x = min(max(left_at[0], -field.half_length), field.half_length)
    return {
        "penalty_kick": (forward * field.penalty_mark_x, 0.0),
        "kick_in": (x, flank * field.half_width),
        "corner_kick": (forward * field.half_length, flank * field.half_width),
        "goal_kick": (-forward * (field.half_length - length), flank * width / 2),
    }.get(set_play, (x, min(max(left_at[1], -field.half_width), field.half_width)))


def ball_spot(field: Field, state: GameState) -> Point | None:
    """Where the restart that is pending will be taken."""
    set_play = "penalty_kick" if state.period == "shoot_out" else state.set_play
    if set_play is None or state.stage not in ("set", "playing"):
        return None
    return spot_for(field, set_play, state.kicking, state.place)


def is_in_goal(field: Field, place: Point) -> bool:
    """Between the posts, and between the goal line and the back of the net."""
    x, y = map(abs, place)
    return field.half_length < x < field.post[0] + field.goal.depth and y < field.post[1]
