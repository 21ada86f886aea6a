"""The link and the voice at full length.

python -m tests.bench.link match PROTOCOL FIELD SEED [--half SECONDS]
python -m tests.bench.link voice
unshare -rn python -m tests.bench.link flood

match: a simulated match, led hands-free on noisy positions. The simulated robots do only what fourteen mock
robots decode, and those report their places, from which alone the referee has jersey numbers. A second
referee, with noise of its own, monitors the first.
voice: from a call to the start of its sound.
flood: `referee live` on the demo clip, without and with 5,000 datagrams a second on its ports.
"""

import argparse
import os
import random
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import numpy as np

from referee import Match
from referee.game.log import GameLog
from referee.game.official import Official
from referee.geometry.field import Field
from referee.geometry.records import Sides
from referee.link import clearance, roll
from referee.link.network import PORTS
from referee.link.protocols import PROTOCOLS, decode
from referee.link.reading import bulletin_of
from referee.pipeline.settings import Settings
from referee.sim.world.observer import Observer
from referee.sim.world.orders import Orders
from referee.sim.world.teams import Kit, match_world
from referee.speech.lines import ONE_WHISTLE, Line, Rank
from referee.speech.voice import Voice
from tests.builders import LEFT_SCORE, led
from tests.link.lab import enter_own_network
from tests.link.rig import TEAMS, Desk, all_follow, gist, loopback_target, packet, squad, udp, waiting

RATE, PLAYERS, COLOURS = 15, 7, ("blue", "red")
POSE_ERROR = 0.1  # metres


def orders_heard(robots, official, last):
    """People place the ball, and know a penalty that is served in place, by the referee's word."""
    belief, state = robots[0].belief, official.state
    sides = Sides(*COLOURS) if belief["left"] else Sides(*COLOURS).swapped()
    penalised = frozenset(shirt(robot) for robot in robots if robot.belief["penalised"])
    held = frozenset(
        (colour, number)
        for colour, number in penalised
        if state.team(sides.side_of(colour)).player(number).penalty.startswith("motion_in_s")
    )
    kicking = None if belief["kicks"] is None else "left" if belief["kicks"] == belief["left"] else "right"
    stage = belief["state"]
    set_play = belief["set_play"] or ("kick_off" if stage in ("ready", "set") else kicking and last.set_play)
    stopped = stage in ("ready", "playing") and not belief["moves"]
    return Orders(sides, stage, stopped, set_play, kicking, official.spot, penalised - held, held)


def shirt(robot):
    return COLOURS[TEAMS.index(robot.team)], robot.player


def report_places(world, robots, rng):
    walkers = {(walker.team, walker.number): walker for walker in world.robots}
    for robot in robots:
        walker = walkers[shirt(robot)]
        place = (
            -1000 * world.orders.end_of(walker.team) * (walker.place + complex(*rng.normal(0, POSE_ERROR, 2)))
        )
        robot.order("pose", place.real, place.imag, 0, int(walker.down))


def numbers_known(world, scene, known):
    """For each robot on its feet: right, wrong or None."""
    for walker in (walker for walker in world.robots if not walker.lift):
        nearest = min(scene.robots, key=lambda seen: abs(complex(*seen.position) - walker.place))
        yield known[nearest.id] == walker.number if nearest.id in known else None


