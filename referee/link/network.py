"""This computer's IPv4 networks, and the protocols' ports."""

import socket
from ipaddress import IPv4Address, IPv4Interface
from typing import NamedTuple

import psutil

THIS_COMPUTER, ALL_ON_THIS_COMPUTER, ANY = "127.0.0.1", "127.255.255.255", "0.0.0.0"


class Ports(NamedTuple):
    control: int = 3838  # to robots, and the true state to monitors
    replies: int = 3939
    requests: int = 3636  # from monitors
    forwarded: int = 3940  # replies, to monitors
    messages: int = 10000  # plus the team's number


PORTS = Ports()


class Interface(NamedTuple):
    name: str
    address: IPv4Interface

    @property
    def broadcast(self) -> str:
        return str(self.address.network.broadcast_address)

    def __str__(self) -> str:
        return f"{self.name} ({self.broadcast})"


def interfaces() -> list[Interface]:
    """Those that are up, with a cable in or a wireless network joined."""
    states = psutil.net_if_stats()
    return [
        Interface(name, IPv4Interface(f"{address.address}/{address.netmask}"))
        for name, addresses in psutil.net_if_addrs().items()
        for address in addresses
        if address.family == socket.AF_INET and address.netmask and name in states and states[name].isup
    ]


def interface_to(host: str) -> Interface | None:
    """The one on whose own network `host` is."""
    return next((each for each in interfaces() if IPv4Address(host) in each.address.network), None)


def listening_hosts(peer: str) -> tuple[str, ...]:
    """Broadcasts reach only a socket that is bound to their own address, or to any."""
    return (THIS_COMPUTER, ALL_ON_THIS_COMPUTER) if IPv4Address(peer).is_loopback else (ANY,)
