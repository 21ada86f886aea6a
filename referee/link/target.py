"""Whom the link is to: the robots that we control, or the controller that we monitor."""

from dataclasses import dataclass
from ipaddress import IPv4Address

from referee.errors import RefereeError
from referee.link.network import PORTS, THIS_COMPUTER, Ports, interfaces
from referee.link.protocols import HSL_V20, Protocol

TRIAL_TEAMS = "1,2"


@dataclass(frozen=True, slots=True)
class Target:
    host: str
    port: int
    teams: tuple[int, int]  # the numbers of the left and the right team
    protocol: Protocol = HSL_V20
    delays: bool = False
    ports: Ports = PORTS

    @classmethod
    def parse(
        cls, to: str | None, teams: str | None, protocol: Protocol = HSL_V20, delays: bool = False
    ) -> "Target":
        """From HOST[:PORT] and LEFT,RIGHT. Packets leave this computer only if both are given."""
        host, port = _address(to or THIS_COMPUTER, PORTS.control)
        if teams is None and not IPv4Address(host).is_loopback:
            raise RefereeError(f"--to {to}: say whose robots are to obey, with --teams LEFT,RIGHT")
        return cls(host, port, _team_numbers(teams or TRIAL_TEAMS), protocol, delays)


@dataclass(frozen=True, slots=True)
class Monitored:
    """With neither host nor teams, it is the first controller that is heard."""

    host: str | None = None
    teams: tuple[int, int] | None = None
    ports: Ports = PORTS

    @classmethod
    def parse(cls, to: str | None, teams: str | None) -> "Monitored":
        host, port = _address(to, PORTS.requests) if to else (None, PORTS.requests)
        if host in ("255.255.255.255", *(each.broadcast for each in interfaces())):
            raise RefereeError(f"--to {to}: a monitor takes the controller's own address, or no --to")
        return cls(host, _team_numbers(teams) if teams else None, PORTS._replace(requests=port))


def _address(to: str, usual_port: int) -> tuple[str, int]:
    """An interface's name stands for all on its network."""
    name, _, port = to.strip().partition(":")
    present = interfaces()
    named = {each.name.lower(): each.broadcast for each in reversed(present)} | {"localhost": THIS_COMPUTER}
    try:
        host, number = IPv4Address(named.get(name.lower(), name)), int(port or usual_port)
        if not 0 < number < 2**16 or host.is_unspecified:
            raise ValueError
    except ValueError:
        raise RefereeError(
            f"--to {to}: give an IPv4 address, as in 127.0.0.1:{usual_port}, "
            f"or an interface that is up: {', '.join(map(str, present))}"
        ) from None
    return str(host), number


def _team_numbers(teams: str) -> tuple[int, int]:
    try:
        left, right = map(int, teams.split(","))
        if left == right or not (0 <= left < 255 and 0 <= right < 255):
            raise ValueError
    except ValueError:
        raise RefereeError(f"--teams {teams}: give two different numbers up to 254, as in 5,14") from None
    return left, right
