"""Whether we may send. Robots follow whoever spoke last, so two controllers of one team must never both."""

import math
import time

from referee.link.base import Status, Tell
from referee.link.network import interface_to
from referee.link.others import Other
from referee.link.target import Target

LISTENING_SECONDS = 1.2  # in which another controller sends twice
SILENT_SECONDS = 5.0  # for which it must be gone before a person may let us send again
LOOK_SECONDS = 0.5  # between looks at the interface


class Clearance:
    def __init__(self, target: Target, tell: Tell) -> None:
        self._target, self._tell = target, tell
        self.interface = interface_to(target.host)
        self.rival: Other | None = None
        self.is_given = False
        self._is_lost = False
        self._failure: str | None = None
        self._listening_since = self._looked = time.monotonic()
        self._rival_heard = -math.inf
        if self.interface is None:
            doubt = "Packets leave by the default route, and may reach no robot"
            tell(f"{target.host} is on none of this computer's networks. {doubt}.", None)

    @property
    def status(self) -> Status:
        target = self._target
        if rival := self.rival:
            return Status(f"Not sending: another controller was heard, {rival}", False)
        if self._is_lost or self._failure:
            return Status(f"No packets reach {target.host}: {self._failure or 'its network is gone'}", False)
        if not self.is_given:
            return Status("Listening for other controllers", False)
        teams = "{} and {}".format(*target.teams)
        return Status(
            f"Controlling teams {teams}, {target.protocol.name} to {target.host}:{target.port}", True
        )

    @property
    def may_take_over(self) -> bool:
        return self.rival is not None and time.monotonic() - self._rival_heard >= SILENT_SECONDS

    def take_over(self) -> None:
        """Never by itself: an official controller is silent whenever its operator restarts it."""
        if self.may_take_over:
            self.rival = None
            self._tell("The other controller is silent, and we send again. The robots wait for Enter.", None)

    def yield_to(self, rival: Other) -> None:
        self._rival_heard, self.is_given = time.monotonic(), False
        if self.rival is None:
            self.rival = rival
            self._tell(
                f"Another controller names one of our teams: {rival}. We send nothing. "
                "To advise beside it, use --link monitor.",
                "Another controller. Not sending",
            )

    def note_sending(self, error: OSError | None) -> None:
        failed, self._failure = self._failure, error.strerror if error else None
        if bool(failed) != bool(error):
            self._tell_of_network(lost=bool(error))

    def renew(self) -> bool:
        """Whether it has just been given."""
        now, was_given = time.monotonic(), self.is_given
        if now - self._looked >= LOOK_SECONDS:
            self._looked = now
            self._look_at_interface(now)
        has_listened = now - self._listening_since >= LISTENING_SECONDS
        self.is_given = has_listened and self.rival is None and not self._is_lost
        return self.is_given and not was_given

    def _look_at_interface(self, now: float) -> None:
        """Without it, packets would leave by the default route with no error."""
        present = interface_to(self._target.host)
        if present and (self._is_lost or self.interface is None):
            self._listening_since = now  # we were deaf to that network
        was_lost, self._is_lost = self._is_lost, present is None and self.interface is not None
        self.interface = present or self.interface
        if self._is_lost != was_lost and not self._failure:
            self._tell_of_network(self._is_lost)

    def _tell_of_network(self, lost: bool) -> None:
        if lost:
            self._tell(
                f"{self.status.words}. The robots keep the last state that they heard.", "Network lost"
            )
        else:
            self._tell(f"The network of {self._target.host} is back.", "Network back")
