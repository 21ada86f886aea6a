"""Telling robots the state of the game."""

import socket
import threading
from collections.abc import Callable
from dataclasses import replace

from referee.game.divisions import Division
from referee.game.state import GameState
from referee.link import hsl_v20
from referee.link.fields import control_fields
from referee.link.target import Target

PERIOD = 0.5  # seconds
STOP_BURST, STOP_PERIOD = 5, 0.2  # as the official controller repeats a stop


class Controller:
    """Sends from one socket, twice a second and at once on a change, however long the vision takes."""

    def __init__(
        self,
        target: Target,
        division: Division,
        state: GameState,
        clock: Callable[[], float],
        warn: Callable[[str], None],
    ) -> None:
        self._target, self._division, self._clock, self._warn = target, division, clock, warn
        self._state, self._burst, self._closing = state, 0, False
        self._number, self._failing = 0, False
        self._changed = threading.Condition()
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        self._socket.setblocking(False)
        self._thread = threading.Thread(target=self._serve, name="control link", daemon=True)
        self._thread.start()

    def update(self, state: GameState) -> None:
        with self._changed:
            if self._closing:
                return
            if (state.stopped and not self._state.stopped) or (state.held and not self._state.held):
                self._burst = STOP_BURST
            self._state = state
            self._changed.notify()

    def close(self) -> None:
        """Robots keep the last state that they heard, so the last one says stop."""
        with self._changed:
            self.update(replace(self._state, stopped=True))
            self._closing = True
            self._burst = STOP_BURST
            self._changed.notify()
        self._thread.join()
        self._socket.close()

    def _serve(self) -> None:
        with self._changed:
            while True:
                self._send()
                self._burst = max(0, self._burst - 1)
                if self._closing and not self._burst:
                    return
                self._changed.wait(STOP_PERIOD if self._burst else PERIOD)

    def _send(self) -> None:
        target = self._target
        fields = control_fields(self._state, self._clock(), target.teams, self._division)
        packet = hsl_v20.encode(fields | {"packetNumber": self._number})
        self._number = (self._number + 1) % 256
        try:
            self._socket.sendto(packet, (target.host, target.port))
        except OSError as error:
            if not self._failing:
                self._warn(f"No packets reach {target.host}:{target.port}: {error.strerror}")
            self._failing = True
        else:
            self._failing = False
