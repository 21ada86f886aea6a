"""Trials on a network of their own, with the real ports and the real waits. `test_network` starts them.

The referee's computer is this namespace. A cable leads from its interface `pitch` to a second namespace, with
the robots and other controllers. Its default route leads elsewhere, as a laptop's does.
"""

import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import psutil

from referee.game.actions import StopPlay
from referee.game.controller.post import Post
from referee.link.monitor import Monitor
from referee.link.target import Monitored, Target
from tests.builders import HSL, game, led, made
from tests.link.rig import all_follow, controlling, packet, squad, until

SEVEN = HSL.changed(players=7)
EVERYONE, FAR_END = "10.0.255.255", "10.0.0.2"
OTHER_CONTROLLER = f"""
import socket, sys, time
mouth = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
mouth.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
while True:
    mouth.sendto(bytes.fromhex(sys.argv[1]), ("{EVERYONE}", 3838))
    time.sleep(0.5)
"""


def ip(*commands, prefix=()):
    subprocess.run([*prefix, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)


def enter_own_network():
    assert [name for _, name in socket.if_nameindex()] == ["lo"], "start this with `unshare -rn`"
    ip("link set lo up")


@contextmanager
def field_network():
    """Yields the words that run a command at the far end, and a function that plugs the cable in."""
    enter_own_network()
    ip("link add name uplink type veth peer name router", "link set router up")
    ip("address add 192.0.2.1/24 dev uplink", "link set uplink up", "route add default dev uplink")
    command = ["unshare", "-n", "sh", "-c", "echo; read end"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as far:
        far.stdout.readline()
        prefix = "nsenter", "-t", str(far.pid), "-n"

        def plug_in():
            ip(f"link add name pitch type veth peer name far netns {far.pid}")
            ip(f"address add {FAR_END}/16 broadcast + dev far", "link set far up", prefix=prefix)
            ip("address add 10.0.0.1/16 broadcast + dev pitch", "link set pitch up")
            until(lambda: psutil.net_if_stats()["pitch"].isup)

        plug_in()
        yield prefix, plug_in


@contextmanager
def other_controller(prefix, data):
    with subprocess.Popen([*prefix, sys.executable, "-I", "-S", "-c", OTHER_CONTROLLER, data.hex()]) as other:
        try:
            yield
        finally:
            other.kill()


def sent():
    """The UDP datagrams that have left any socket in this namespace."""
    names, values = (
        line.split() for line in Path("/proc/net/snmp").read_text().splitlines() if "Udp:" in line
    )
    return int(values[names.index("OutDatagrams")])


def is_silent():
    before = sent()
    time.sleep(0.7)
    return sent() == before


def broadcast_and_a_lost_interface(prefix, plug_in):
    target = Target.parse("pitch", "5,14")
    assert (target.host, target.port) == (EVERYONE, 3838)
    with squad(target, hosts=("", ""), prefix=prefix) as robots, controlling(led(book=SEVEN), target) as desk:
        all_follow(robots, desk)
        until(lambda: [robot.quality for robot in desk.link.robots] == ["good"] * 14)
        assert desk.told == []  # our own broadcast is not taken for a rival's

        ip("link delete pitch")
        until(lambda: desk.told)
        desk.act(made())
        assert is_silent(), "packets left by the default route"
        plug_in()
        all_follow(robots, desk)
        assert robots[0].belief["score"] == (1, 0)
        assert ["No packets reach" in desk.told[0], "is back" in desk.told[1], len(desk.told)] == [
            True,
            True,
            2,
        ]


def second_controller(prefix, _):
    target, theirs = Target.parse(EVERYONE, "5,14"), led(made(side="right")).state
    with squad(target, players=1, hosts=("", ""), prefix=prefix) as robots:
        with (
            other_controller(prefix, packet(theirs, teams=(14, 9))),
            controlling(led(book=SEVEN), target) as desk,
        ):
            until(lambda: desk.told)
            time.sleep(1.5)
        assert (sent(), f"{FAR_END} (teams 9 and 14)" in desk.told[0]) == (0, True)

        with controlling(led(book=SEVEN), target) as desk:
            with other_controller(prefix, packet(theirs, teams=(7, 8))):
                all_follow(robots, desk)
                assert until(lambda: desk.told)[0].startswith("Another controller is on this network")
            with other_controller(prefix, packet(theirs)):
                until(lambda: len(desk.told) == 2)
                desk.act(StopPlay(0))
                robots[0].comes_to_believe(score=(0, 1))
                before = sent()
            assert is_silent(), "we took over from a controller that only paused"
        assert sent() == before, "we said a last stop over another controller"

    with (
        other_controller(prefix, packet(theirs)),
        closing(Monitor(Monitored(), game().state, post := Post(), time.monotonic, print)) as monitor,
    ):
        until(lambda: post.bulletins and sent() > before)
        assert monitor.status.words.startswith(f"Monitoring {FAR_END} (teams 5 and 14)")


if __name__ == "__main__":
    with field_network() as network:
        globals()[sys.argv[1]](*network)
