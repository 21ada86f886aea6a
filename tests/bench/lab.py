"""Shots before a low camera, through `referee calibrate --marks` and `referee analyze`.

python -m tests.bench.lab FOLDER real          the two Booster clips
python -m tests.bench.lab FOLDER SEED...       simulated: even seeds score, odd ones stop short
"""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np

from referee import sim
from referee.geometry.field import Field
from referee.geometry.records import Sides
from referee.video.writer import write_video
from tests.bench.data import VIDEOS
from tests.vision.calibration.views import clicked, lab_camera

MARKS = Path(__file__).parents[1] / "vision/calibration/marks"
REFEREE = Path(sys.executable).with_name("referee")


def calls(video, marks, folder):
    camera, out = folder / f"{video.stem}.camera.json", folder / video.stem
    for arguments in (
        ("calibrate", video, "--marks", marks, "--out", camera),
        ("analyze", video, "--camera", camera, "--out", out),
    ):
        if (done := subprocess.run([REFEREE, *arguments], capture_output=True, text=True)).returncode:
            return done.stderr.strip()
    made = map(json.loads, (out / "calls.jsonl").read_text().splitlines())
    return [(call["kind"], call["team"], call["status"], round(call["time"], 2)) for call in made]


def simulated(seed, folder):
    """The clip, its marks, and the times of its goals."""
    rng = np.random.default_rng(seed)
    field = Field.load(("adultsize", "hsl-m")[seed // 2 % 2])
    camera, line = lab_camera(field, rng), field.half_length
    start = np.array([line - rng.uniform(2, 3), rng.uniform(-1, 1)])
    ball = sim.RollingBall(
        sim.BallActor(tuple(start), field.ball_diameter, sim.random_ball_look(rng, "fifa"))
    )
    striker = sim.Player(sim.RobotActor((start[0] - 0.6, start[1]), 0, sim.random_look("t1", rng, "red")))
    to = (line - 0.15 if seed % 2 else line + 0.45, rng.uniform(-0.8, 0.8))
    striker.kick(ball, to=to, arrival_speed=0 if seed % 2 else 0.5)
    play = sim.Play(field, Sides(left="red", right="blue"), ball, [striker])
    video, marks = folder / f"seed-{seed}.mp4", folder / f"seed-{seed}.marks.json"
    frames = sim.film(sim.Hall(camera, sim.Bodies(), rng), play, 7, 30, sim.random_optics(rng))
    write_video(video, frames, 30, comment="SIMULATED")
    marks.write_text(json.dumps(clicked(camera, rng) | {"like": field.name}))
    return video, marks, [round(event.time, 2) for event in play.events() if event.kind == "goal"]


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True)
    if sys.argv[2] == "real":
        for name in ("booster-goal", "booster-no-goal"):
            print(name, calls(VIDEOS / f"{name}.mp4", MARKS / f"{name}.json", folder))
    else:
        for seed in map(int, sys.argv[2:]):
            video, marks, goals = simulated(seed, folder)
            print(f"seed {seed}: goals at {goals};", calls(video, marks, folder))
