"""The speech process from outside.

pyttsx3 blocks, can hang, and on Windows drops every utterance after an engine's first. So each line gets a
process of its own, started ahead of time and killed if it outstays its welcome.
"""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import suppress
from tempfile import TemporaryDirectory

LOOK_SECONDS = 0.2  # between looks at a process that is speaking


class SpeechError(Exception):
    def __init__(self, cause: str, may_pass: bool = False) -> None:
        super().__init__(cause)
        self.may_pass = may_pass  # a fresh process may do better


class Engine:
    def __init__(self) -> None:
        self._folder = TemporaryDirectory(prefix="referee-voice-", ignore_cleanup_errors=True)
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", "referee.speech.engine"],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=os.environ | {"TMPDIR": self._folder.name},  # a killed one leaves its sound file there
            start_new_session=True,  # so that its audio player can be killed with it
        )

    @property
    def was_killed(self) -> bool:
        return (self._process.poll() or 0) < 0

    def give(self, order: object) -> None:
        assert self._process.stdin is not None
        with suppress(OSError):  # `outcome` tells of a dead one
            self._process.stdin.write(json.dumps(order).encode() + b"\n")

    def outcome(self, patience: float) -> list[str]:
        """The lines that it printed."""
        try:
            output = self._output(time.monotonic() + patience)
        finally:
            self.close()
        printed = output.decode(errors="replace").strip().splitlines()
        if self._process.returncode:
            cause = printed[-1] if printed else "the speech engine died and was restarted"
            raise SpeechError(cause, may_pass=self.was_killed or not printed)
        # On Linux pyttsx3 ignores the player's exit status; a complaint is the only trace.
        if complaints := [line for line in printed if "aplay" in line or "Playback error" in line]:
            raise SpeechError(complaints[0])
        return printed

    def _output(self, deadline: float) -> bytes:
        while True:
            try:
                return self._process.communicate(timeout=LOOK_SECONDS)[0]
            except subprocess.TimeoutExpired:
                if time.monotonic() > deadline:
                    raise SpeechError("the speech engine hung and was restarted", may_pass=True) from None
                if self.was_killed:
                    self.kill()  # its player holds the output open

    def kill(self) -> None:
        """With its player. Any thread may."""
        with suppress(OSError):
            if sys.platform == "win32":
                self._process.kill()
            else:
                os.killpg(self._process.pid, signal.SIGKILL)

    def close(self) -> None:
        with self._folder, self._process:
            if self._process.returncode is None:
                self.kill()
