"""Taking the GameController's place."""

import socket
import threading
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from ipaddress import IPv4Address

from referee.errors import RefereeError
from referee.game.controller.layout import Fields
from referee.game.controller.post import Post
from referee.game.divisions import Division
from referee.game.state import UNDER_WAY, GameState
from referee.geometry.records import Side
from referee.link.base import Link, Status, Tell
from referee.link.clearance import Clearance
from referee.link.delays import Delays
from referee.link.ear import Address, Handler
from referee.link.fields import control_fields
from referee.link.layouts import MONITOR_REQUEST
from referee.link.messages import Messages
from referee.link.network import ALL_ON_THIS_COMPUTER, listening_hosts
from referee.link.others import other_of
from referee.link.protocols import TO_MONITORS, TO_ROBOTS
from referee.link.sender import Sender
from referee.link.target import Target

MOST_MONITORS, MOST_ROBOT_HOSTS = 16, 1000


class Controller(Link):
    def __init__(
        self,
        target: Target,
        division: Division,
        state: GameState,
        post: Post,
        clock: Callable[[], float],
        tell: Tell,
    ) -> None:
        super().__init__(state, post, clock, tell)
        self._target, self._division, self._hosts = target, division, listening_hosts(target.host)
        self.clearance = Clearance(target, tell)
        self._delays, self._messages = Delays(), Messages(state, post)
        self._monitors: frozenset[str] = frozenset()
        self._robot_hosts: set[str] = set()
        self._numbers: Counter[Address] = Counter()  # each stream counts its packets
        self._changing, self._is_halted = threading.Lock(), False
        self._listen()
        self._sender = Sender(self._hosts[0], self._beat)
        self._ear.start(self._tick)
        self._sender.start()

    @property
    def status(self) -> Status:
        return self.clearance.status

    @property
    def state(self) -> GameState:
        """With the team messages counted up to now."""
        return self._messages.counted(self._state)

    def update(self, state: GameState) -> None:
        with self._changing:
            if self._is_halted:
                return
            before, self._state = self._state, state
            self._delays.update(before, state)
        self._sender.hurry(burst=state.stopped > before.stopped or state.held > before.held)

    def halt(self) -> None:
        """From now on every packet says stop. A signal's handler may call it."""
        self._is_halted = True
        self._sender.hurry(burst=True)

    def close(self) -> None:
        """Robots keep the last state that they heard, so the last one says stop."""
        self._is_halted = True
        self._sender.finish(burst=self.clearance.is_given)
        super().close()
        self._sender.close()

    def _sides(self, state: GameState) -> dict[int, Side]:
        return dict(zip(self._target.teams, map(state.side_of, (True, False)), strict=True))

    def _listen(self) -> None:
        target, ports, interface = self._target, self._target.ports, self.clearance.interface
        is_loopback = IPv4Address(target.host).is_loopback
        is_own_address = interface is not None and target.host == str(interface.address.ip)
        stays_here = is_own_address or (is_loopback and target.host != ALL_ON_THIS_COMPUTER)
        # Of two sockets on a port only one gets a unicast, and that must be the robot's.
        for port in {ports.control, target.port} - ({target.port} if stays_here else set()):
            if (problem := self._open(port, self._hear_controller)) and not is_loopback:
                self._ear.close()
                raise RefereeError(f"{problem}, so another controller could not be heard; nothing is sent")
        wanted: list[tuple[int, Handler, str]] = [
            (ports.replies, self._hear_robot, "the robots' answers are not heard"),
            (ports.requests, self._hear_monitor, "no monitor is served"),
        ]
        for team, home in zip(target.teams, (True, False), strict=True):
            if target.protocol.league != "hl":  # which has no budget
                loss = f"the messages of team {team} are not counted"
                wanted.append((ports.messages + team, partial(self._hear_message, home), loss))
        for port, handler, loss in wanted:
            if problem := self._open(port, handler):
                self._tell(f"{problem}, so {loss}.", None)

    def _open(self, port: int, handler: Handler) -> str | None:
        try:
            self._ear.listen(self._hosts, port, handler)
        except OSError as error:
            return f"UDP port {port} cannot be opened ({error.strerror})"
        return None

    def _hear_controller(self, data: bytes, sender: Address) -> None:
        if (other := other_of(data, sender)) is None or self._sender.is_own(data, sender):
            return
        if other.teams.isdisjoint(self._target.teams):
            self._warn_of(other, "Make sure that our robots do not obey it.")
        else:
            self.clearance.yield_to(other)

    def _hear_robot(self, data: bytes, sender: Address) -> None:
        if self._take_reply(data) is None:
            return
        if len(self._robot_hosts) < MOST_ROBOT_HOSTS:
            self._robot_hosts.add(sender[0])
        self._monitors -= {sender[0]}  # a robot must not learn the true state
        for monitor in self._monitors if self.clearance.is_given else ():
            forwarded = socket.inet_aton(sender[0]) + data
            self._sender.send(forwarded, (monitor, self._target.ports.forwarded), remember=False)

    def _hear_monitor(self, data: bytes, sender: Address) -> None:
        is_welcome = sender[0] not in self._robot_hosts and len(self._monitors) < MOST_MONITORS
        if data == MONITOR_REQUEST and is_welcome:
            self._monitors |= {sender[0]}

    def _hear_message(self, home: bool, data: bytes, sender: Address) -> None:
        """A message can be any bytes, so only its sender tells it from junk that would cost the score."""
        if sender[0] in self._robot_hosts and self.clearance.is_given and self._told().stage != "standby":
            self._messages.hear(home, len(data), self._state)

    def _tick(self) -> None:
        self._messages.note(self._state, self._clock())
        if self.clearance.renew():
            self._sender.hurry()

    def _told(self) -> GameState:
        with self._changing:
            is_delayed = self._target.delays and not self._is_halted
            return self._delays.told(self._state, self._clock()) if is_delayed else self._state

    def _beat(self) -> None:
        target = self._target
        if not self.clearance.is_given:
            return
        self.clearance.note_sending(self._send(self._fields(self._told()), (target.host, target.port)))
        if monitors := self._monitors:
            header = TO_ROBOTS if target.protocol.league == "hl" else TO_MONITORS
            truth = self._fields(self._state) | {"header": header}
            for monitor in monitors:
                self._send(truth, (monitor, target.ports.control))

    def _fields(self, state: GameState) -> Fields:
        target, counted = self._target, self._messages.counted(state)
        if self._is_halted:
            counted = replace(counted, stopped=target.protocol.league == "hsl" or state.stage in UNDER_WAY)
        return control_fields(counted, self._clock(), target.teams, self._division, target.protocol)

    def _send(self, fields: Fields, address: Address) -> OSError | None:
        packet = self._target.protocol.encode(fields | {"packetNumber": self._numbers[address] % 256})
        self._numbers[address] += 1
        return self._sender.send(packet, address)
