"""Listening to the official controller. The monitor request is all that is ever sent."""

import math
import socket
import time
from collections.abc import Callable
from contextlib import suppress

from referee.errors import RefereeError
from referee.game.controller.monitoring import GONE_SECONDS
from referee.game.controller.post import Bulletin, Post
from referee.game.state import GameState
from referee.geometry.records import Side
from referee.link.base import Link, Status, Tell
from referee.link.ear import Address
from referee.link.layouts import MONITOR_REQUEST
from referee.link.network import ANY, listening_hosts
from referee.link.others import Other, other_of
from referee.link.protocols import decode, team_numbers
from referee.link.reading import bulletin_of
from referee.link.target import Monitored

ASK_EVERY = 2.0  # seconds, while no true state comes
ADDRESS_BYTES = 4  # before a forwarded reply


class Monitor(Link):
    def __init__(
        self, monitored: Monitored, state: GameState, post: Post, clock: Callable[[], float], tell: Tell
    ) -> None:
        super().__init__(state, post, clock, tell)
        self._monitored, self._host = monitored, monitored.host
        self._teams = frozenset(monitored.teams or ())
        self._news: Bulletin | None = None
        self._protocol, self._is_mirrored, self._is_gone = "", False, False
        self._heard = self._truth_heard = self._forwarded = self._asked = -math.inf
        hosts = listening_hosts(monitored.host or ANY)
        try:
            self._ear.listen(hosts, port := monitored.ports.control, self._hear_controller)
            self._ear.listen(hosts, port := monitored.ports.forwarded, self._hear_robot)
        except OSError as error:
            self._ear.close()
            raise RefereeError(f"UDP port {port} cannot be opened to monitor: {error.strerror}") from error
        self._ear.start(self._tick)

    @property
    def status(self) -> Status:
        if self._news is None:
            return Status("Waiting for the official controller", False)
        if self._is_gone:
            return Status(f"The controller at {self._host} is silent; following by the picture", False)
        following = f"Monitoring {Other(str(self._host), self._teams)}, {self._protocol}"
        if not self._news.is_true:
            return Status(f"{following}: only what robots are told, which may be late", False)
        return Status(following, True)

    def _sides(self, state: GameState) -> dict[int, Side]:
        return self._news.sides(state.sides) if self._news else {}

    def _hear_controller(self, data: bytes, sender: Address) -> None:
        packet, host, now = decode(data), sender[0], time.monotonic()
        is_ours = packet is not None and self._teams in (frozenset(), frozenset(team_numbers(packet[1])))
        may_move = self._monitored.host is None and (self._news is None or self._is_gone)
        if packet is None or not is_ours or not (host == self._host or may_move):
            if other := other_of(data, sender):
                self._warn_of(other, "It is not followed; --teams or --to chooses.")
            return
        news = bulletin_of(*packet)
        if news is None or (not news.is_true and now - self._truth_heard < ASK_EVERY):
            return
        if self._news is None and (given := self._monitored.teams):
            self._is_mirrored = news.teams[0].number != given[0]
        self._host, self._protocol = host, packet[0].name
        self._teams, self._heard = frozenset(team_numbers(packet[1])), now
        self._truth_heard = now if news.is_true else self._truth_heard
        self._news = news._replace(teams=news.teams[::-1]) if self._is_mirrored else news
        self._post.bulletins.append(self._news)

    def _hear_robot(self, data: bytes, sender: Address) -> None:
        if sender[0] == self._host and self._take_reply(data[ADDRESS_BYTES:]):
            self._forwarded = time.monotonic()

    def _tick(self) -> None:
        now = time.monotonic()
        is_gone = self._news is not None and now - self._heard > GONE_SECONDS
        if is_gone != self._is_gone:
            self._is_gone = is_gone
            self._tell(f"{self.status.words}.", "Controller lost" if is_gone else "Controller back")
        # In version 12 both streams look alike, so only forwarded replies show that we are served.
        served = self._forwarded if self._protocol.startswith("hl") else self._truth_heard
        if self._host and now - max(served, self._asked) >= ASK_EVERY:
            self._asked = now
            with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as asker, suppress(OSError):
                asker.sendto(MONITOR_REQUEST, (self._host, self._monitored.ports.requests))
