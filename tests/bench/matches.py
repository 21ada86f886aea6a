"""Whole simulated matches: led hands-free, or run by a simulated person and followed.

python -m tests.bench.matches lead|follow FIELD FIRST_SEED END_SEED [--half SECONDS] [--video FOLDER]

Without --video the rules get noisy positions, with jersey numbers unless --no-numbers is given.
"""

import argparse
import math
import tempfile
from bisect import bisect
from collections import Counter
from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from referee import sim
from referee.game.book import RuleBook
from referee.game.log import GameLog
from referee.game.official import Official
from referee.geometry.field import Field
from referee.pipeline.refereeing import Referee
from referee.pipeline.settings import Settings
from referee.sim.sound import sound_track
from referee.sim.world.observer import Observer
from referee.sim.world.orders import Orders
from referee.sim.world.teams import Kit, match_world
from referee.sim.world.umpire import Umpire
from referee.video.recording import Recording
from referee.video.writer import write_video
from referee.vision.perception import Perception
from tests.bench.data import NAO_MESH
from tests.bench.marking import CROSSINGS, marked, print_table, share
from tests.bench.stage import PAIRS
from tests.bench.venues import ENCODER, miscalibrated, random_setting

STREAM, RATE, PLAYERS, BREAK = 4001, 15, 5, 90
STALLED = BREAK + 110  # seconds without play, after which a led match is given up


def official_for(field, mode, **changes):
    book = RuleBook.load("spl-2025" if field.name.startswith("spl") else "hsl-2026").changed(**changes)
    return Official(field, GameLog(book, mode), hands_free=mode == "lead", hears=mode == "follow")


def orders_of(official):
    """All that the robots and the crew learn from the referee under test."""
    state = official.state
    penalties = {
        (state.sides.team(side), number): player.penalty
        for side in ("left", "right")
        for number, player in enumerate(state.team(side).players[:PLAYERS], 1)
        if player.penalty
    }
    held = frozenset(
        shirt for shirt, kind in penalties.items() if kind in ("motion_in_set", "motion_in_standby")
    )
    removed = frozenset(penalties) - held
    return Orders(
        state.sides, state.stage, state.stopped, state.set_play, state.kicking, official.spot, removed, held
    )


