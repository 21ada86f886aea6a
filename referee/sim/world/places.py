"""Places on the ground as complex numbers."""

from referee.geometry.field import Field
from referee.geometry.records import Point


def point(place: complex) -> Point:
    return place.real, place.imag


def unit(way: complex) -> complex:
    return way / abs(way) if way else 1


def along(way: complex, direction: complex) -> float:
    return (way * direction.conjugate()).real


def sign(value: float) -> int:
    return -1 if value < 0 else 1


def within(place: complex, half_length: float, half_width: float) -> complex:
    """The nearest place in a rectangle round the centre mark."""
    x, y = place.real, place.imag
    return complex(min(max(x, -half_length), half_length), min(max(y, -half_width), half_width))


def beyond_lines(field: Field, place: complex) -> float:
    """Metres past the outer edge of the outermost lines; negative on the field."""
    x, y = abs(place.real) - field.half_length, abs(place.imag) - field.half_width
    return max(x, y) - field.line_width / 2
