"""`referee live` in its own process, leading robots through every mishap of camera, disk and process.

unshare -m python -m tests.bench.survival [KILLS]        Linux; it mounts a small disk in its own namespace

The camera sends the simulated demo clip as H.264 over RTSP. Each mishap must be told of and pass, while the
packets go on. Then blue scores once, and the referee is killed at random moments and started again.
"""

import os
import random
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from itertools import pairwise
from pathlib import Path

from referee import Match
from referee.match.footage import footage
from tests.builders import LEFT_SCORE, STOPPED
from tests.cameras import NetworkCamera
from tests.stages import BUMP, GOAL, Stage

RATE, BACK = 30, "The field is seen again"


class Run:
    """The command, the lines that it prints, and the packets that it sends."""

    def __init__(self, *arguments):
        self.lines, self.packets = [], []
        self._robots = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._robots.bind(("127.0.0.1", 0))
        link = ["--link", "control", "--to", "{}:{}".format(*self._robots.getsockname()), "--practice"]
        command = [sys.executable, "-uc", "from referee.cli import main; main()", "live", *arguments, *link]
        streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        self.process = subprocess.Popen([*command, "--headless", "--mute"], text=True, **streams)
        for job in (self._read, self._receive):
            threading.Thread(target=job, daemon=True).start()

    def _read(self):
        for line in self.process.stdout:
            self.lines.append(line)
            print("   ", line, end="")

    def _receive(self):
        while True:
            data = self._robots.recv(1000)
            self.packets.append((time.monotonic(), data))

    def until(self, condition):
        """The seconds that it took."""
        start = time.monotonic()
        while not condition():
            if self.process.poll() is not None or time.monotonic() - start > 90:
                raise SystemExit("FAILED: it ended, or never came to that")
            time.sleep(0.02)
        return time.monotonic() - start

    def says(self, words):
        first = len(self.lines)
        return self.until(lambda: any(words in line for line in self.lines[first:]))


def mishaps(run, stage, camera, disk):
    def fill():
        with suppress(OSError), (disk / "filler").open("wb", buffering=0) as file:
            while True:
                file.write(bytes(2**20))

    def change(thing, name, value):
        return lambda: setattr(thing, name, value)

    for words, begin, seconds, end in (
        ("No pictures", change(camera, "stalled", True), 10, change(camera, "stalled", False)),
        ("No pictures", lambda: camera.switch(on=False), 3, lambda: camera.switch(on=True)),
        ("has frozen", change(stage, "is_frozen", True), 5, change(stage, "is_frozen", False)),
        ("is covered", change(stage, "is_covered", True), 3, change(stage, "is_covered", False)),
        ("has moved", change(stage, "shift", (0, -BUMP)), 0, lambda: None),
    ):
        first = len(run.lines)
        begin()
        told = run.says(words)
        time.sleep(seconds)
        check(not any(BACK in line for line in run.lines[first:]), "it was not back too soon")
        end()
        print(f"{words}: told after {told:.1f} s, and back {run.says(BACK):.1f} s after its end")
        time.sleep(2)
    check(Match.open(disk / "match").calls == (), "no call was made")
    fill()
    run.says("The game goes on")
    stage.is_covered = True  # to hide the cut
    run.says("is covered")
    stage.play((GOAL[0], GOAL[0] + 0.2))
    stage.is_covered = False
    run.says(BACK)
    stage.play(GOAL, once=True)
    run.until(lambda: run.packets[-1][1][LEFT_SCORE] == 1)
    check(Match.open(disk / "match").score["blue"] == 1, "the goal was saved on a full disk")
    (disk / "filler").unlink()
    run.says("being saved again")
    pause = max(later - earlier for (earlier, _), (later, _) in pairwise(run.packets))
    check(pause < 1, f"the packets never paused: at most {pause:.2f} s")


def check(holds, claim):
    print("ok:" if holds else "FAILED:", claim)
    if not holds:
        raise SystemExit(1)


def main(disk, kills):
    stage, dice, folder = Stage("rtsp", RATE), random.Random(0), disk / "match"
    with NetworkCamera("rtsp", stage, RATE) as camera:
        arguments = camera.address, "--out", folder, "--left", "blue", "--right", "red"
        run = Run(*arguments)
        try:
            run.until(lambda: run.packets)
            time.sleep(2)
            mishaps(run, stage, camera, disk)
            for _ in range(kills):
                time.sleep(dice.uniform(0, 2))
                run.process.kill()
                run.process.wait()
                match = Match.open(folder)
                last = list(footage(match).frames(match.summary.duration - 3))[-1].time
                print(f"killed at {match.summary.duration:.1f} s or within 1 s after; video to {last:.1f} s")
                run = Run(*arguments)
                print(f"packets again after {run.until(lambda run=run: run.packets):.1f} s")
                states = {(data[LEFT_SCORE], data[STOPPED]) for _, data in run.packets}
                check(states == {(1, 1)}, "the score stands, and the robots are stopped")
            run.process.send_signal(signal.SIGINT)
            check(run.process.wait() == 0, "it ended in order")
        finally:
            run.process.kill()
    match = Match.open(folder)
    check([(call.kind, call.team) for call in match.calls] == [("goal", "blue")], "the goal is the only call")
    print(f"{shutil.disk_usage(disk).used / 1e6:.0f} MB for {match.summary.duration:.0f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, tempfile.TemporaryDirectory() as data:
        os.environ["XDG_DATA_HOME"] = data
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400M", "tmpfs", scratch], check=True)
        try:
            main(Path(scratch), int(sys.argv[1]) if sys.argv[1:] else 8)
        finally:
            subprocess.run(["umount", "-l", scratch], check=True)
