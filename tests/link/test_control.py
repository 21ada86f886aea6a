import json

import pytest

from referee.errors import RefereeError
from referee.game.actions import EnterSet, NameTeams, ResumePlay, StartSetPlay, StopPlay, Whistle
from referee.game.controller.script import Script
from referee.game.divisions import DIVISIONS, usual_division
from referee.game.log import GameLog
from referee.geometry.field import Field
from referee.geometry.records import Sides
from referee.link import hsl_v20
from referee.link.control import Controller
from referee.link.fields import control_fields
from referee.link.target import Target
from tests.builders import (
    HSL,
    LEFT_SCORE,
    LEFT_TEAM,
    NUMBER,
    RIGHT_SCORE,
    RIGHT_TEAM,
    STATE,
    STOPPED,
    game,
    made,
)
from tests.game.logs import replayed

MIDDLE = DIVISIONS["middle"]


def test_every_official_packet_is_encoded_to_the_same_bytes(shared):
    folder = shared / "spec/packets/hsl_v20"
    references = [*folder.glob("control_*.bin"), *folder.glob("match/*.bin")]
    sent_to_robots = [path for path in references if path.read_bytes().startswith(b"RGme")]
    assert len(sent_to_robots) >= 22
    for path in sent_to_robots:
        fields = json.loads(path.with_suffix(".json").read_text())["fields"]
        assert hsl_v20.encode(fields) == path.read_bytes(), path.name


def test_every_state_of_the_scripted_match_reads_as_the_official_controller_says_it(shared):
    script, compared = Script.read(shared / "spec/logs/scripted_hsl_v20.yaml"), 0
    for path in (shared / "spec/packets/hsl_v20/match").glob("*.json"):
        if ".true" in path.name:
            continue
        truth = path.with_suffix(".true.json")  # we do not hide the whistle from the robots
        packet = json.loads((truth if truth.exists() else path).read_text())
        official, time = packet["fields"], packet["log_time_s"]
        for team in official["teams"]:  # we know no keeper's colour, and count no messages
            team |= {"goalkeeperColour": team["fieldPlayerColour"], "messageBudget": 12000}
        ours = control_fields(replayed(script, time).state, time, (5, 14), MIDDLE)
        assert hsl_v20.encode(ours) == hsl_v20.encode(official | {"packetNumber": 0}), path.name
        compared += 1
    assert compared == 20


def test_an_unknown_colour_never_clashes_with_the_known_one():
    state = GameLog(HSL, "practice", [NameTeams(0, Sides(None, "blue"))]).state
    left, right = control_fields(state, 1e6, (1, 2), MIDDLE)["teams"]
    assert (left["fieldPlayerColour"], right["fieldPlayerColour"]) == (1, 0)


def test_robots_hear_initial_then_play_then_the_goal_and_a_last_stop(robots):
    log, warnings = game(mode="lead"), []
    controller = Controller(
        Target.parse(robots.address, "5,14"), MIDDLE, log.state, lambda: 0, warnings.append
    )
    packets = [robots.next_packet()]
    assert [packets[0][at] for at in (STATE, LEFT_TEAM, RIGHT_TEAM)] == [0, 5, 14]
    for action, expected in (
        (StartSetPlay(0, "kick_off", "left"), [1, 0, 0]),
        (EnterSet(0), [2, 0, 0]),
        (Whistle(0), [3, 0, 0]),
        (made(side="right"), [1, 0, 1]),
        (StopPlay(2), [1, 1, 1]),
        (ResumePlay(3), [1, 0, 1]),
    ):
        log.append(action)
        controller.update(log.state)
        while [packets[-1][at] for at in (STATE, STOPPED, RIGHT_SCORE)] != expected:
            packets.append(robots.next_packet())
            assert len(packets) < 40
    controller.close()
    packets += robots.packets()
    assert [packet[STOPPED] for packet in packets[-5:]] == [1] * 5
    assert [packet[NUMBER] for packet in packets] == list(range(len(packets)))
    assert ({(len(packet), packet[LEFT_SCORE]) for packet in packets}, warnings) == ({(158, 0)}, [])


def test_packets_stay_on_this_computer_unless_told_otherwise():
    assert Target.parse(None, None) == Target("127.0.0.1", 3838, (1, 2))
    with pytest.raises(RefereeError, match="--teams"):
        Target.parse("192.0.2.255", None)


@pytest.mark.parametrize("to", ["robots", "127.0.0.1:0", "127.0.0.1:70000", "127.0.0.1:x", "::1"])
def test_a_bad_address_is_refused(to):
    with pytest.raises(RefereeError, match=f"--to {to}"):
        Target.parse(to, "1,2")


@pytest.mark.parametrize("teams", ["5", "5,5", "5,255", "-1,2", "a,b", "1,2,3"])
def test_bad_team_numbers_are_refused(teams):
    with pytest.raises(RefereeError, match=f"--teams {teams}"):
        Target.parse(None, teams)


@pytest.mark.parametrize(("field", "division"), [("hsl-s", "small"), ("hsl-m", "middle"), ("hsl-l", "large")])
def test_the_division_follows_the_field(field, division):
    assert usual_division(Field.load(field)).name == division
