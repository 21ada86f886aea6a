"""The speech process: starts pyttsx3, waits for one line on its input, speaks it and ends."""

import os
import sys

import pyttsx3

WORDS_A_MINUTE = 160  # slower than the default, for a noisy hall


def speak_one_line() -> None:
    # With eSpeak, runAndWait returns before the sound begins and may cancel the rate.
    # So the loop runs until the process leaves.
    engine = pyttsx3.init()
    engine.setProperty("rate", WORDS_A_MINUTE)
    engine.connect("finished-utterance", lambda **_: os._exit(0))
    if line := sys.stdin.buffer.read().decode().strip():
        engine.say(line)
        engine.startLoop()


if __name__ == "__main__":
    speak_one_line()
