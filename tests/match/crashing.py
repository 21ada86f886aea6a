"""For test_crashes: several times over, goes on with a match, announces calls, and is killed."""

import os
import random
import signal
import sys
import time
from itertools import count
from pathlib import Path

import numpy as np

from referee import Match
from referee.geometry.records import Scene
from referee.pipeline.session import Session
from referee.pipeline.settings import Settings
from referee.video.frame import Frame
from referee.video.recorder import Recorder
from tests.builders import SIZE, camera, made, robot


def play(folder, started):
    earlier = Match.open(folder) if folder.exists() else None
    session = Session(folder, Settings(), "practice", camera(), ["0"], earlier=earlier, warn=sys.exit)
    session.listeners.append(lambda _, after: os.write(1, b"%d\n" % len(after.calls)))
    recorder, chroma = Recorder(folder, sys.exit), np.full((SIZE[1] // 2, SIZE[0] // 2), 128, np.uint8)
    for index in count(session.tracks.last_frame + 1):
        now = session.time + 0.04
        session.see(Scene(now, index, (robot((index % 100 / 100, 0), "blue"),)))
        recorder.add(Frame(index, now, np.full(SIZE[::-1], 20 + 2 * (index % 100), np.uint8), chroma, chroma))
        if index % 5 == 0:
            session.act(made(time=now - 0.2))
        if sum(part.stat().st_size > 3000 for part in folder.glob("video-*")) > started[1]:
            os.write(started[0], b".")
        time.sleep(0.002)


def main(folder, rounds):
    dice = random.Random(0)
    for turn in range(rounds):
        told, tell = os.pipe()
        if (child := os.fork()) == 0:
            play(folder, (tell, turn))
        os.close(tell)
        assert os.read(told, 1)
        time.sleep(dice.uniform(0, 0.1))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        print("kept", len(Match.open(folder).calls), flush=True)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))
