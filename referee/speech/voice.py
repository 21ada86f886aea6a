"""A voice that cannot stall the game.

pyttsx3 blocks, can hang, and on Windows drops every utterance after an engine's first. So each line gets a
process of its own, started ahead of time and killed if it outstays its welcome.
"""

import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from queue import SimpleQueue

STALE = 10.0  # seconds after which a waiting line would only confuse


class Voice:
    def __init__(self, warn: Callable[[str], None], patience: float = 15.0) -> None:
        """`patience` is the seconds that one line may take. Each kind of trouble goes to `warn` once."""
        self._warn, self._patience = warn, patience
        self._lines: SimpleQueue[tuple[str, float] | None] = SimpleQueue()
        self._thread = threading.Thread(target=self._serve, name="voice", daemon=True)
        self._thread.start()

    def say(self, line: str) -> None:
        self._lines.put((line, time.monotonic()))

    def close(self) -> None:
        """Returns once the waiting lines are spoken."""
        self._lines.put(None)
        self._thread.join()

    def _serve(self) -> None:
        engine, told = _Engine(), set()
        for line, since in iter(self._lines.get, None):
            if time.monotonic() - since > STALE:
                continue
            trouble = engine.speak(line, self._patience)
            engine = _Engine()
            if trouble and trouble not in told:
                told.add(trouble)
                self._warn(f"Calls are not being spoken: {trouble}")
        engine.end()


class _Engine:
    def __init__(self) -> None:
        self._output = tempfile.TemporaryFile()  # noqa: SIM115 (closed in `end`)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "referee.speech.engine"],
            stdin=subprocess.PIPE,
            stdout=self._output,
            stderr=self._output,
            start_new_session=True,  # so that its audio player can be killed with it
        )

    def speak(self, line: str, patience: float) -> str | None:
        """What went wrong, if anything."""
        try:
            self._process.communicate(line.encode(), timeout=patience)
        except subprocess.TimeoutExpired:
            self.end()
            return "the speech engine hung and was restarted"
        printed = self.end()
        if self._process.returncode:
            return printed[-1] if printed else "the speech engine died"
        # On Linux pyttsx3 ignores the player's exit status; its complaint is the only trace.
        return next((complaint for complaint in printed if "aplay" in complaint), None)

    def end(self) -> list[str]:
        """The lines that the process printed."""
        if self._process.poll() is None:
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)
        with self._process, self._output as output:
            output.seek(0)
            return output.read().decode(errors="replace").strip().splitlines()
