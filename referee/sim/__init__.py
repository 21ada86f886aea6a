"""Simulated matches with exact truth: pictures to train detectors on, clips to test on, and the demo."""

from referee.sim.actors import Actor, BallActor, Bodies, PersonActor, RobotActor, random_person
from referee.sim.cameras import onboard_camera, overview_camera, random_camera
from referee.sim.filming import Script, film
from referee.sim.hall import Hall, Picture, Sighting
from referee.sim.looks import Look, Model, random_ball_look, random_look, random_shade
from referee.sim.optics import Optics, random_optics
from referee.sim.play import Event, Play
from referee.sim.player import Player
from referee.sim.poses import LYING, STANDING, Pose, random_pose, walking
from referee.sim.rolling import RollingBall

__all__ = [
    "LYING",
    "STANDING",
    "Actor",
    "BallActor",
    "Bodies",
    "Event",
    "Hall",
    "Look",
    "Model",
    "Optics",
    "PersonActor",
    "Picture",
    "Play",
    "Player",
    "Pose",
    "RobotActor",
    "RollingBall",
    "Script",
    "Sighting",
    "film",
    "onboard_camera",
    "overview_camera",
    "random_ball_look",
    "random_camera",
    "random_look",
    "random_optics",
    "random_person",
    "random_pose",
    "random_shade",
    "walking",
]
