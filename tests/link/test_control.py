"""The controller, over loopback."""

import math
import random
import socket
import time
from contextlib import closing
from dataclasses import replace

import pytest

from referee.game import actions as do
from referee.game.official import Official
from referee.geometry.field import Field
from referee.geometry.records import Scene
from referee.link import clearance
from referee.link.layouts import MONITOR_REQUEST
from referee.link.others import controllers_heard
from referee.link.protocols import HSL_V19, PROTOCOLS, SPL_V18, decode
from referee.link.roll import RobotLink
from tests.builders import HSL, NUMBER, SIDES, SPL, STATE, STOPPED, game, led, made, robot
from tests.link.mock_robot import belief
from tests.link.rig import Desk, all_follow, controlling, loopback_target, packet, squad, udp, until, waiting

pytestmark = pytest.mark.usefixtures("quick_link")
REPLY = b"RGrt\x04\x03\x05\x00" + bytes(24)  # of robot 3 in team 5


def a_match(book):
    resume = [do.ResumePlay] if book.stop_play else []
    steps = [
        *([do.StandBy] if book.standby_seconds else []),
        lambda time: do.StartSetPlay(time, "kick_off", "left"),
        do.EnterSet,
        lambda time: do.Penalize(time, "right", 7, "motion_in_set"),
        do.Whistle,
        do.FreeBall,
        lambda time: do.Unpenalize(time, "right", 7, early=True),
    ]
    for kind in ("kick_in", "corner_kick", "goal_kick", "direct_free_kick"):
        steps += [lambda time, kind=kind: do.StartSetPlay(time, kind, "right"), *resume, do.FreeBall]
    steps += [
        lambda time: do.Penalize(time, "left", 3, "pushing", "penalty_kick"),
        *(do.EnterSet, do.Whistle, lambda time: made(side="right", time=time), do.EnterSet, do.Whistle),
        *(do.Suspend, do.ResumePlay, do.DropBall, do.EnterSet, do.Whistle, do.FinishHalf, do.SwitchHalf),
        lambda time: do.TakeTimeout(time, "left"),
        lambda time: do.StartSetPlay(time, "kick_off", "right"),
        *(do.EnterSet, do.Whistle, lambda time: made(side="right", time=time), do.FinishHalf),
    ]
    return [step(time) for time, step in enumerate(steps)]


@pytest.mark.parametrize(
    ("name", "book"), [*zip(PROTOCOLS, (HSL, HSL, SPL, HSL), strict=True), ("spl-v18", HSL)]
)
def test_fourteen_robots_follow_a_match(name, book):
    log, target = game(mode="lead", book=book.changed(players=7)), loopback_target(PROTOCOLS[name])
    with squad(target) as robots, controlling(log, target) as desk:
        all_follow(robots, desk)
        for action in a_match(book):
            desk.act(action)
            all_follow(robots, desk)
        until(lambda: [each.quality for each in desk.link.robots] == ["good"] * 14)
    assert (log.state.over, robots[0].belief["score"], desk.told) == (True, (1, 1), [])


@pytest.mark.parametrize("name", PROTOCOLS)
@pytest.mark.parametrize("actions", [[], [do.StopPlay(1)], [made()]], ids=["playing", "stopped", "ready"])
def test_the_last_word_stops_the_robots(name, actions):
    target = loopback_target(PROTOCOLS[name])
    with udp(target.host, target.port) as ear:
        with controlling(led(*actions), target):
            ear.recv(1000)
        assert belief(waiting(ear)[-1], name, 5, 1)["moves"] is False


def test_packets_are_numbered_come_from_one_socket_and_end_in_a_burst_of_stops():
    target = loopback_target()
    with udp(target.host, target.port) as ear:
        with controlling(led(), target) as desk:
            heard = [ear.recvfrom(1000)]
            desk.act(made())
            while heard[-1][0][STATE] != 1:
                heard.append(ear.recvfrom(1000))
        packets = [data for data, _ in heard] + waiting(ear)
    assert len({sender for _, sender in heard}) == 1
    assert [each[NUMBER] for each in packets] == list(range(len(packets)))
    assert [each[STOPPED] for each in packets[-6:]] == [0, 1, 1, 1, 1, 1]


