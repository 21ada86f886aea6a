"""Frames a second of `referee analyze` on 1080p at 20 Mbit/s, beside the peer and decoding alone.

python -m tests.bench.speed        needs pip install '.[bench]' and ../shared
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from referee import Match
from referee.video.files import VideoFile
from tests.bench.data import PEERS
from tests.bench.sydney import variant

PEER = PEERS / "yolov5n6.py"
REFEREE = Path(sys.executable).with_name("referee")
RUNS = 3


def measured(*command):
    """Seconds from start to exit, and the peak memory in MB."""
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"failed: {command}")
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def peer_rate():
    return 1000 / float(subprocess.run([sys.executable, PEER], capture_output=True, check=True).stdout)


def decoding_rate(clip):
    start = time.perf_counter()
    return sum(1 for _ in VideoFile(clip)) / (time.perf_counter() - start)


def main(folder):
    clip, camera, out = variant("1080p", folder), folder / "camera.json", folder / "match"
    analyze = (REFEREE, "analyze", clip, "--camera", camera, "--out", out)
    measured(REFEREE, "calibrate", clip, "--out", camera)
    measured(*analyze)  # the first run compiles
    runs = [(peer_rate(), decoding_rate(clip), *measured(*analyze)) for _ in range(RUNS)]
    peer, decoding, seconds, memory = map(statistics.median, zip(*runs, strict=True))
    frames = Match.open(out).summary.frames
    print(f"{frames} frames at {8e-6 * clip.stat().st_size / VideoFile(clip).duration:.1f} Mbit/s")
    for name, rate in (("peer", peer), ("decoding alone", decoding), ("analyze", frames / seconds)):
        print(f"{name:15} {rate:6.1f} frames/s {rate / peer:5.1f} times the peer")
    print(f"analyze took {seconds:.1f} s from start to exit, and {memory:.0f} MB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
