"""A controller, mock robots and sockets, on ports of their own."""

import ast
import os
import select
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path

from referee.game.controller.post import Post
from referee.game.divisions import DIVISIONS
from referee.geometry.records import SIDES
from referee.link.control import Controller
from referee.link.fields import control_fields
from referee.link.network import ALL_ON_THIS_COMPUTER, Ports
from referee.link.protocols import HSL_V20
from referee.link.target import Target

TEAMS, PATIENCE = (5, 14), 30  # the second in seconds
MIDDLE = DIVISIONS["middle"]
_blocks = count(os.getpid() * 37)


def until(condition):
    end = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < end, "waited in vain"
        time.sleep(0.01)
    return result


def free_ports():
    """Below the range that the system hands out."""
    while True:
        base = 12_000 + next(_blocks) % 1000 * 20
        try:
            for port in range(base, base + 20):
                for host in ("127.0.0.1", ALL_ON_THIS_COMPUTER):
                    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
                        probe.bind((host, port))
        except OSError:
            continue
        return Ports(base, base + 1, base + 2, base + 3, base)


def udp(host="127.0.0.1", port=0):
    end = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
    for option in (socket.SO_REUSEADDR, socket.SO_BROADCAST):
        end.setsockopt(socket.SOL_SOCKET, option, 1)
    end.bind((host, port))
    end.settimeout(PATIENCE)
    return end


def waiting(end):
    """All datagrams that have arrived."""
    datagrams = []
    while select.select([end], [], [], 0)[0]:
        datagrams.append(end.recv(2000))
    return datagrams


def packet(state, protocol=HSL_V20, teams=TEAMS, header="RGme", time=None):
    fields = control_fields(state, state.time if time is None else time, teams, MIDDLE, protocol)
    return protocol.encode(fields | {"header": header})


def gist(state):
    teams = [
        (state.name(side), state.score(side), [bool(each.penalty) for each in state.team(side).players[:11]])
        for side in SIDES
    ]
    return state.period, state.stage, state.set_play, state.kicking, state.stopped, teams


def loopback_target(protocol=HSL_V20, delays=False):
    ports = free_ports()
    return Target(ALL_ON_THIS_COMPUTER, ports.control, TEAMS, protocol, delays, ports)


class Desk:
    """A game and its controller. `told` holds the controller's notices."""

    def __init__(self, log, target, post=None):
        self.log, self.target, self.post, self.told, self.time = (
            log,
            target,
            post or Post(),
            [],
            log.state.time,
        )
        self.link = Controller(target, MIDDLE, log.state, self.post, lambda: self.time, self._tell)

    def _tell(self, sentence, _):
        self.told.append(sentence)

    def act(self, action):
        assert self.log.append(action), action
        self.time = max(self.time, action.time)
        self.link.update(self.log.state)

    def close(self):
        self.link.close()


class Robot:
    def __init__(self, target, team, player, hosts, prefix=()):
        self.team, self.player, self.belief, self._unread = team, player, None, b""
        ports = target.port, target.ports.replies, target.ports.messages
        arguments = map(str, (target.protocol.name, team, player, *hosts, *ports))
        command = [*prefix, sys.executable, "-I", "-S", Path(__file__).with_name("mock_robot.py"), *arguments]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)

    def order(self, *words):
        self.process.stdin.write(" ".join(map(str, words)).encode() + b"\n")

    def read(self):
        """Its next belief."""
        while b"\n" not in self._unread:
            assert select.select([self.process.stdout], [], [], PATIENCE)[0], f"still believes {self.belief}"
            self._unread += (news := self.process.stdout.read(2**16))
            assert news, "the mock robot has ended"
        line, _, self._unread = self._unread.partition(b"\n")
        self.belief = ast.literal_eval(line.decode())

    def comes_to_believe(self, **expected):
        while not (self.belief and expected.items() <= self.belief.items()):
            self.read()


@contextmanager
def squad(target, players=7, hosts=None, prefix=()):
    """Both teams, each robot a process, and on loopback with an address of its own."""
    shirts = [(team, player) for team in target.teams for player in range(1, players + 1)]
    with ExitStack() as stack:
        robots = []
        for index, shirt in enumerate(shirts):
            robots.append(Robot(target, *shirt, hosts or (target.host, f"127.0.1.{index + 1}"), prefix))
            stack.enter_context(robots[-1].process)
        for robot in robots:
            robot.read()
        yield robots


def expected_belief(state, robot, league):
    """What the state means for a robot, as far as the league's packet can say it."""
    side = state.side_of(robot.team == TEAMS[0])
    other = "left" if side == "right" else "right"
    belief = {
        "first_half": state.period.startswith("first"),
        "left": side == "left",
        "score": (state.score(side), state.score(other)),
        "penalised": state.team(side).player(robot.player).penalty is not None,
        "kicks": state.kicking and state.kicking == side,
    }
    set_play = None if state.set_play == "kick_off" else state.set_play
    stage = {"timeout": "initial", "standby": "standby" if league == "spl" else "initial"}
    belief |= {"moves": state.robots_move, "state": stage.get(state.stage, state.stage), "set_play": set_play}
    if league == "hl" and set_play:
        age = state.book.set_plays[set_play].seconds - (state.countdown or 0)
        is_free = state.in_play and (set_play == "penalty_kick" or age >= 17)
        belief["moves"] &= is_free or set_play == "penalty_kick" or age < 15
        return belief | {"state": "playing", "set_play": None if is_free else set_play}
    if league != "hsl" and state.stopped:
        return belief | {"state": "set", "set_play": set_play if set_play == "penalty_kick" else None}
    return belief


def all_follow(robots, desk):
    for robot in robots:
        robot.comes_to_believe(
            **expected_belief(desk.log.state.at(desk.time), robot, desk.target.protocol.league)
        )


@contextmanager
def controlling(log, target=None):
    with closing(Desk(log, target or loopback_target())) as desk:
        yield desk
