"""The log that a GameController's operator would keep of a simulated match."""

import base64
import cmath
import json
import math
import struct

from referee.sim.world.places import point

SET_PLAYS = {"kick_off": "kickOff", "kick_in": "kickIn", "goal_kick": "goalKick", "corner_kick": "cornerKick"}
NUMBERS = {"home": 5, "away": 14}
ASTRAY, ASTRAY_SECONDS, LOST = 0.15, 8.0, 0.05  # a robot's error in metres, how long it lasts; the share lost


def _duration(seconds):
    return {"secs": int(seconds), "nanos": int(seconds % 1 * 1e9)}


class Logbook:
    """A mind that only looks. The log's clock is `offset` ahead of the world's.

    A click trails each whistle by up to `delay` seconds. With `reports`, robots send their places.
    """

    def __init__(self, world, rng, offset, delay=0.0, reports=False):
        self._world, self._rng, self._offset, self._delay, self._reports = world, rng, offset, delay, reports
        self._orders, self._home, self._phase = world.orders, world.orders.sides.left, "firstHalf"
        self._errors, self._entries = dict.fromkeys(world.robots, 0j), []
        self._teams = {"home": world.orders.sides.left, "away": world.orders.sides.right}
        world.minds.append(self)

    def __call__(self):
        world, before, now = self._world, self._orders, self._world.orders
        self._orders = now
        if now.sides != before.sides:
            self._phase = "secondHalf"
            self._act("switchHalf")
        elif now.stage != before.stage:
            self._enter(before, now)
        elif now.set_play != before.set_play and now.set_play:
            self._act("startSetPlay", side=self._team(now.takers), setPlay=self._set_play(now.set_play))
        elif now.set_play != before.set_play:
            self._act("finishSetPlay")
        elif now.stopped != before.stopped:
            self._act("stopPlay", resume=not now.stopped)
        for index, robot in enumerate(world.robots if self._reports else ()):
            if (world.ticks + 2 * index) % world.rate == 0:
                self._report(robot)

    def write(self, path):
        is_hsl, zero = self._world.league == "hsl", _duration(0)
        set_plays = {
            self._set_play(kind): {
                "duration": _duration(30),
                "readyDuration": _duration(45) if kind == "kick_off" else zero,
            }
            for kind in SET_PLAYS
        }
        competition = {
            "setPlays": set_plays,
            "penalties": {"motionInStop": {"duration": _duration(45), "incremental": False}}
            if is_hsl
            else {},
            "penaltyShots": 3,
            "suddenDeathPenaltyShots": 3,
            "penaltyShotDuration": _duration(30),
        }
        teams = {
            team: {"number": NUMBERS[team], "fieldPlayerColor": colour}
            for team, colour in self._teams.items()
        }
        game = {"teams": teams, "kickOffSide": "home", "sideMapping": "homeDefendsLeftGoal"}
        entries = [(0, "!metadata", {"params": {"competition": competition, "game": game}})]
        entries += sorted(self._entries, key=lambda entry: entry[0])
        lines = (
            f"- timestamp: {json.dumps(_duration(time))}\n  entry: {tag} {json.dumps(content)}\n"
            for time, tag, content in entries
        )
        path.write_text(
            "".join(lines) + f"- timestamp: {json.dumps(_duration(entries[-1][0] + 20))}\n  entry: end\n"
        )
        return path

    def _enter(self, before, now):
        if now.stage == "ready" and before.stage == "playing":
            scorers = next(team for team in self._teams.values() if team != now.takers)
            self._act("goal" if now.takers else "globalGameStuck", side=self._team(scorers))
        elif now.stage == "ready":
            self._act("startSetPlay", side=self._team(now.takers), setPlay="kickOff")
        else:
            kind = {"set": "waitForSetPlay", "playing": "freeSetPlay", "finished": "finishHalf"}[now.stage]
            self._act(kind, self._rng.uniform(0, self._delay) if now.stage == "playing" else 0)

    def _team(self, colour):
        return colour and ("home" if colour == self._home else "away")

    def _set_play(self, kind):
        return (
            "throwIn"
            if (kind, self._world.league) == ("kick_in", "hsl")
            else SET_PLAYS.get(kind, "noSetPlay")
        )

    def _act(self, kind, delay=0.0, **args):
        orders, time = self._world.orders, self._world.time + self._offset + delay
        state = {
            "phase": self._phase,
            "state": orders.stage,
            "setPlay": self._set_play(orders.set_play),
            "kickingSide": self._team(orders.takers),
            "stopped": orders.stopped,
            "teams": {team: {"players": []} for team in NUMBERS},
        }
        self._entries.append((time, "!action", {"source": "user", "action": {"type": kind, "args": args}}))
        self._entries.append((time, "!gameState", state))

    def _report(self, robot):
        rng, memory = self._rng, math.exp(-1 / ASTRAY_SECONDS)
        noise = complex(*rng.normal(0, ASTRAY * math.sqrt(1 - memory**2), 2))
        error = self._errors[robot] = memory * self._errors[robot] + noise
        error += cmath.rect(2, rng.uniform(0, math.tau)) * (rng.random() < LOST)
        x, y = point(-1000 * self._world.orders.end_of(robot.team) * (robot.place + error))
        packet = struct.pack(
            "<4sBBBBfff12x", b"RGrt", 4, robot.number, NUMBERS[self._team(robot.team)], 0, x, y, 0
        )
        time = self._world.time + 1 / self._world.rate + self._offset  # it has made this tick's step
        self._entries.append((time, "!statusMessage", {"data": base64.b64encode(packet).decode()}))