def test_a_robots_pose_is_turned_into_the_fields_and_its_link_fades(monkeypatch):
    target = loopback_target()
    with squad(target, players=1) as (_, right), controlling(game(mode="lead"), target) as desk:
        right.order("pose", -3000, 1000, 0.5, 1)
        told = RobotLink("right", 1, "good", True, (3.0, -1.0), pytest.approx(0.5 - math.pi))
        until(lambda: told in desk.link.robots)
        assert [each.quality for each in desk.link.robots if each.player > 1] == ["offline"] * 8
        right.process.kill()
        for limit, quality in (("GOOD_SECONDS", "bad"), ("BAD_SECONDS", "offline")):
            monkeypatch.setattr(f"referee.link.roll.{limit}", 0)
            assert desk.link.robots[5].quality == quality


def test_reports_give_the_tracks_their_jersey_numbers():
    official, target = Official(Field.load("hsl-s"), led()), loopback_target()
    tracks = robot((-2, 0.5), "blue", number=70), robot((1, -0.5), "red", number=71)
    with squad(target, players=2), closing(Desk(official.log, target, official.post)) as desk:

        def numbers():
            desk.time += 0.01
            official.update(Scene(desk.time, 0, tracks, sides=SIDES))
            return official.numbers

        until(lambda: numbers() == {70: 2, 71: 1})


def test_a_monitor_gets_the_truth_and_the_replies_until_it_answers_as_a_robot():
    target = loopback_target(delays=True)
    ports = target.ports
    with (
        udp(target.host, target.port) as robots,
        udp("127.0.0.9", ports.control) as truth,
        udp("127.0.0.9", ports.forwarded) as monitor,
        udp("127.0.1.3") as answering,
        controlling(led(made(), do.EnterSet(2)), target) as desk,
    ):
        desk.act(do.Whistle(3))
        monitor.sendto(MONITOR_REQUEST, ("127.0.0.1", ports.requests))
        true = truth.recv(1000)
        assert (true[:4], true[NUMBER], true[STATE]) == (b"RGTD", 0, 3)
        assert {each[STATE] for each in waiting(robots)} == {2}
        answering.sendto(REPLY, ("127.0.0.1", ports.replies))
        assert monitor.recv(1000) == bytes([127, 0, 1, 3]) + REPLY

        monitor.sendto(REPLY.replace(b"\x03", b"\x04"), ("127.0.0.1", ports.replies))
        until(lambda: desk.link.robots[3].quality == "good")
        monitor.sendto(MONITOR_REQUEST, ("127.0.0.1", ports.requests))
        desk.time = 13
        until(lambda: robots.recv(1000)[STATE] == 3)
        waiting(truth)
        robots.recv(1000)
        robots.recv(1000)
        assert len(waiting(truth)) <= 1  # one may have been on its way


@pytest.mark.parametrize(("count", "size"), [(8, 128), (1, 129)], ids=["one too many", "too long"])
def test_team_messages_count_in_play_and_an_illegal_one_costs_the_score(count, size):
    log, target = led(made(), book=SPL.changed(messages=10)), loopback_target(SPL_V18)
    official = Official(Field.load("spl-2020"), log)
    with squad(target, players=1) as (left, right), closing(Desk(log, target, official.post)) as desk:
        left.comes_to_believe(budget=10)
        until(lambda: desk.link.robots)
        with udp("127.0.0.9") as stranger:
            stranger.sendto(bytes(600), ("127.0.0.1", target.ports.messages + left.team))
        left.order("talk", 3, 128)
        left.comes_to_believe(budget=7, score=(1, 0))
        left.order("talk", count, size)
        until(lambda: official.post.counts)
        official.update(Scene(2, 0))
        desk.link.update(log.state)
        right.comes_to_believe(budget=10, score=(0, 0))
        desk.act(do.ForgiveMessages(3, "left"))
        left.comes_to_believe(budget=10, score=(1, 0))


