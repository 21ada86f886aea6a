"""Scripted play on hsl-s (9 m by 6), with blue defending the left goal. Places are complex numbers."""

import numpy as np

import referee
from referee.game.actions import NameTeams
from referee.geometry.records import Ball, Box, Robot, Scene
from referee.match.destination import begin_match
from referee.match.tracks import TrackWriter
from referee.stats.saving import save_statistics
from tests.builders import HSL, SIDES, camera, made, summary

FRICTION = 0.5
TEAMS = {"b": "blue", "r": "red", "x": None}


def rolling(start, *kicks):
    """Each kick is a time, where the ball would come to rest, and perhaps after how far it is stopped."""

    def place(time):
        ball = start
        for when, target, *stopped in kicks:
            if time < when:
                break
            length, way = abs(target - ball), (target - ball) / abs(target - ball)
            speed = (2 * FRICTION * length) ** 0.5
            elapsed = min(max(time - when, 0), speed / FRICTION)
            ball += way * min([speed * elapsed - FRICTION * elapsed**2 / 2, *stopped])
        return ball

    return place


def walking(*keys):
    """Times and places, in turn."""
    return lambda time: complex(np.interp(time, keys[::2], keys[1::2]))


def scenes(seconds, robots, ball=None, down=(), rate=15, jitter=0.005):
    """`robots` maps names such as b2 to a place, or to a function of time that may give None.

    A letter after the number makes it another track. `down` holds a name, a start and a stop.
    """
    noise = np.random.default_rng(0)

    def seen(where, time):
        place = where(time) if callable(where) else where
        return None if place is None else tuple(noise.normal((place.real, place.imag), jitter))

    for frame in range(round(seconds * rate) + 1):
        time, bodies = frame / rate, []
        for track, (name, where) in enumerate(robots.items(), 1):
            fallen = any(own == name and start <= time < stop for own, start, stop in down)
            if place := seen(where, time):
                box = Box(160 + 25 * place[0], 60, 20, 40)
                bodies.append(
                    Robot(track, place, (0, 0), 0.8, box, TEAMS[name[0]], fallen, player=int(name[1]) or None)
                )
        place = seen(ball, time)
        yield Scene(
            time, frame, tuple(bodies), place and Ball(place, (0, 0), (0.01, 0.01), 0.07, Box(200, 100, 6, 6))
        )


def folder_of(folder, shown, *actions, source="video.mp4"):
    match = begin_match(folder, summary(source), camera(), HSL)
    tracks, time = TrackWriter(folder), 0
    for scene in shown:
        tracks.add(scene)
        time = scene.time
    tracks.close()
    for action in (NameTeams(0, SIDES), *actions):
        assert match.act(action), action
    match.note(status="complete", duration=time)
    save_statistics(match)
    return referee.Match.open(folder)


def totals(match):
    return {(row.statistic, row.team, *filter(None, [row.player])): row.value for row in match.statistics}


ATTACK_ROBOTS = {
    "b2": -1.25,
    "b3": walking(6, 1.2 + 1.25j, 7, 0.77 + 1.08j, 9, 0.77 + 1.08j, 14, 3.4 + 1.2j, 16, 3.65 + 0.2j),
    "r1": walking(12, 4.2 + 0.13j, 14, 4.2 - 0.9j),
    "r4": -2 - 2j,
}
ATTACK_BALL = rolling(-1, (1, 1 + 1j), (8, 6.4 - 0.5j, 3.03), (17, 5.2 + 0.2j, 1))
ATTACK_GOAL = made(time=17.9, status="proposed")


def attack():
    """Blue 2 passes at 1 s. Blue 3 shoots at 8 s, red 1 saves, and blue 3 scores at 17 s. Red 4 falls."""
    return scenes(20, ATTACK_ROBOTS, ATTACK_BALL, [("r4", 3, 7)])
