"""The speech process: starts pyttsx3, waits for one order on its input, sounds it and ends."""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pyttsx3

from referee.speech.whistle import write_whistle


def main() -> None:
    engine = pyttsx3.init()
    order = json.loads(sys.stdin.buffer.readline() or "null")
    if order == "voices":
        print(json.dumps({voice.name: voice.id for voice in engine.getProperty("voices")}))
    elif order:
        if order["blasts"]:
            write_whistle(
                path := Path(tempfile.gettempdir(), "whistle.wav"), order["blasts"], order["volume"]
            )
            _play(path)
        for name in ("voice", "rate", "volume"):
            if order[name] is not None:
                engine.setProperty(name, order[name])
        # With eSpeak, runAndWait returns before the sound begins and may cancel the rate.
        # So the loop runs until the process leaves.
        engine.connect("finished-utterance", lambda **_: _leave())
        engine.connect("error", lambda exception, **_: _leave(exception))
        engine.say(order["words"])
        engine.startLoop()


def _play(path: Path) -> None:
    """With the players that pyttsx3 itself uses."""
    if sys.platform == "win32":
        import winsound

        winsound.PlaySound(str(path), winsound.SND_FILENAME)
    else:
        subprocess.run(["afplay", path] if sys.platform == "darwin" else ["aplay", "-q", path], check=False)


def _leave(error: Exception | None = None) -> None:
    print(error or "", flush=True)
    os._exit(error is not None)


if __name__ == "__main__":
    main()
