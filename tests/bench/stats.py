"""Statistics against the truth of simulated matches, which a simulated person referees.

python -m tests.bench.stats FIELD FIRST_SEED END_SEED [--half SECONDS] [--video] [--log] [--keep FOLDER]
python -m tests.bench.stats FIELD FIRST_SEED END_SEED --standing

Without --video they come from noisy positions. With --log the game's state comes from its controller's log.
"""

import argparse
import tempfile
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

import referee
from referee import sim
from referee.geometry.field import Field
from referee.pipeline.session import Session
from referee.pipeline.settings import Settings
from referee.sim.sound import sound_track
from referee.sim.world.observer import Observer
from referee.video.writer import write_video
from tests.bench.chronicle import Chronicle
from tests.bench.data import NAO_MESH
from tests.bench.logbook import Logbook
from tests.bench.matches import RATE, Trial
from tests.bench.venues import ENCODER, miscalibrated, random_setting

SAME_TIME = 1.5  # seconds
KINDS = ("pass", "pass_completed", "shot", "shot_on_target", "fall")


def play_match(field, seed, half, folder, filmed, logged):
    """The match folder, and the truth."""
    rng, rehearsal = np.random.default_rng((4003, seed)), Trial("follow", field, seed, half)
    sides, launch = rehearsal.world.orders.sides, rng.uniform(20, 900)
    truth, book = Chronicle(rehearsal.world), Logbook(rehearsal.world, rng, launch)
    while not rehearsal.over:
        rehearsal.world.run_until(rehearsal.world.time + 1)
    options = {
        "left": sides.left,
        "right": sides.right,
        "gc_log": book.write(folder / "log.yaml") if logged else None,
    }
    world, seconds = Trial("follow", field, seed, half).world, rehearsal.world.time
    if filmed:
        if not (folder / "camera.json").exists():
            bodies = sim.Bodies(NAO_MESH if field.name.startswith("spl") else None)
            hall, optics, light = random_setting(field, np.vstack(field.lines[:2]), bodies, rng, half)
            frames = sim.film(hall, world.actors, seconds, RATE, optics, light)
            sound = sound_track(rehearsal.world.blasts, seconds, rng)
            write_video(folder / "match.mp4", frames, RATE, "SIMULATED", sound, **ENCODER)
            miscalibrated(hall.camera, rng).save(folder / "camera.json")
        match = referee.analyze(
            folder / "match.mp4", folder / "match", camera=folder / "camera.json", **options
        )
        if logged:
            print(f"The log is {match.summary.gc_offset - launch:+.2f} s off,", match.summary.gc_aligned_by)
        return match, truth
    settings, observer = Settings.of(**options, gc_offset=launch if logged else None), Observer(world, rng)
    session = Session(folder / "match", settings, "follow", field, ["positions.csv"], True)
    while world.time < seconds:
        session.see(replace(observer.scene(), sides=sides))
        world.run_until(world.time + 1 / RATE)
    session.finish("complete")
    return referee.Match.open(folder / "match"), truth


def marks(match, truth, by_team=True):
    """For each kind, how many were true, found, and both."""
    counts, found = Counter(), []
    for event in match.events():
        more = {
            "pass": event.outcome == "completed" and "pass_completed",
            "shot": event.outcome != "wide" and "shot_on_target",
        }
        found += [
            (event.time, kind, event.team) for kind in (event.kind, more.get(event.kind)) if kind in KINDS
        ]
    counts.update((kind, "found") for _, kind, _ in found)
    for time, kind, team in truth.deeds():
        alike = (own for own in found if own[1] == kind and (own[2] == team or not by_team))
        own = min(alike, key=lambda own: abs(own[0] - time), default=None)
        counts[kind, "true"] += 1
        if own and abs(own[0] - time) < SAME_TIME:
            found.remove(own)
            counts[kind, "both"] += 1
    return counts


def standing(field, seed, folder):
    """The metres that each of ten robots, all over the field, seems to walk in standing for ten minutes."""
    world = Trial("lead", field, seed, 600).world
    rng, world.minds = np.random.default_rng((4004, seed)), []
    for robot in world.robots:
        robot.place = complex(*rng.uniform(-1, 1, 2) * (field.half_length, field.half_width))
    observer, session = (
        Observer(world, rng),
        Session(folder, Settings(), "practice", field, ["positions.csv"]),
    )
    while world.time < 600:
        session.see(observer.scene())
        world.run_until(world.time + 1 / RATE)
    session.finish("complete")
    return [
        row.value
        for row in referee.Match.open(folder).statistics
        if row.statistic == "distance" and row.player
    ]


def f1(counts, kind):
    return 2 * counts[kind, "both"] / max(counts[kind, "true"] + counts[kind, "found"], 1)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("field", type=Field.load)
    parser.add_argument("seeds", type=int, nargs=2)
    parser.add_argument("--half", type=int, default=600)
    parser.add_argument("--video", action="store_true")
    parser.add_argument("--log", action="store_true")
    parser.add_argument("--standing", action="store_true")
    parser.add_argument("--keep", type=Path)
    cv2.setNumThreads(1)
    options, strict, teamless = parser.parse_args(), Counter(), Counter()
    for seed in range(*options.seeds):
        with tempfile.TemporaryDirectory() as scratch:
            folder = (options.keep or Path(scratch)) / f"{options.field.name}-{seed}"
            folder.mkdir(parents=True, exist_ok=True)
            if options.standing:
                print(f"Simulated, {seed}: metres walked in standing", standing(options.field, seed, folder))
                continue
            match, truth = play_match(options.field, seed, options.half, folder, options.video, options.log)
            ours = {(row.statistic, row.team): row.value for row in match.statistics if row.player is None}
            print(
                f"Simulated match {seed}: {ours['time_in_play', '']:.0f} s in play,",
                f"{ours['ball_contested_time', '']:.0f} s contested,",
                f"ball seen {ours['ball_seen', '']:.0f}%",
            )
            for team, metres in truth.distances().items():
                share = ours["possession", team] - truth.possession().get(team, 0)
                print(
                    f"  {team}: distance {ours['distance', team] / metres - 1:+.1%}, possession {share:+.1f}"
                )
            strict, teamless = strict + marks(match, truth), teamless + marks(match, truth, False)
    for kind in KINDS if strict else ():
        counted = f"{strict[kind, 'true']} true, {strict[kind, 'found']} found"
        print(f"{kind}: {counted}, F1 {f1(strict, kind):.3f}; whatever the team, {f1(teamless, kind):.3f}")


if __name__ == "__main__":
    main()
