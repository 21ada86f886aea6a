"""The Humanoid Soccer League's divisions."""

from dataclasses import dataclass

from referee.geometry.field import Field


@dataclass(frozen=True, slots=True)
class Division:
    name: str
    players: int  # the most that a team may field
    robot_height: tuple[float, float]
    ball_diameter: float


DIVISIONS = {
    "small": Division("small", 7, (0.55, 1.1), 0.14),
    "middle": Division("middle", 5, (0.8, 1.25), 0.205),
    "large": Division("large", 5, (1.1, 1.9), 0.22),
}


def usual_division(field: Field) -> Division:
    """The smallest that admits the robots which usually play on this field."""
    tallest = field.robot_height[1]
    return next((d for d in DIVISIONS.values() if tallest <= d.robot_height[1]), DIVISIONS["large"])
