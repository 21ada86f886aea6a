"""Beside an official controller."""

import json
import socket
from contextlib import closing

import pytest

from referee.game import actions as do
from referee.game.controller.script import Script
from referee.game.log import GameLog
from referee.game.official import Official
from referee.game.state import Difference
from referee.geometry.field import Field
from referee.geometry.records import Scene, Sides
from referee.link.layouts import MONITOR_REQUEST
from referee.link.monitor import Monitor
from referee.link.protocols import HL_V12, HSL_V20, PROTOCOLS, decode
from referee.link.reading import bulletin_of
from referee.link.target import Monitored
from referee.match.folder import Match
from referee.speech.announcements import advice
from tests.builders import HSL, SPL, led, made, write_match
from tests.game.logs import replayed
from tests.link.rig import free_ports, gist, packet, udp, until, waiting


class Beside:
    """Our referee, and the game as the human runs it, whose packets come twice a second."""

    def __init__(self, theirs=None, protocol=HSL_V20, header="RGTD", known=None):
        self.theirs, self.protocol, self.header, self.time = theirs or led(), protocol, header, 0.0
        self.log = GameLog(HSL, "follow", [do.NameTeams(0, known or Sides())])
        self.official = Official(Field.load("hsl-s"), self.log)

    def hear(self, data):
        self.official.post.bulletins.append(bulletin_of(*decode(data)))
        self.official.update(Scene(self.time, 0))

    def run_to(self, end, *decisions):
        while self.time < end:
            self.hear(packet(self.theirs.state, self.protocol, header=self.header, time=self.time))
            self.time += 0.5
        for decision in decisions:
            assert self.theirs.append(decision)
        return self.log.state


@pytest.mark.parametrize("name", ["hsl_v20", "hsl_v19", "spl_v18"])
def test_the_official_packets_lead_to_the_state_of_the_official_log(shared, name):
    script, ours = Script.read(shared / f"spec/logs/scripted_{name}.yaml"), Beside()
    for path in sorted((shared / f"spec/packets/{name}/match").glob("*.bin")):
        if ".true" in path.name:
            continue
        true = path.with_suffix(".true.bin")
        ours.time = json.loads(path.with_suffix(".json").read_text())["log_time_s"]
        ours.hear((true if true.exists() else path).read_bytes())
        state, logged = (each.state.at(ours.time) for each in (ours.log, replayed(script, ours.time)))
        assert gist(state) == gist(logged), path.name
        assert state.clock == pytest.approx(logged.clock, abs=2)
    assert state.period == "second_half"


@pytest.mark.parametrize("protocol", PROTOCOLS.values(), ids=PROTOCOLS)
def test_our_calls_are_advice_and_the_differences_are_listed(protocol):
    ours = Beside(led(book=SPL), protocol, "RGme" if protocol is HL_V12 else "RGTD")

    def call(kind, side, **more):
        assert ours.official.act(made(kind, side, time=ours.time, **more))

    ours.run_to(2)
    call("goal", "left")  # which the referee does not give
    assert ours.run_to(20).score("left") == 0
    call("kick_in", "left")  # and gives the other way
    ours.run_to(22, do.StartSetPlay(22, "kick_in", "right"))
    ours.run_to(25, do.FreeBall(25))
    ours.run_to(30, do.Penalize(30, "right", 2, "pushing"), do.Penalize(30, "right", 3, "pick_up"))
    call("pushing", "left", status="proposed")  # only a hint
    ours.run_to(50)
    call("goal", "right")  # on which both agree
    ours.run_to(53, do.ScoreGoal(53, "right"))
    state = ours.run_to(75)
    assert state.differences == (
        Difference(2, "Goal blue", None),
        Difference(20, "Kick-in blue", "Kick-in red"),
        Difference(30, None, "Pushing red 2"),
    )
    assert gist(state) == gist(ours.theirs.state)
    assert state.at(75).right.players[1].timer == pytest.approx(0, abs=2)
    assert state.calls[-1].reason == "Why The referee agrees."
    assert ours.log.length < 35  # the timers run by themselves


def test_a_match_is_joined_late_from_the_far_side_and_followed_over_half_time():
    ours = Beside(led(made(), do.EnterSet(2), do.Whistle(3)), known=Sides("red", "blue"))
    ours.time = 100
    state = ours.run_to(101, do.FinishHalf(101))
    assert (state.sides, state.score("right"), round(state.clock)) == (Sides("red", "blue"), 1, 500)
    ours.run_to(103, do.SwitchHalf(103))
    state = ours.run_to(105)
    assert (state.sides, state.score("left"), state.period) == (Sides("blue", "red"), 1, "second_half")
    assert ([call.kind for call in state.calls], state.differences) == (["half_end"], ())


