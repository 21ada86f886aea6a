import pytest

from referee.geometry.field import Field
from referee.geometry.records import Box, Obstacle
from referee.vision.leftovers import Leftovers
from tests.builders import robot

ON_TURF, TO_THE_EDGE = ((0, 0), (0.3, 0), (0, 1)), ((0, 0), (0.3, 0), (0, 4))


@pytest.mark.parametrize(
    ("box", "hidden", "is_a_person"),
    [
        (Box(105, 62, 10, 38), ON_TURF, False),
        (Box(100, 20, 20, 80), ON_TURF, True),
        (Box(105, 62, 10, 38), TO_THE_EDGE, True),
        (Box(150, 62, 10, 38), ON_TURF, True),
    ],
    ids=["the robot", "taller", "legs alone", "elsewhere"],
)
def test_only_what_fills_a_lost_robots_box_is_taken_for_that_robot(box, hidden, is_a_person):
    leftovers, obstacle = Leftovers(Field.load("hsl-s")), Obstacle((0, 0), box, hidden)
    leftovers.others(0, [robot()], [])
    assert {bool(leftovers.others(time, [], [obstacle])) for time in range(1, 60)} == {is_a_person}
    assert leftovers.others(65, [], [obstacle]) == (obstacle,)
