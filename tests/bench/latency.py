"""Dropped frames, and the time from a frame to its packet and its sound, at 1080p30 with recording on.

python -m tests.bench.latency [rtsp|http] [SECONDS] [VIDEO]        Linux, with espeak-ng and aplay

A camera in a process of its own loops the video (left out: the Sydney clip, or without ../shared the demo)
as H.264 over RTSP or MJPEG over HTTP, and a whole led match runs on it, in an off-screen window. A clip has
too few calls for a 99th percentile. So the rules run with their calls off, and about once a second, when they
are done with a frame, play is stopped or resumed. That takes a call's own way to the disk, the link and the
voice. Times count from just before the camera sends that frame.
"""

import multiprocessing
import os
import random
import socket
import sys
import tempfile
import threading
import time
from bisect import bisect_left
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from typing import get_args
from unittest.mock import patch

import cv2
import numpy as np
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from referee.ui.window import Window

from referee.game.actions import EnterSet, FreeBall, ResumePlay, StartSetPlay, StopPlay, Whistle
from referee.geometry.records import CallKind
from referee.link.target import Target
from referee.match.footage import footage
from referee.pipeline.job import Job, demo_clip
from referee.pipeline.refereeing import Referee
from referee.pipeline.settings import Settings
from referee.speech.delivery import Delivery
from referee.video.files import VideoFile
from referee.video.live import open_source
from tests.bench.sydney import CLIP
from tests.builders import STOPPED
from tests.cameras import NetworkCamera, encoder

SIZE, RATE, LOOP = (1920, 1080), 30, 360
BITS, CELL = 16, 16  # each frame bears its place in the loop, in a corner
QUALITY = {
    "rtsp": {"crf": "16", "g": "30", "maxrate": "12M", "bufsize": "4M"},
    "http": {"qmin": "4", "qmax": "4"},
}