def match(protocol, field, seed, half):
    clearance.LISTENING_SECONDS = roll.REPORT_SECONDS = 0  # the match runs faster than the clock
    rng, model = np.random.default_rng(seed), "nao" if field.name.startswith("spl") else "k1"
    world = match_world(field, tuple(Kit(model, colour, rng) for colour in COLOURS), PLAYERS, rng, RATE)
    book = Settings().rule_book(field).changed(half_seconds=half, break_seconds=90, players=PLAYERS)
    official, target = Official(field, GameLog(book, "lead"), hands_free=True), loopback_target(protocol)
    monitor, header = Official(field, GameLog(book)), "RGme" if protocol.league == "hl" else "RGTD"
    eyes, other_eyes = (Observer(world, rng, numbers=False) for _ in range(2))
    checks, numbers, agreed = 0, [], []
    with squad(target) as robots, closing(Desk(official.log, target, official.post)) as desk:
        while not official.state.over and world.time < 3 * half + 600:
            scene, desk.time, is_beat = eyes.scene(), world.time, world.ticks % (RATE // 2) == 0
            if has_changed := official.update(scene) or is_beat:
                desk.link.update(official.state)
                all_follow(robots, desk)
                world.orders, checks = orders_heard(robots, official, world.orders), checks + 1
                data = packet(official.state, protocol, header=header, time=world.time)
                monitor.post.bulletins.append(bulletin_of(*decode(data)))
            monitor.update(other_eyes.scene())
            if (
                has_changed and official.state.stage != "initial"
            ):  # until robots have changed ends, we have not
                agreed.append(gist(monitor.state) == gist(official.state))
            if is_beat:
                report_places(world, robots, rng)
                numbers += numbers_known(world, scene, official.numbers) if official.state.in_play else ()
            world.run_until(world.time + 1 / RATE)
    state, ending = official.state, "over" if official.state.over else "NOT OVER"
    goals = [sum((each.kind, each.team) == ("goal", team) for each in world.incidents) for team in COLOURS]
    right, wrong = (numbers.count(verdict) / len(numbers) for verdict in (True, False))
    print(f"{protocol.name}, simulated match {seed}: {world.time:.0f} s, {ending}, {len(state.calls)} calls")
    print(f"Score as the robots have it {robots[0].belief['score']}, true {goals}; notices {desk.told}")
    print(f"All 14 robots agreed at each of {checks} checks")
    print(f"Jersey numbers in play: {right:.1%} right, {wrong:.1%} wrong, the rest unknown")
    print(f"Outside initial, the monitor agreed at {sum(agreed)} of {len(agreed)} checks. It lists:")
    print(*(f"  {each.time:.0f} s: {each}" for each in monitor.state.differences), sep="\n")


def voice(count=100):
    """ALSA writes each sound into a file. A remark's player lingers, so that it must be cut off."""
    rng, waits = random.Random(0), {"in silence": [], "over another line": []}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        config, player, is_long = folder / "alsa.conf", folder / "aplay", folder / "long"
        config.write_text(
            f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{folder}/heard"; truncate false }}'
        )
        player.write_text(f'#!/bin/sh\n{shutil.which("aplay")} "$@"\n[ ! -e {is_long} ] || sleep 5\n')
        player.chmod(0o755)
        os.environ |= {"ALSA_CONFIG_PATH": str(config), "PATH": f"{folder}:{os.environ['PATH']}"}

        def wait_for(line):
            for heard in folder.glob("heard*"):
                heard.unlink()
            asked = time.monotonic()
            speaker.say(line)
            while not any(heard.stat().st_size for heard in folder.glob("heard*")):
                assert time.monotonic() - asked < 10, "no sound"
                time.sleep(0.002)
            return time.monotonic() - asked

        with closing(Voice(print)) as speaker:
            for index in range(count):
                time.sleep(0.8)
                if cuts_in := index % 2:
                    is_long.touch()
                    wait_for(Line("Red passes", Rank.COMMENTARY))
                    time.sleep(rng.uniform(0.05, 0.5))
                    is_long.unlink()
                call = Line("Goal blue", Rank.PLAY, ONE_WHISTLE if index % 4 > 1 else ())
                waits["over another line" if cuts_in else "in silence"].append(wait_for(call))
    for case, seconds in waits.items():
        median, slowest = 1000 * np.quantile(seconds, (0.5, 1))
        print(f"Start of sound {case}: median {median:.0f} ms, slowest of {len(seconds)} {slowest:.0f} ms")


def flood(folder, rate):
    rng, whole = random.Random(0), packet(led().state, teams=(7, 8), header="RGTD")
    junk = [b"", whole, whole[:-1], b"RGrt\x04" + bytes(27), b"RGme" + bytes(60_000)]
    junk += [rng.randbytes(rng.choice((1, 5, 8, 32, 118, 158, 198, 688, 1400))) for _ in range(45)]
    clip, heard, sent = files("referee.resources") / "demo.mp4", [], 0
    with udp() as robots, udp() as noise:
        link = "--practice", "--link", "control", "--to", "{}:{}".format(*robots.getsockname())
        command = [Path(sys.executable).with_name("referee"), "live", clip, "--headless", "--mute", *link]
        with subprocess.Popen([*command, "--out", folder], stdout=subprocess.DEVNULL) as referee:
            robots.recv(1000)
            start = time.monotonic()
            while referee.poll() is None:
                while sent < rate * (time.monotonic() - start):
                    noise.sendto(rng.choice(junk), ("127.0.0.1", rng.choice(PORTS[:3])))
                    sent += 1
                heard += [(time.monotonic(), data) for data in waiting(robots)]
                time.sleep(0.004)
    match, gap = Match.open(folder), max(b - a for (a, _), (b, _) in pairwise(heard))
    print(
        f"{sent} datagrams in {time.monotonic() - start:.0f} s: {match.summary.frames} frames, "
        f"calls {[call.kind for call in match.calls]}, score sent {heard[-1][1][LEFT_SCORE]}, "
        f"longest gap between packets {gap:.2f} s"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    trials = parser.add_subparsers(dest="trial", required=True)
    trials.add_parser("flood")
    trials.add_parser("voice")
    options = trials.add_parser("match")
    options.add_argument("protocol", choices=PROTOCOLS)
    options.add_argument("field", type=Field.load)
    options.add_argument("seed", type=int)
    options.add_argument("--half", type=int, default=300)
    given = parser.parse_args()
    if given.trial == "match":
        match(PROTOCOLS[given.protocol], given.field, given.seed, given.half)
    elif given.trial == "voice":
        voice()
    else:
        enter_own_network()
        for rate in (0, 5000):
            with tempfile.TemporaryDirectory() as folder:
                flood(folder, rate)


if __name__ == "__main__":
    main()