def test_the_whole_budget_may_be_spent_and_messages_before_ready_are_free():
    log, target = game(mode="lead", book=HSL.changed(messages=4)), loopback_target()
    with squad(target, players=1) as (left, _), controlling(log, target) as desk:
        left.comes_to_believe(budget=4)
        left.order("talk", 3, 600)
        for fallen in (1, 0):  # by the second answer the messages have been read
            left.order("pose", 0, 0, 0, fallen)
            until(lambda fallen=fallen: desk.link.robots[0].fallen == fallen)
        desk.act(do.StartSetPlay(0, "kick_off", "left"))
        left.order("talk", 4, 512)
        left.comes_to_believe(budget=0)
        desk.act(do.AdjustClock(30, 60))
        left.comes_to_believe(budget=600)
        desk.act(until(lambda: list(desk.post.counts))[0])
    assert (log.state.left.messages, log.state.has_forfeited("left")) == (4, False)


def test_junk_and_a_flood_change_nothing():
    rng, target = random.Random(0), loopback_target()
    ours, foreign = packet(led().state), packet(led().state, teams=(7, 8), header="RGTD")
    whole = ours, REPLY, MONITOR_REQUEST
    junk = [
        b"",
        foreign,
        *(each[:-1] for each in whole),
        *(each + bytes(n) for each in whole for n in (1, 60_000)),
    ]
    junk += [rng.randbytes(size) for size in (1, 5, 8, 32, 118, 158, 198, 688, 9000)]
    with squad(target, players=1) as robots, udp() as noise, controlling(led(), target) as desk:
        before = desk.link.state
        for batch in range(100):
            for _ in range(50):
                noise.sendto(rng.choice(junk), ("127.0.0.1", rng.choice(target.ports[:3])))
            time.sleep(0.005)
            if batch % 25 == 0:
                desk.act((do.ResumePlay if desk.log.state.stopped else do.StopPlay)(0))
                all_follow(robots, desk)
        until(lambda: [each.player for each in desk.link.robots if each.quality == "good"] == [1, 1])
        assert (desk.link.state, desk.told, desk.link.status.is_well) == (before, [], True)


def test_a_rival_silences_us_until_a_person_says_otherwise(monkeypatch):
    target = loopback_target()
    everyone = target.host, target.port
    with udp(*everyone) as ear, udp("127.0.0.7") as rival, controlling(led(), target) as desk:
        ear.recv(1000)
        rival.sendto(packet(led().state, teams=(7, 8)), everyone)
        assert "127.0.0.7 (teams 7 and 8)" in until(lambda: desk.told)[0]
        assert desk.link.status.is_well
        rival.sendto(packet(led().state, HSL_V19, (14, 8)), everyone)
        until(lambda: len(desk.told) == 2)
        desk.link.clearance.take_over()  # too soon
        monkeypatch.setattr(clearance, "SILENT_SECONDS", 0)
        waiting(ear)
        desk.act(made())
        time.sleep(0.3)
        assert all(each[STATE] == 3 for each in waiting(ear))
        assert desk.link.status.words.startswith("Not sending")
        desk.link.clearance.take_over()
        assert decode(ear.recv(1000))[1]["state"] == 1


def test_listening_alone_finds_the_controllers():
    target = loopback_target()
    with controlling(led(), target):
        heard = until(lambda: controllers_heard(0.2, target.port, target.host))
    assert list(map(str, heard)) == ["127.0.0.1 (teams 5 and 14)"]


def test_a_robot_on_this_computer_keeps_its_port_and_a_taken_port_is_told():
    target = replace(loopback_target(), host="127.0.0.1")
    with udp(target.host, target.port) as ear, socket.socket(type=socket.SOCK_DGRAM) as official:
        official.bind((target.host, target.ports.replies))
        with controlling(led(), target) as desk:
            assert ear.recv(1000)[STATE] == 3
    (notice,) = desk.told
    assert notice.endswith("(Address already in use), so the robots' answers are not heard.")
