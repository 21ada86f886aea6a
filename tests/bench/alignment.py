"""Aligning a log with simulated recordings that start at an unknown time.

python -m tests.bench.alignment FIRST_SEED END_SEED [--seconds 300]

The recordings are noisy positions, with the whistles that are heard in a simulated sound track.
"""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from referee.game.controller.script import Script
from referee.geometry.field import Field
from referee.pipeline.alignment import Take, align
from referee.sim.sound import sound_track
from referee.sim.world.observer import Observer
from referee.video.frame import Frame
from referee.video.recording import Recording
from referee.video.sound import whistles
from referee.video.writer import write_video
from tests.bench.logbook import Logbook
from tests.bench.matches import RATE, Trial

# Whether there is sound, whether robots report, and the most by which a click trails the whistle.
CASES = {
    "sound, prompt clicks": (True, False, 0.0),
    "sound, late clicks": (True, False, 0.6),
    "sound, late clicks, reports": (True, True, 0.6),
    "silent, late clicks, reports": (False, True, 0.6),
    "silent, prompt clicks": (False, False, 0.0),
}


def heard(blasts, start, seconds, rng, folder):
    sound = sound_track([(time - start, length) for time, length in blasts if time > start], seconds, rng)
    pictures = [Frame.from_bgr(np.zeros((16, 16, 3), np.uint8))] * int(seconds)
    write_video(folder / "sound.mp4", pictures, 1, sound=sound)
    return whistles(Recording([folder / "sound.mp4"]))


def errors(seed, seconds, folder):
    field, rng = Field.load(("spl-2020", "hsl-s")[seed % 2]), np.random.default_rng((4002, seed))
    trial, launch, start = Trial("follow", field, seed, 300), rng.uniform(20, 900), rng.uniform(0, 450)
    world, scenes = trial.world, []
    books = {case: Logbook(world, rng, launch, delay, reports) for case, (_, reports, delay) in CASES.items()}
    observer = Observer(world, rng, numbers=False)
    while not trial.over:
        if start <= world.time < start + seconds:
            scenes.append(replace(observer.scene(), time=world.time - start, whistle=False))
        world.run_until(world.time + 1 / RATE)
    blasts, take = (
        heard(world.blasts, start, seconds, rng, folder),
        Take(0, seconds, lambda: (s for s in scenes), ""),
    )
    for case, book in books.items():
        script = Script.read(book.write(folder / "log.yaml"))
        evidence = align(script, field, [take], blasts if CASES[case][0] else [], None)
        yield case, script.offset - launch - start, evidence


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("seeds", type=int, nargs=2)
    parser.add_argument("--seconds", type=float, default=300)
    options, found = parser.parse_args(), {case: [] for case in CASES}
    for seed in range(*options.seeds):
        with tempfile.TemporaryDirectory() as folder:
            for case, error, evidence in errors(seed, options.seconds, Path(folder)):
                print(f"{seed} {case}: {error:+.2f} s, {evidence}", flush=True)
                found[case].append(abs(error))
    for case, misses in found.items():
        print(
            f"Simulated, {case}: {sum(np.less(misses, 0.2))} of {len(misses)} within 0.2 s,",
            f"worst {max(misses):.2f} s",
        )


if __name__ == "__main__":
    main()
