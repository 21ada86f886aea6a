"""Listening on several UDP ports, in a thread that no flood lets starve the rest."""

import selectors
import socket
import threading
import time
from collections.abc import Callable, Iterable
from contextlib import suppress

Address = tuple[str, int]
Handler = Callable[[bytes, Address], None]

LONGEST = 2048  # bytes that are read of a datagram: more than any that is legal
BATCH, REST = 200, 0.01  # datagrams from one port, and seconds between rounds
TICK = 0.1  # seconds


class Ear:
    """Handlers and `tick` all run in the one thread."""

    def __init__(self) -> None:
        self._selector = selectors.DefaultSelector()
        self._closing = threading.Event()
        self._thread: threading.Thread | None = None

    def listen(self, hosts: Iterable[str], port: int, handler: Handler) -> None:
        """The port stays open to other programs. Raises OSError if the first of `hosts` cannot be bound."""
        errors = [self._bind(host, port, handler) for host in hosts]
        if errors[0]:
            raise errors[0]

    def start(self, tick: Callable[[], None]) -> None:
        self._thread = threading.Thread(target=self._serve, args=(tick,), name="link ear", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._closing.set()
        if self._thread:
            self._thread.join()
        for key in self._selector.get_map().values():
            key.data[0].close()
        self._selector.close()

    def _bind(self, host: str, port: int, handler: Handler) -> OSError | None:
        listener = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.setblocking(False)
        try:
            listener.bind((host, port))
        except OSError as error:
            listener.close()
            return error
        self._selector.register(listener, selectors.EVENT_READ, (listener, handler))
        return None

    def _serve(self, tick: Callable[[], None]) -> None:
        ticked, rest = -TICK, REST
        while not self._closing.wait(rest):
            began = time.thread_time()
            for key, _ in self._selector.select(TICK):
                listener, handler = key.data
                for data, sender in _waiting(listener):
                    handler(data, sender)
            rest = max(REST, 2 * (time.thread_time() - began))  # a third of a core at most
            if (now := time.monotonic()) - ticked >= TICK:
                ticked = now
                tick()


def _waiting(listener: socket.socket) -> list[tuple[bytes, Address]]:
    datagrams = []
    with suppress(OSError):  # there are no more; or, on Windows, one is too long
        for _ in range(BATCH):
            datagrams.append(listener.recvfrom(LONGEST))
    return datagrams
