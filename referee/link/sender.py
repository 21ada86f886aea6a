"""The one socket that a controller sends from, and its beat."""

import socket
import threading
from collections import deque
from collections.abc import Callable

from referee.link.ear import Address

PERIOD = 0.5  # seconds
STOP_BURST, STOP_PERIOD = 5, 0.2  # as the official controller repeats a stop
REMEMBERED = 1000  # packets; far more than can wait to be heard


class Sender:
    """Calls `beat` twice a second and when hurried, in a thread of its own, however long the vision takes."""

    def __init__(self, host: str, beat: Callable[[], None]) -> None:
        self._beat = beat
        self._burst, self._hurried, self._closing = 0, False, False
        self._wanted = threading.Condition()
        self._sent: deque[bytes] = deque(maxlen=REMEMBERED)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
        self._socket.setblocking(False)
        self._socket.bind((host, 0))
        self._port = self._socket.getsockname()[1]
        self._thread = threading.Thread(target=self._serve, name="link sender", daemon=True)

    def start(self) -> None:
        self._thread.start()

    def hurry(self, burst: bool = False) -> None:
        with self._wanted:
            self._hurried, self._burst = True, STOP_BURST if burst else self._burst
            self._wanted.notify()

    def send(self, data: bytes, address: Address, remember: bool = True) -> OSError | None:
        if remember:
            self._sent.append(data)
        try:
            self._socket.sendto(data, address)
        except OSError as error:
            return error
        return None

    def is_own(self, data: bytes, sender: Address) -> bool:
        """Our broadcasts come back to us, from an address that may change."""
        return sender[1] == self._port and data in tuple(self._sent)

    def finish(self, burst: bool) -> None:
        with self._wanted:
            self._closing = True
            self.hurry(burst)
        self._thread.join()

    def close(self) -> None:
        self._socket.close()

    def _serve(self) -> None:
        while True:
            with self._wanted:
                self._hurried, is_last = False, self._closing and self._burst <= 1
            self._beat()
            if is_last:
                return
            with self._wanted:
                if not self._wanted.wait_for(
                    lambda: self._hurried, STOP_PERIOD if self._burst > 1 else PERIOD
                ):
                    self._burst = max(self._burst - 1, 0)