class Trial:
    """One match."""

    def __init__(self, mode, field, seed, half):
        self._as_given = self.mode, self.field, self.seed, self.half = mode, field, seed, half
        rng, model = self._rng(0), "nao" if field.name.startswith("spl") else "k1"
        kits = tuple(Kit(model, colour, rng) for colour in PAIRS[seed % len(PAIRS)])
        self.world = match_world(field, kits, PLAYERS, self._rng(1), RATE)
        self.official = official_for(field, mode, half_seconds=half, break_seconds=BREAK, players=PLAYERS)
        self._umpire, self._sides = Umpire(self.world, self._rng(2)), self.world.orders.sides
        if mode == "follow":
            self._umpire.plan = self._umpire.match(half, BREAK)
            self.world.minds.append(self._umpire)
        self._played = 0.0 if mode == "lead" else math.inf  # when the ball was last in play
        self.history = []  # the time, the true orders, and the state under test

    def _rng(self, purpose):
        return np.random.default_rng((STREAM, self.seed, purpose))

    @property
    def over(self):
        ended = self.official.state.over if self.mode == "lead" else self._umpire.plan is None
        return ended or self.world.time - self._played > STALLED

    def _note(self, time):
        self.world.run_until(time)
        if self.mode == "lead":
            self.world.orders = orders_of(self.official)
            self._played = time if self.world.orders.in_play else self._played
        self.history.append((time, self.world.orders, self.official.state))

    def on_positions(self, numbers=True):
        observer = Observer(self.world, self._rng(3), numbers)
        while not self.over:
            self.official.update(replace(observer.scene(), sides=self._sides))
            self._note(self.world.time)
            self.world.run_until(self.world.time + 1 / RATE)

    def on_video(self, folder):
        """A led match reacts to the referee, so its frames are not encoded. A followed one is kept."""
        rng, corners = self._rng(4), np.vstack(self.field.lines[:2])
        bodies = sim.Bodies(NAO_MESH if self.field.name.startswith("spl") else None)
        hall, optics, light = random_setting(self.field, corners, bodies, rng, self.half)
        camera = miscalibrated(hall.camera, rng)
        if self.mode == "lead":
            perception = Perception(camera, sides=self._sides)
            for frame in sim.film(hall, self.world.actors, 3 * self.half + 600, RATE, optics, light):
                self.official.update(perception.update(frame))
                self._note(frame.time)
                if self.over:
                    return
            return
        clip = folder / f"{self.field.name}-{self.seed}-{self.half}.mp4"
        if not (camera_file := clip.with_suffix(".camera.json")).exists():
            rehearsal = Trial(*self._as_given)
            while not rehearsal.over:
                rehearsal.world.run_until(rehearsal.world.time + 1)
            seconds = rehearsal.world.time
            frames = sim.film(hall, Trial(*self._as_given).world.actors, seconds, RATE, optics, light)
            write_video(
                clip, frames, RATE, "SIMULATED", sound_track(rehearsal.world.blasts, seconds, rng), **ENCODER
            )
            camera.save(camera_file)
        with tempfile.TemporaryDirectory() as out:
            settings = Settings.of(camera=camera_file, left=self._sides.left, right=self._sides.right)
            run = Referee(Recording([clip]), Path(out), settings)
            self.official = run.official
            run.run(lambda frame, _: self._note(frame.time))

    def report(self):
        """Prints each fault and a summary, and returns the marks."""
        self.world.run_until(self.world.time + 1)  # for the witness to note the last order
        times, state = [time for time, _, _ in self.history], self.official.state
        marks = marked(
            state.calls, self.world.incidents, lambda time: self.history[bisect(times, time) - 1][1].sides
        )
        for mark in sorted(marks, key=lambda mark: mark.call.decided if mark.call else mark.incident.time):
            if not mark.right:
                print("  ", mark)
        playing = [(true, own) for _, true, own in self.history if true.stage in ("ready", "set", "playing")]
        minutes = len(playing) / RATE / 60
        goals = Counter(own.team for own in self.world.incidents if own.kind == "goal")
        scores = [
            f"{state.sides.team(side)} {state.score(side)} (true {goals[state.sides.team(side)]}, "
            f"unconfirmed {state.unconfirmed(side)})"
            for side in ("left", "right")
        ]
        if self.mode == "lead" and not state.over:
            print(f"Stalled from {self._played:.0f} s:", self.world.orders)
        false = sum(mark.outright and not mark.right for mark in marks)
        proposals = sum(mark.call is not None and not mark.outright for mark in marks)
        crossings = [mark for mark in marks if mark.incident and mark.incident.kind in CROSSINGS]
        print(f"{minutes:.1f} minutes, {'over' if state.over else 'NOT OVER'}:", *scores)
        print(f"False or wrong outright calls: {false}, {10 * false / minutes:.2f} in 10 minutes")
        print(f"Proposals: {proposals}, {proposals / minutes:.2f} a minute")
        print("Goals and outs right:", share(mark.right for mark in crossings))
        if self.mode == "follow":
            print("Stage right:", share(true.stage == own.stage for true, own in playing))
            same = (_situation(true) == _situation(own) for true, own in playing)
            print("Stage, set play and kicking team right:", share(same))
        return marks


def _situation(state):
    return state.stage, state.set_play, state.kicking


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("mode", choices=("lead", "follow"))
    parser.add_argument("field", type=Field.load)
    parser.add_argument("seeds", type=int, nargs=2)
    parser.add_argument("--half", type=int, default=600)
    parser.add_argument("--no-numbers", action="store_true")
    parser.add_argument("--video", type=Path)
    cv2.setNumThreads(1)
    options, marks = parser.parse_args(), []
    for seed in range(*options.seeds):
        print(f"\nSimulated match {seed} on {options.field.name}, {options.mode}", flush=True)
        trial = Trial(options.mode, options.field, seed, options.half)
        if options.video:
            options.video.mkdir(parents=True, exist_ok=True)
            trial.on_video(options.video)
        else:
            trial.on_positions(not options.no_numbers)
        marks += trial.report()
    print_table(marks)


if __name__ == "__main__":
    main()
