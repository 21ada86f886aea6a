"""Whole simulated matches: led hands-free, or run by a simulated person and followed.

python -m tests.bench.matches lead|follow FIELD FIRST_SEED END_SEED [--half SECONDS] [--video FOLDER]

Without --video the rules get noisy positions, with jersey numbers unless --no-numbers is given.
"""

import argparse
from bisect import bisect
from collections import Counter
from dataclasses import replace

import numpy as np

from referee.game.book import RuleBook
from referee.game.log import GameLog
from referee.game.official import Official
from referee.geometry.field import Field
from referee.sim.world.observer import Observer
from referee.sim.world.orders import Orders
from referee.sim.world.teams import Kit, match_world
from referee.sim.world.umpire import Umpire
from tests.bench.marking import CROSSINGS, marked, print_table, share
from tests.bench.stage import PAIRS

STREAM, RATE, PLAYERS, BREAK = 4001, 15, 5, 90


def official_for(field, mode, **changes):
    book = RuleBook.load("spl-2025" if field.name.startswith("spl") else "hsl-2026").changed(**changes)
    return Official(field, GameLog(book, mode), hands_free=mode == "lead")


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
    """One match. `watch` takes what the referee under test makes of each frame."""

    def __init__(self, mode, field, seed, half):
        self.mode, self.half, self.rng = mode, half, np.random.default_rng((STREAM, seed))
        model = "nao" if field.name.startswith("spl") else "k1"
        kits = tuple(Kit(model, colour, self.rng) for colour in PAIRS[seed % len(PAIRS)])
        self.world = match_world(field, kits, PLAYERS, self.rng, RATE)
        self.official = official_for(field, mode, half_seconds=half, break_seconds=BREAK, players=PLAYERS)
        self._umpire = Umpire(self.world, self.rng)
        if mode == "follow":
            self._umpire.plan = self._umpire.match(half, BREAK)
            self.world.minds.append(self._umpire)
        self.history = []  # the time, the true orders, and the state under test

    @property
    def over(self):
        ended = self.official.state.over if self.mode == "lead" else self._umpire.plan is None
        return ended or self.world.time > 3 * self.half + 400

    def watch(self, scene):
        self.official.update(scene)
        if self.mode == "lead":
            self.world.orders = orders_of(self.official)
        self.history.append((scene.time, self.world.orders, self.official.state))

    def on_positions(self, numbers=True):
        observer, sides = Observer(self.world, self.rng, numbers), self.world.orders.sides
        while not self.over:
            self.world.run_until(self.world.time + 1 / RATE)
            scene = observer.scene()
            self.watch(replace(scene, sides=sides) if self.mode == "lead" else scene)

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
    options, marks = parser.parse_args(), []
    for seed in range(*options.seeds):
        print(f"\nSimulated match {seed} on {options.field.name}, {options.mode}", flush=True)
        trial = Trial(options.mode, options.field, seed, options.half)
        trial.on_positions(not options.no_numbers)
        marks += trial.report()
    print_table(marks)


if __name__ == "__main__":
    main()
