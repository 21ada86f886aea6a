"""From frames to scenes."""

import math
from dataclasses import replace

import numpy as np

from referee.cascade.channels import Levels
from referee.geometry.camera import Camera
from referee.geometry.records import Obstacle, Robot, Scene, Sides
from referee.video.frame import Frame
from referee.vision.cloth import measure_cloths
from referee.vision.obstacles import ObstacleFinder
from referee.vision.picture import Picture, field_pixels, measure_levels
from referee.vision.teams import Teams
from referee.vision.tracking.ball import BallTracker
from referee.vision.tracking.ground_filter import as_point
from referee.vision.tracking.robots import RobotTracker

LEVELS_SECONDS = 0.1  # between measurements of the light


class Perception:
    """Feed it the frames of one camera, in order. Sizes that are left out follow the field."""

    def __init__(
        self,
        camera: Camera,
        robot_height: tuple[float, float] | None = None,
        ball_diameter: float | None = None,
        sides: Sides | None = None,
    ) -> None:
        self._robots = RobotTracker(camera, robot_height or camera.field.robot_height)
        self._ball = BallTracker(camera, ball_diameter or camera.field.ball_diameter)
        self._teams = Teams(camera.field, sides or Sides())
        self._finder = ObstacleFinder(camera)
        self._obstacles: tuple[Obstacle, ...] = ()
        self._turf = field_pixels(camera)
        self._levels: Levels | None = None
        self._measured = -math.inf

    def change_ends(self) -> None:
        """Keepers are known by their goals, so these must follow the teams at once."""
        self._teams.change_ends()

    def update(self, frame: Frame) -> Scene:
        if self._levels is None or frame.time - self._measured >= LEVELS_SECONDS:
            self._levels, self._measured = measure_levels(frame, self._turf), frame.time
        picture, last_scan = Picture(frame, self._levels), self._robots.scanned
        people = [obstacle.box for obstacle in self._obstacles]
        tracked = self._robots.update(picture, people)
        if scanned := self._robots.scanned > last_scan:
            cloths = measure_cloths(picture, np.reshape([own.ellipse for _, own in tracked], (-1, 3, 2)))
            seconds = min(frame.time - last_scan, 1.0)
            self._teams.update([track for track, _ in tracked], cloths, frame.time, seconds)
        robots = tuple(
            Robot(
                track.id,
                as_point(track.filter.place),
                as_point(track.filter.velocity),
                track.height,
                outline.box,
                self._teams.of(track.id),
                track.fallen,
                track.id in self._teams.in_doubt,
            )
            for track, outline in tracked
        )
        scene = self._ball.update(picture, robots, people, scanned)
        if scanned:
            self._obstacles = self._finder.find(picture, robots, scene.ball)
        return replace(scene, robots=robots, sides=self._teams.sides, obstacles=self._obstacles)
