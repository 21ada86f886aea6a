"""The bundled clip and its truth. `python -m referee.sim.demo` writes both into the package's resources."""

import json
from collections.abc import Iterator
from dataclasses import asdict, replace
from importlib.resources import files
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from referee.geometry.field import Field
from referee.geometry.records import Colour, Point, Sides
from referee.sim.actors import BallActor, Bodies, PersonActor, RobotActor
from referee.sim.cameras import overview_camera
from referee.sim.filming import film
from referee.sim.hall import Hall
from referee.sim.looks import random_ball_look, random_clothes, random_look
from referee.sim.play import Play
from referee.sim.player import Player
from referee.sim.poses import KEEPING, STANDING, Pose
from referee.sim.rolling import RollingBall
from referee.video.frame import Frame
from referee.video.writer import write_video

SECONDS, RATE = 21, 30
SAMPLE_EVERY = 15  # frames
HALL_SEED, TEAM_SEED, CLOTHES_SEED = 5, 38, 25
TURF = np.array([0.2, 0.52, 0.24])
SHADES = {"blue": (0.1, 0.3, 0.85), "red": (0.82, 0.1, 0.12)}
NOTICE = "SIMULATED footage, not a real match. Booster K1 model (c) 2025 BoosterRobotics, BSD-3-Clause."


def demo_play() -> Play:
    """Red clears the ball over the far touchline, a defender falls, and blue scores after the kick-in."""
    field, rng = Field.load("hsl-s"), np.random.default_rng(TEAM_SEED)
    ball = RollingBall(BallActor((-1.1, -0.4), field.ball_diameter, random_ball_look(rng, "spl")))

    def team(colour: Colour, heading: float, *places: Point) -> list[Player]:
        # One seed gives every robot the same shell.
        looks = (
            random_look("k1", np.random.default_rng(TEAM_SEED), colour, number, SHADES[colour])
            for number in range(1, len(places) + 1)
        )
        return [Player(RobotActor(place, heading, look)) for place, look in zip(places, looks, strict=True)]

    blue = team("blue", 0, (-4.1, 0.1), (-1.55, -0.75), (-2.9, 1.6), (-2.9, -1.6))
    red = team("red", np.pi, (4.1, 0.0), (2.7, 0.4), (1.2, -2.4), (3.0, 2.2))
    clothes = random_clothes(np.random.default_rng(CLOTHES_SEED))
    assistant = Player(PersonActor((-2.6, 3.85), -np.pi / 2, clothes, Pose()))
    restart, shot = (-0.9, field.half_width), (2.7, 0.0)

    blue[1].kick(ball, to=(1.3, 1.3))
    red[1].wait_until(0.8).kick(ball, to=(-1.2, 3.5), not_before=4.4)
    assistant.wait_until(6.3).kick(ball, to=restart, not_before=8.6)
    blue[2].wait_until(1.5).walk_to((-2.2, 1.9), facing=(1.3, 1.3)).wait_until(7.8).walk_to((-1.9, 2.5))
    blue[2].kick(ball, to=shot, not_before=11.2).walk_to((0.9, 2.4), facing=(4.5, 0))
    blue[1].walk_to((-0.5, -0.9), facing=restart).wait_until(8).walk_to((1.6, -0.4), facing=restart)
    blue[1].wait_until(14.3).kick(ball, to=(4.97, -0.1), arrival_speed=1.3)
    blue[1].wait_until(18.2).walk_to((1.2, -0.5))

    assistant.walk_to((-2.6, 3.8), facing=(1, 0))
    blue[0].wait_until(3).walk_to((-3.9, 0.4), facing=restart)
    blue[3].wait_until(2).walk_to((-2.0, -1.2), facing=restart).wait_until(11).walk_to((-0.9, -1.5))
    red[0].wait_until(9).walk_to((4.15, 0.65), facing=restart).wait_until(14).walk_to(facing=shot)
    red[0].wait_until(16.2).take_pose(KEEPING).wait_until(18).take_pose(STANDING, 0.8)
    red[1].wait_until(7).walk_to((1.3, 1.9), facing=restart).wait_until(14).walk_to((1.8, 1.3), facing=shot)
    red[2].wait_until(3).walk_to((2.3, -2.2), (1.6, -2.0), speed=0.5).fall(lying_for=4)
    red[2].walk_to(facing=shot)
    red[3].wait_until(5).walk_to((2.9, 2.6), facing=restart).wait_until(13).walk_to((3.6, 2.0), facing=shot)
    return Play(field, Sides("blue", "red"), ball, [*blue, *red, assistant])


def demo_hall(field: Field) -> Hall:
    return Hall(overview_camera(field), Bodies(), np.random.default_rng(HALL_SEED), clutter=0.3, turf=TURF)


def demo_truth(play: Play, hall: Hall) -> dict[str, Any]:
    robots = {i: player for i, player in enumerate(play.players, 1) if isinstance(player.actor, RobotActor)}
    samples = []
    for frame in range(0, SECONDS * RATE, SAMPLE_EVERY):
        time = frame / RATE
        actors = play(time)
        seen = [
            {"position": actor.position, "box": sighting.box, "visible": sighting.visible}
            for actor, sighting in zip(actors, hall.draw(actors).sightings, strict=True)
        ]
        states = [
            {"id": i, "team": player.actor.look.jersey, "fallen": player.is_fallen(time), **seen[i]}
            for i, player in robots.items()
        ]
        samples.append({"time": time, "frame": frame, "ball": seen[0], "robots": states})
    falls = [
        {"id": i, "team": player.actor.look.jersey, "down": down, "up": up}
        for i, player in robots.items()
        for down, up in player.falls
    ]
    events = [asdict(event) for event in play.events()]
    measured = json.dumps({"events": events, "falls": falls, "samples": samples})
    return {
        "version": 1,
        "simulated": True,
        "camera": hall.camera.model_dump(mode="json"),
        "sides": asdict(play.sides),
        **json.loads(measured, parse_float=lambda digits: round(float(digits), 3)),
    }


def demo_frames(play: Play, hall: Hall) -> Iterator[Frame]:
    label = np.full((40, 190), 24, np.uint8)
    cv2.putText(label, "SIMULATED", (14, 29), cv2.FONT_HERSHEY_DUPLEX, 0.85, 235, 2, cv2.LINE_AA)
    rows, columns = label.shape
    for frame in film(hall, play, SECONDS, RATE):
        y, u, v = frame.y.copy(), frame.u.copy(), frame.v.copy()
        y[:rows, :columns] = label
        u[: rows // 2, : columns // 2] = v[: rows // 2, : columns // 2] = 128
        yield replace(frame, y=y, u=u, v=v)


def write_demo(folder: Path) -> None:
    play = demo_play()
    hall = demo_hall(play.field)
    write_video(folder / "demo.mp4", demo_frames(play, hall), RATE, NOTICE, crf="22", preset="medium", g="60")
    (folder / "demo.truth.json").write_text(json.dumps(demo_truth(play, hall)) + "\n", encoding="utf-8")


if __name__ == "__main__":
    write_demo(Path(str(files("referee.resources"))))
