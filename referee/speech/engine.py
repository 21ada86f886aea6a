"""The speech process: starts pyttsx3, waits for one line on its input, speaks it and ends."""

import sys
import threading

import pyttsx3

WORDS_A_MINUTE = 160  # slower than the default, for a noisy hall


def speak_one_line() -> None:
    engine, spoken = pyttsx3.init(), threading.Event()
    engine.setProperty("rate", WORDS_A_MINUTE)
    engine.connect("finished-utterance", lambda **_: spoken.set())
    if line := sys.stdin.buffer.read().decode().strip():
        engine.say(line)
        engine.runAndWait()
        spoken.wait()  # with eSpeak, runAndWait returns before the sound has begun


if __name__ == "__main__":
    speak_one_line()
