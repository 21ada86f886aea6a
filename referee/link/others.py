"""Other controllers on the network."""

import time
from contextlib import closing
from typing import NamedTuple

from referee.link.ear import Address, Ear
from referee.link.network import ANY, PORTS
from referee.link.protocols import PROTOCOLS, TO_ROBOTS, decode, team_numbers

_VERSIONS = {protocol.version for protocol in PROTOCOLS.values()}
_SIZES = range(100, 1000)  # bytes, of the control packets of all years


class Other(NamedTuple):
    host: str
    teams: frozenset[int]  # none where its protocol is unknown

    def __str__(self) -> str:
        teams = " and ".join(map(str, sorted(self.teams)))
        return f"{self.host} ({f'teams {teams}' if teams else 'an unknown protocol'})"


def other_of(data: bytes, sender: Address) -> Other | None:
    """The controller, if this is a packet for robots."""
    if not data.startswith(TO_ROBOTS.encode()):
        return None
    if packet := decode(data):
        return Other(sender[0], frozenset(team_numbers(packet[1])))
    return Other(sender[0], frozenset()) if len(data) in _SIZES and data[4] not in _VERSIONS else None


def controllers_heard(seconds: float, port: int = PORTS.control, host: str = ANY) -> list[Other]:
    """Sends nothing. Raises OSError if another program has the port to itself."""
    heard: dict[Other | None, None] = {}
    with closing(Ear()) as ear:
        ear.listen([host], port, lambda data, sender: heard.setdefault(other_of(data, sender)))
        ear.start(lambda: None)
        time.sleep(seconds)
    return [other for other in heard if other]
