"""Files that grow by whole lines."""

import os
from pathlib import Path

from referee.documents import writing

MOST_WAITING = 100 * 10**6  # bytes, about an hour of tracks; later lines are lost


class Appender:
    """What the disk refuses waits for the next `flush`, and leaves no half line behind."""

    def __init__(self, path: Path) -> None:
        self.path, self._waiting = path, bytearray()

    def add(self, line: str) -> None:
        if len(self._waiting) < MOST_WAITING:
            self._waiting += line.encode()

    def flush(self) -> None:
        """Afterwards the lines outlive this process, if not yet a power cut."""
        if not self._waiting:
            return
        with writing(self.path), self.path.open("r+b", buffering=0) as file:
            end, done = file.seek(0, os.SEEK_END), 0
            try:
                while done < len(self._waiting):
                    done += file.write(self._waiting[done : done + 2**20])
            except OSError:
                file.truncate(end)
                raise
        self._waiting.clear()

    def sync(self) -> None:
        with writing(self.path), self.path.open("r+b") as file:
            os.fsync(file.fileno())
