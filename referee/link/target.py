"""Whom the control packets are for."""

from dataclasses import dataclass
from ipaddress import IPv4Address

from referee.errors import RefereeError

CONTROL_PORT = 3838
THIS_COMPUTER = "127.0.0.1"
TRIAL_TEAMS = "1,2"


@dataclass(frozen=True, slots=True)
class Target:
    host: str
    port: int
    teams: tuple[int, int]  # the numbers of the left and the right team

    @classmethod
    def parse(cls, to: str | None, teams: str | None) -> "Target":
        """From HOST[:PORT] and LEFT,RIGHT. Packets leave this computer only if both are given."""
        name, _, port = (to or THIS_COMPUTER).strip().partition(":")
        try:
            host = IPv4Address(THIS_COMPUTER if name.lower() == "localhost" else name)
            number = int(port or CONTROL_PORT)
            if not 0 < number < 2**16:
                raise ValueError
        except ValueError:
            raise RefereeError(f"--to {to}: give an IPv4 address and a port, as in 127.0.0.1:3838") from None
        if teams is None and not host.is_loopback:
            raise RefereeError(f"--to {to}: say whose robots are to obey, with --teams LEFT,RIGHT")
        return cls(str(host), number, _team_numbers(teams or TRIAL_TEAMS))


def _team_numbers(teams: str) -> tuple[int, int]:
    try:
        left, right = map(int, teams.split(","))
        if left == right or not (0 <= left < 255 and 0 <= right < 255):
            raise ValueError
    except ValueError:
        raise RefereeError(f"--teams {teams}: give two different numbers up to 254, as in 5,14") from None
    return left, right
