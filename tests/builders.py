"""Small records, videos and match folders for the application's tests."""

import numpy as np

from referee.game.actions import EnterSet, FreeBall, MakeCall, NameTeams, StartSetPlay, Whistle
from referee.game.book import RuleBook
from referee.game.log import GameLog
from referee.geometry.camera import Camera, Lens
from referee.geometry.field import Field
from referee.geometry.records import Ball, Box, Call, Robot, Scene, Sides
from referee.match.destination import begin_match
from referee.match.layout import Summary
from referee.match.tracks import TrackWriter
from referee.stats.saving import save_statistics
from referee.video.frame import Frame
from referee.video.writer import write_video

SIDES = Sides("blue", "red")
SPL, HSL = RuleBook.load("spl-2025"), RuleBook.load("hsl-2026").changed(players=5)
SIZE = (320, 180)
RATE = 25
# Offsets in an HSL v20 control packet.
NUMBER, STOPPED, STATE, LEFT_TEAM, LEFT_SCORE, RIGHT_TEAM, RIGHT_SCORE = 5, 8, 10, 18, 22, 88, 92


def call(kind="goal", side="left", status="called", time=1.0, sides=SIDES, **more):
    team = sides.team(side)
    return Call(time, time + 0.2, kind, side, team, (4.6, 0.2), status, 0.9, "Why", "", **more)


def made(*arguments, **options):
    record = call(*arguments, **options)
    return MakeCall(record.decided, record)


def game(*actions, mode="follow", book=HSL):
    log = GameLog(book, mode, [NameTeams(0, SIDES)])
    for action in actions:
        assert log.append(action), action
    return log


def led(*actions, book=HSL):
    """A game that we lead, in open play from time 0 after blue's kick-off. Its first two calls are made."""
    start = StartSetPlay(0, "kick_off", "left"), EnterSet(0), Whistle(0), FreeBall(0)
    return game(*start, *actions, mode="lead", book=book)


def robot(position=(0.0, 0.0), team=None, fallen=False, number=1):
    return Robot(number, position, (0, 0), 0.6, Box(100, 60, 20, 40), team, fallen)


def ball(position):
    return Ball(position, (0, 0), (0.01, 0.01), 0.07, Box(200, 100, 6, 6))


def camera():
    lens = Lens(focal=1.0)
    return Camera(size=SIZE, lens=lens, position=(0, -5, 3), pan=0, tilt=0.6, field=Field.load("hsl-s"))


def write_clip(path, count=50, size=SIZE, rate=RATE, **encoder):
    """Noise, so that every frame takes room in the file; frame n's top half has the lightness 20 + 2n."""
    noise = np.random.default_rng(0)
    chroma = np.full((size[1] // 2, size[0] // 2), 128, np.uint8)

    def frame(index):
        y = noise.integers(100, 130, size[::-1], np.uint8)
        y[: size[1] // 2] = 20 + 2 * index
        return Frame(index, index / rate, y, chroma, chroma)

    write_video(path, map(frame, range(count)), rate, g="10", **encoder)
    return path


def number_shown(frame):
    return round((frame.y[:20].mean() - 20) / 2)


def cut_short(path, keep=0.5):
    path.write_bytes(path.read_bytes()[: int(keep * path.stat().st_size)])
    return path


def summary(source="video.mp4"):
    return Summary(sources=[str(source)], field="hsl-s", rules="hsl-2026", mode="follow")


def write_match(folder, source, *actions):
    """Two seconds in which a blue robot walks along +x at 1 m/s."""
    match = begin_match(folder, summary(source), camera(), HSL)
    tracks = TrackWriter(match.folder)
    for index in range(2 * RATE):
        scene = Scene(index / RATE, index, (robot((index / RATE, 1.0), "blue"),), ball((-2.0, -1.0)))
        tracks.add(scene)
    tracks.close()
    for action in (NameTeams(0, SIDES), *actions):
        match.act(action)
    save_statistics(match)
    match.note(status="complete", frames=2 * RATE, duration=scene.time)
    return match


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}