def test_a_humanoid_free_kick_that_may_be_taken_is_no_kick_off():
    ours = Beside(protocol=HL_V12, header="RGme")
    ours.run_to(1, do.StartSetPlay(1, "corner_kick", "right"), do.ResumePlay(1))
    assert gist(ours.run_to(25, do.FreeBall(25)))[1:5] == ("playing", "corner_kick", "right", False)
    assert [call.kind for call in ours.run_to(27).calls] == ["corner_kick", "ball_free"]


def test_a_goal_that_the_operator_undoes_is_taken_back():
    ours = Beside()
    ours.run_to(1, do.ScoreGoal(1, "left"))
    assert ours.run_to(3, do.Undo(3)).score("left") == 1
    state = ours.run_to(5)
    assert (state.score("left"), state.calls[0].status, state.stage) == (0, "rejected", "playing")


def test_a_clock_that_stands_against_our_rules_is_not_corrected_again_and_again():
    ours = Beside(led(made(), book=SPL.changed(clock_runs_in_ready=False)))
    state = ours.run_to(40)
    assert (round(state.clock_at(40)), ours.log.length < 12) == (599, True)


def test_we_are_not_compared_with_what_robots_are_told_nor_across_a_silence():
    delayed, interrupted = Beside(header="RGme"), Beside()
    for ours in (delayed, interrupted):
        ours.run_to(1)
        assert ours.official.act(made("kick_in"))
    interrupted.time = 10
    for ours in (delayed, interrupted):
        assert ours.theirs.append(do.ScoreGoal(2, "right"))
        state = ours.run_to(30)
        assert (state.score("right"), state.differences) == (1, ())


def test_only_our_own_calls_are_spoken_and_with_no_whistle():
    ours, lines = Beside(), []
    state = ours.run_to(1)
    for step in (
        lambda: ours.official.act(made()),
        lambda: ours.run_to(2, do.ScoreGoal(2, "right")),
        lambda: ours.run_to(4),
    ):
        step()
        lines += advice(state, state := ours.log.state)
    assert [(line.words, line.blasts) for line in lines] == [("Advice: goal blue", ())]


def test_the_differences_are_kept_with_the_match(tmp_path):
    ours = Beside()
    ours.run_to(1, do.Penalize(1, "left", 2, "pushing"))
    state = ours.run_to(3)
    match = Match.open(write_match(tmp_path, "a.mp4", *ours.log.standing.values()).folder)
    assert (match.state.differences, gist(match.state)) == (state.differences, gist(state))
    assert len(state.differences) == 1


def monitoring(monitored, told):
    official = Official(Field.load("hsl-s"), GameLog(HSL))
    link = Monitor(
        monitored, official.state, official.post, lambda: 0, lambda sentence, _: told.append(sentence)
    )
    return official, link


def test_a_monitor_asks_for_the_truth_sends_nothing_else_and_ignores_other_games(quick_link, monkeypatch):
    ports, told = free_ports(), []
    to_monitor = "127.0.0.1", ports.control
    with udp("127.0.0.5", ports.requests) as theirs, udp("127.0.0.5", ports.replies) as replies:
        official, link = monitoring(Monitored("127.0.0.5", (14, 5), ports), told)
        with closing(link):
            assert theirs.recv(100) == MONITOR_REQUEST
            theirs.sendto(packet(led(made()).state, teams=(7, 8)), to_monitor)
            theirs.sendto(packet(led(made()).state, header="RGTD"), to_monitor)
            theirs.sendto(packet(led().state), to_monitor)  # robots are still told the old state
            theirs.sendto(
                socket.inet_aton("127.0.1.1") + b"RGrt\x02\x05\x03\x02", ("127.0.0.1", ports.forwarded)
            )
            until(lambda: ("right", 3, "good") in [robot[:3] for robot in link.robots])
            assert link.status == ("Monitoring 127.0.0.5 (teams 5 and 14), hsl-v20", True)
            official.update(Scene(0, 0))
            assert (official.state.sides, official.state.score("right")) == (Sides("red", "blue"), 1)
            monkeypatch.setattr("referee.link.monitor.GONE_SECONDS", 0)
            until(lambda: len(told) == 2)
        assert (set(waiting(theirs)) <= {MONITOR_REQUEST}, waiting(replies)) == (True, [])
    assert "(teams 7 and 8). It is not followed" in told[0]
    assert "is silent" in told[1]
