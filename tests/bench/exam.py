"""Calls and tracks on simulated clips in random halls, with the true camera.

python -m tests.bench.exam FOLDER FIRST_SEED END_SEED

The clips stay in FOLDER, so that a second run only referees them.
"""

import json
import sys
import tempfile
from collections import Counter
from dataclasses import asdict, replace
from pathlib import Path

import referee
from referee import sim
from referee.training.scoring import Count
from referee.video.writer import write_video
from tests.bench.data import NAO_MESH
from tests.bench.scenarios import RATE, scenario
from tests.bench.scoring import paired

CAMERA_ERROR = 0.02  # what a calibration on real footage reports


def filmed(seed, folder, bodies):
    """The clip's path and its truth."""
    clip, truth = folder / f"{seed}.mp4", folder / f"{seed}.truth.json"
    if not truth.exists():
        kind, hall, play, optics, seconds = scenario(seed, bodies)
        frames = sim.film(hall, play, seconds, RATE, replace(optics, noise=min(optics.noise, 2)))
        write_video(clip, frames, RATE, "SIMULATED", crf="23")
        hall.camera.model_copy(update={"error": CAMERA_ERROR}).save(clip.with_suffix(".camera.json"))
        samples = {time: _robots(hall, play, time) for time in range(1, int(seconds))}
        events = [asdict(event) for event in play.events()]
        truth.write_text(json.dumps({"kind": kind, "events": events, "samples": samples}))
    return clip, json.loads(truth.read_text())


def _robots(hall, play, time):
    return [
        {
            "box": seen.box,
            "hidden": seen.visible < 0.5 or seen.cut_off,
            "team": player.actor.look.jersey,
            "fallen": player.is_fallen(time),
        }
        for player, seen in zip(play.players, hall.draw(play(time)).sightings[1:], strict=True)
    ]


def verdict(calls, events):
    """One word for how a clip was judged."""
    if len(calls) > len(events):
        return f"false, {max(calls, key=lambda call: call.status == 'called').status}"
    if not calls:
        return "missed" if events else "rightly silent"
    (call,), (event,) = calls, events
    right = (call.kind, call.team) == (event["kind"], event["team"]) and abs(call.time - event["time"]) < 1
    return f"{'right' if right else 'wrong'}, {call.status}"


def examine(folder, seeds):
    bodies, verdicts, right = sim.Bodies(NAO_MESH if NAO_MESH.exists() else None), Counter(), Counter()
    robots = Count()
    for seed in seeds:
        clip, truth = filmed(seed, folder, bodies)
        with tempfile.TemporaryDirectory() as out:
            match = referee.analyze(clip, out, camera=clip.with_suffix(".camera.json"))
            for time, true in truth["samples"].items():
                rows = [row for row in match.tracks.at(float(time)) if row.object == "robot"]
                boxes, hidden = [robot["box"] for robot in true], [robot["hidden"] for robot in true]
                pairs, count = paired([row.box for row in rows], boxes, hidden)
                robots += count
                for key in ("team", "fallen"):
                    right[key] += sum(getattr(rows[found], key) == true[index][key] for found, index in pairs)
        word = verdict(match.calls, truth["events"])
        verdicts[word] += 1
        calls = [f"{call.words} at {call.time:.1f} s. {call.reason}" for call in match.calls]
        print(f"{seed:3} {truth['kind']:14} {match.summary.field:9} {word:16}", *calls, flush=True)
    print(f"Simulated footage: {dict(verdicts)}")
    print(
        f"Robots {robots}",
        *(f"{key} right {count / robots.hits:.1%}" for key, count in right.items()),
        sep=", ",
    )


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    examine(Path(sys.argv[1]), range(*map(int, sys.argv[2:])))
