from itertools import groupby

import pytest

from referee.geometry.records import Scene
from referee.match.tracks import Tracks, TrackWriter
from tests.builders import SIDES, robot


def spells_in(folder):
    rows = groupby(Tracks(folder / "tracks.csv"), lambda row: row.team)
    return {next(own).time: team for team, own in rows}


@pytest.mark.parametrize(
    ("read", "leaps", "written"),
    [
        ({1: "red", 4: "blue"}, {3: 1}, {0: "blue"}),
        ({1: "red", 30: "blue"}, {}, {0: "blue"}),
        ({1: "red", 90: "blue", 92: "red", 198: "blue"}, {90: 1}, {0: "red"}),
        ({1: "purple", 150: "blue"}, {120: 1}, {0: "blue"}),
        ({1: "red", 106: "blue"}, {16: 3, 63: 2, 72: 0.5}, {0: "red", 63: "blue"}),
        ({1: "red", 100: "blue", 101: "red", 103: "blue"}, {70: 1}, {0: "red", 70: "blue"}),
        ({1: "red", 150: "blue"}, {}, {0: "red", 90: "blue"}),
        ({1: "red", 40: "blue", 170: "red"}, {20: 1, 130: 1}, {0: "red", 20: "blue", 130: "red"}),
        ({0: "red", 100: "blue"}, {70: 1}, {0: "red", 100: "blue"}),
    ],
    ids=["misread", "misread-long", "flickers", "renamed", "leaps", "wavers", "glides", "returns", "given"],
)
@pytest.mark.parametrize("crashes", [False, True])
def test_a_track_has_the_team_of_the_robot_that_it_followed(tmp_path, read, leaps, written, crashes):
    writer, team, x = TrackWriter(tmp_path), None, 0
    for time in range(200):
        team, x = read.get(time, team), x + leaps.get(time, 0.01)
        writer.add(Scene(time, time, (robot((x, 0), team),), sides=SIDES))
        if crashes and time == 180:
            writer.flush()
            writer = TrackWriter(tmp_path)
    writer.close()
    assert spells_in(tmp_path) == written
    TrackWriter(tmp_path).close()  # as a resume does
    assert spells_in(tmp_path) == written
