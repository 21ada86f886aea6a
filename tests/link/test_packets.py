"""The reference packets, which the official headers and controllers wrote."""

import json
import math
import random
import struct
from dataclasses import replace

import pytest

from referee.game.actions import (
    AdjustClock,
    CountMessages,
    EnterSet,
    NameTeams,
    Penalize,
    ResumePlay,
    StopPlay,
    Whistle,
)
from referee.game.controller.following import actions_of, opening
from referee.game.controller.replies import RETURN_V2, RETURN_V4, Reply, reply_of
from referee.game.controller.script import Script
from referee.game.log import GameLog
from referee.geometry.records import OFFENCES, Sides
from referee.link.delays import Delays
from referee.link.fields import control_fields
from referee.link.layouts import MONITOR_REQUEST
from referee.link.others import other_of
from referee.link.protocols import HL_V12, HSL_V20, PROTOCOLS, SPL_V18, decode
from referee.link.reading import bulletin_of
from tests.builders import HSL, SPL, led, made
from tests.link.rig import MIDDLE, TEAMS, packet


def test_every_reference_packet_decodes_to_its_json_and_encodes_to_its_bytes(shared):
    paths = sorted((shared / "spec/packets").glob("*/**/*.bin"))
    for path in paths:
        data, reference = path.read_bytes(), json.loads(path.with_suffix(".json").read_text())
        fields, protocol = reference["fields"], PROTOCOLS[reference["protocol"].replace("_", "-")]
        if path.name.startswith("return"):
            layout = RETURN_V2 if protocol is HL_V12 else RETURN_V4
            assert (layout.decode(data), layout.encode(fields)) == (fields, data), path
            assert (reply_of(data) is None) == ("invalid" in path.name), path
        else:
            assert (decode(data), protocol.encode(fields)) == ((protocol, fields), data), path
    assert len(paths) >= 100
    assert (shared / "spec/packets/monitor_request.bin").read_bytes() == MONITOR_REQUEST


def told_and_true(script, time):
    log, delays = GameLog(script.book, "follow", opening(script)), Delays()
    for step in (step for step in script.steps if step.time <= time):
        for action in actions_of(script, step, log.state):
            before = log.state
            assert log.append(action)
            delays.update(before, log.state)
    return delays.told(log.state, time), log.state


@pytest.mark.parametrize("name", ["hsl_v20", "hsl_v19", "spl_v18"])
def test_the_scripted_match_gives_the_official_packets_both_delayed_and_true(shared, name):
    script, protocol = (
        Script.read(shared / f"spec/logs/scripted_{name}.yaml"),
        PROTOCOLS[name.replace("_", "-")],
    )
    paths = sorted((shared / f"spec/packets/{name}/match").glob("*.json"))
    for path in paths:
        reference = json.loads(path.read_text())
        official, time = reference["fields"], reference["log_time_s"]
        state = told_and_true(script, time)[".true" in path.name]
        if time > 80:  # the script's one team message
            state = CountMessages(time, home=True, total=1).execute(state)
        for team in official["teams"]:  # we know no keeper's colour, and give no warnings
            team["goalkeeperColour"] = team["fieldPlayerColour"]
            team["players"] = [player | {"warnings": 0} for player in team["players"]]
        ours = decode(protocol.encode(control_fields(state, time, TEAMS, MIDDLE, protocol)))
        assert ours == decode(protocol.encode(official | {"header": "RGme", "packetNumber": 0})), path.name
    assert len(paths) > 20


@pytest.mark.parametrize("action", [StopPlay(3), made("kick_in", time=3), made(time=3)])
def test_a_delay_never_hides_a_stop_or_an_award(action):
    log, delays = led(made(), EnterSet(2)), Delays()
    for step in (Whistle(2.5), action):
        before = log.state
        assert log.append(step)
        delays.update(before, log.state)
        assert (delays.told(log.state, 4) == log.state.at(4)) == (step is action)


@pytest.mark.parametrize("protocol", PROTOCOLS.values(), ids=PROTOCOLS)
def test_every_offence_has_a_number(protocol):
    assert all(protocol.penalties[offence] for offence in (*OFFENCES, "substitute"))


def test_the_spl_tells_an_illegal_position_in_set_from_one_in_play():
    in_play = Penalize(0.5, "left", 2, "illegal_position")
    state = led(in_play, made(), EnterSet(2), replace(in_play, time=3, player=3), book=SPL).state
    assert [player["penalty"] for player in decode(packet(state, SPL_V18))[1]["teams"][0]["players"][:3]] == [
        0,
        5,
        9,
    ]


def test_a_humanoid_free_kick_goes_through_its_steps_and_is_then_free_to_be_taken():
    def steps(state, *times):
        fields = (decode(packet(state, HL_V12, time=time))[1] for time in times)
        return [(each["secondaryState"], *each["secondaryStateInfo"][:2]) for each in fields]

    out = made("corner_kick", "right")
    assert steps(led(out).state, 100) == [(7, 14, 0)]
    assert steps(led(out, ResumePlay(10)).state, 10, 24, 26, 28) == [
        (7, 14, 1),
        (7, 14, 1),
        (7, 14, 2),
        (0, 0, 0),
    ]


@pytest.mark.parametrize("protocol", PROTOCOLS.values(), ids=PROTOCOLS)
def test_a_clock_below_zero_is_read_back(protocol):
    state = led(AdjustClock(0, -617)).state
    assert bulletin_of(*decode(packet(state, protocol))).clock == -17


def test_an_unknown_colour_never_clashes_with_the_known_one():
    state = GameLog(HSL, "practice", [NameTeams(0, Sides(None, "blue"))]).state
    left, right = control_fields(state, 1e6, (1, 2), MIDDLE, HSL_V20)["teams"]
    assert (left["fieldPlayerColour"], right["fieldPlayerColour"]) == (1, 0)


def test_a_reply_is_dropped_as_the_official_controller_drops_it():
    def reply(player=3, fallen=1, x=1000.0, age=0.0, version=4):
        return reply_of(struct.pack("<4s4B6f", b"RGrt", version, player, 5, fallen, x, -500, 1.5, age, 0, 0))

    assert reply() == Reply(5, 3, True, (1.0, -0.5), 1.5)
    assert reply(x=math.inf) == Reply(5, 3, True)
    flaws = {"player": 0}, {"player": 21}, {"fallen": 2}, {"x": math.nan}, {"age": math.nan}, {"version": 3}
    assert [reply(**flaw) for flaw in flaws] == [None] * len(flaws)
    assert reply_of(b"RGrt\x02\x05\x03\x02") == Reply(5, 3)


@pytest.mark.parametrize("protocol", PROTOCOLS.values(), ids=PROTOCOLS)
def test_no_damage_to_a_packet_raises(protocol):
    rng, whole, read = random.Random(0), packet(led().state, protocol), 0
    for size in range(len(whole)):
        assert (decode(whole[:size]), other_of(whole[:size], ("", 0))) == (None, None)
    for _ in range(300):
        damaged = bytearray(whole)
        for place in rng.sample(range(6, len(whole)), rng.choice((1, 3, 40))):
            damaged[place] = rng.randrange(256)
        read += bulletin_of(*decode(bytes(damaged))) is not None
    assert 100 < read < 300


def test_a_shoot_out_longer_than_the_packets_bits_is_still_sent(monkeypatch):
    monkeypatch.setattr("referee.link.fields.shots", lambda *_: [0] * 17)
    assert decode(packet(led().state))[1]["teams"][0]["singleShots"] == 0xFFFF