def looped(video, protocol):
    """There and back again, so that nothing jumps."""
    frames, encode = (
        list(islice(VideoFile(video), LOOP // 2)),
        encoder(protocol, SIZE, RATE, **QUALITY[protocol]),
    )
    for place, frame in enumerate([*frames, *frames[::-1]]):
        y, u, v = (
            cv2.resize(p, (SIZE[0] // k, SIZE[1] // k))
            for p, k in zip((frame.y, frame.u, frame.v), (1, 2, 2), strict=True)
        )
        y[:CELL, : BITS * CELL] = np.repeat([235 if place >> bit & 1 else 16 for bit in range(BITS)], CELL)
        yield encode(replace(frame, y=y, u=u, v=v))


def place_of(frame):
    return sum(1 << bit for bit in range(BITS) if frame.y[CELL // 2, CELL * bit + CELL // 2] > 128)


def film(pipe, video, protocol):
    packets = list(looped(video, protocol))
    with NetworkCamera(protocol, lambda number: packets[number % LOOP], RATE) as camera:
        pipe.send((camera.address, 8e-6 * RATE * np.mean([len(packet) for packet in packets])))
        pipe.recv()
        pipe.send(list(dict(camera.sent).values()))


def receive(pipe, fifo):
    """Robots and loudspeaker: when each packet came, with its stop flag, and when each sound began."""
    packets, sounds = [], []

    def robots():
        while True:
            data = listener.recv(1000)
            packets.append((time.monotonic(), data[STOPPED]))

    def loudspeaker():
        while True:
            with fifo.open("rb", buffering=0) as samples:
                if samples.read(1):
                    sounds.append(time.monotonic())
                samples.readall()

    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        listener.bind(("127.0.0.1", 0))
        for job in (robots, loudspeaker):
            threading.Thread(target=job, daemon=True).start()
        pipe.send(listener.getsockname()[1])
        pipe.recv()
        pipe.send((packets, sounds))


def started(target, *arguments):
    ours, theirs = multiprocessing.Pipe()
    multiprocessing.get_context("spawn").Process(
        target=target, args=(theirs, *arguments), daemon=True
    ).start()
    return ours


def asked(pipe):
    pipe.send(None)
    return pipe.recv()


def refereed(job, seconds):
    """When each frame was done with, and its place in the loop; the calls, by their frames; the match."""
    done, calls, dice, kinds = [], [], random.Random(0), cycle((StopPlay, ResumePlay))
    due, run = 3.0, Referee.run  # the link listens first

    def timed_run(referee, show):
        def watch(frame, scene):
            nonlocal due
            if not referee.trouble:
                done.append((time.monotonic(), place_of(frame)))
                if frame.time >= due and referee.act(action := next(kinds)(frame.time)):
                    calls.append((len(done) - 1, isinstance(action, StopPlay)))
                    due = frame.time + dice.uniform(0.7, 1.1)
            show(frame, scene)
            if frame.time >= seconds:
                print(f"CPU time: {1000 * (time.process_time() - cpu) / len(done):.1f} ms a frame")
                referee.stop()

        for action in (StartSetPlay(0, "kick_off", "left"), EnterSet(0), Whistle(0), FreeBall(0)):
            referee.act(action)
        cpu = time.process_time()
        return run(referee, watch)

    application, window = QApplication(["referee", "-platform", "offscreen"]), Window()
    with patch.object(Referee, "run", timed_run):
        window.show_subject(job)
        window.show()
        feed, timer = window.page.feed, QTimer(interval=200)
        timer.timeout.connect(lambda: feed.ended and window.close() and application.quit())
        timer.start()
        application.exec()
    print(feed.notice or "No notice was given.")
    return done, calls, feed.match


def main(folder, protocol="rtsp", seconds="150", video=None):
    video = video or (CLIP if CLIP.exists() else demo_clip().name)
    os.mkfifo(fifo := folder / "loudspeaker")
    (folder / "alsa.conf").write_text(
        f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{fifo}" }}'
    )
    os.environ.update(ALSA_CONFIG_PATH=str(folder / "alsa.conf"), XDG_DATA_HOME=str(folder))
    camera, receiver = started(film, video, protocol), started(receive, fifo)
    (address, megabits), port = camera.recv(), receiver.recv()
    print(f"{Path(video).name} at 1920x1080, {RATE} frames a second, {megabits:.0f} Mbit/s over {protocol}")
    settings, target = (
        Settings.of(rules="hsl-2026", calls=dict.fromkeys(get_args(CallKind), "off")),
        Target.parse(f"127.0.0.1:{port}", "5,14"),
    )
    job = Job(open_source(address), folder / "match", settings, True, Delivery(), target)
    done, calls, match = refereed(job, float(seconds))
    sent, (packets, sounds) = asked(camera), asked(receiver)

    numbers = [(now := bisect_left(sent, end) - 1) - (now - place) % LOOP for end, place in done]
    came, saved = numbers[-1] - numbers[0] + 1, sum(1 for _ in footage(match).frames())
    print(f"{came} frames: {1 - len(done) / came:.2%} not refereed, {max(1 - saved / came, 0):.2%} not saved")
    delays = {
        "frame to decision, all frames": [end - sent[n] for (end, _), n in zip(done, numbers, strict=True)]
    }
    for name in ("frame to packet", "frame to sound"):
        delays[name] = []
    for index, stopped in calls:
        decided, begun = done[index][0], sent[numbers[index]]
        heard = (at for at, flag in packets if at > decided and flag == stopped)
        delays["frame to packet"].append(next(heard, np.inf) - begun)
        delays["frame to sound"].append(next((at for at in sounds if at > decided), np.inf) - begun)
    for name, values in delays.items():
        median, high, most = 1000 * np.quantile(values, (0.5, 0.99, 1), method="inverted_cdf")
        print(
            f"{name:30} n={len(values):<5} median {median:4.0f} ms, 99% {high:4.0f} ms, most {most:4.0f} ms"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch), *sys.argv[1:])
