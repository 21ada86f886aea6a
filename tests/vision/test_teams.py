import numpy as np
import pytest

from referee import sim
from referee.geometry.field import Field
from referee.geometry.records import COLOURS, Sides
from referee.vision.robots import Sighting
from referee.vision.teams import Teams
from referee.vision.tracking.robot_track import RobotTrack

FIELD = Field.load("spl-2020")
CAMERA = sim.overview_camera(FIELD)


def watched(readings, teams=None, reach=3):
    """Robots from left to right, each read as some colours with some probabilities."""
    teams, tracks = teams or Teams(FIELD, Sides()), []
    for id, (x, reading) in enumerate(
        zip(np.linspace(-reach, reach, len(readings)), readings, strict=True), 1
    ):
        jersey = np.log([reading.get(colour, 0.007) for colour in COLOURS])
        tracks.append(RobotTrack(Sighting(np.array([x, 0.0]), 0.57, 5, 0, jersey, "nao"), CAMERA, 0))
        tracks[-1].id = id
    for time in np.arange(0, 3, 0.25):
        for track in tracks:
            track.detect(track.sighting, time)
        teams.update(tracks, np.zeros((len(tracks), 4)), time, 0.25)
    return teams.sides, [teams.of(track.id) for track in tracks]


@pytest.mark.parametrize(
    ("reading", "name"), [({"brown": 0.5, "black": 0.4}, "black"), ({"brown": 0.9}, "brown")]
)
def test_a_rare_colour_needs_plain_evidence(reading, name):
    assert watched([reading] * 3 + [{"yellow": 0.9}] * 3)[0] == Sides(name, "yellow")


def test_a_common_colour_does_not_swallow_the_other_team():
    sides, _ = watched([{"gray": 0.6, "red": 0.25}] * 3 + [{"red": 0.6, "gray": 0.25}] * 3)
    assert sides == Sides("gray", "red")


def test_a_robot_goes_with_those_that_it_looks_like_when_the_light_tips_all_readings():
    tipped = [{"gray": 0.9}] * 3 + [{"gray": 0.5, "red": 0.45}] + [{"gray": 0.25, "red": 0.7}] * 3
    assert watched(tipped)[1] == ["gray"] * 3 + ["red"] * 4


def test_teams_may_be_of_any_sizes():
    assert watched([{"blue": 0.7, "red": 0.1}] * 6 + [{"red": 0.9}])[1] == ["blue"] * 6 + ["red"]


@pytest.mark.parametrize("given", [Sides(), Sides("blue", "red")])
def test_keepers_in_a_third_colour_change_ends_with_their_teams(given):
    teams = Teams(FIELD, given)
    cast = [{"yellow": 0.9}, *[{"blue": 0.9}] * 2, *[{"red": 0.9}] * 2, {"yellow": 0.9}]
    assert watched(cast, teams, reach=4.3)[1] == ["blue"] * 3 + ["red"] * 3
    teams.change_ends()
    assert watched(cast, teams, reach=-4.3) == (Sides("red", "blue"), ["blue"] * 3 + ["red"] * 3)
