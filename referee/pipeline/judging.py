"""Refereeing a tracks file: the same rules, on positions alone."""

import math
from collections.abc import Callable, Generator, Iterator
from itertools import pairwise
from pathlib import Path

import numpy as np

from referee.errors import RefereeError
from referee.export import library
from referee.game.places import beyond_lines, end_at
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import COLOURS, Ball, Box, Obstacle, Point, Robot, Scene, Sides
from referee.match import layout
from referee.match.folder import Match
from referee.match.foreign import BALL, FALLEN, ID, NONE, OBJECT, PLAYER, ROBOT, TEAM, TIME, X, Y, read_table
from referee.match.tracks import Tracks
from referee.pipeline.alignment import Take
from referee.pipeline.guesses import ball_jitter, check_fits, fitting_field, team_sides
from referee.pipeline.session import Session
from referee.pipeline.settings import Settings

NO_BOX = Box(0, 0, 0, 0)
LEAST_SPREAD = 0.01  # metres, of a ball's place


class Judge(Session):
    """Where the file is a match folder's, that folder's field, camera and obstacles are used."""

    def __init__(self, path: Path, out: Path, settings: Settings) -> None:
        self._table = table = read_table(path)
        if not len(table):
            raise RefereeError(f"{path}: it holds no rows")
        own = (
            Match.open(path.parent)
            if path.name == layout.TRACKS and (path.parent / layout.SUMMARY).exists()
            else None
        )
        camera = Camera.load(settings.camera) if settings.camera else own.camera if own else None
        known = camera.field if camera else own.field if own else None
        self._field = field = (
            Field.load(settings.field) if settings.field else known or fitting_field(table, settings)
        )
        check_fits(path, table, field)
        self._people = own.obstacles if own else None
        heights, diameter = settings.sizes
        self._height = float(np.mean(heights or field.robot_height))
        self._radius = (diameter or field.ball_diameter) / 2
        self._spread = math.hypot(max(ball_jitter(table), LEAST_SPREAD), camera.error if camera else 0)
        self._sides = team_sides(path, table, field, settings.sides)
        view = camera if camera and camera.field == field else field
        sources, simulated = [str(path.absolute())], bool(own and own.summary.simulated)
        take = Take(table[0, TIME], table[-1, TIME], lambda: self._scenes(lambda: self._sides), str(path))
        super().__init__(
            out, settings, settings.mode(), view, sources, simulated, teams=self._sides, takes=[take]
        )

    def run(self) -> Match:
        with self.running():
            for scene in self._scenes(lambda: self.match.state.sides):
                self.see(scene)
        self.finish("complete")
        return self.match

    def _scenes(self, sides: Callable[[], Sides]) -> Generator[Scene, None, None]:
        starts = np.flatnonzero(np.diff(self._table[:, TIME], prepend=-1, append=math.inf))
        people, last = _obstacles(self._people), None
        upcoming = next(people, None)
        for count, (start, stop) in enumerate(pairwise(starts)):
            rows = self._table[start:stop].tolist()
            time, frame = rows[0][:2]
            obstacles = [
                Obstacle((row[X], row[Y]), NO_BOX, ()) for row in rows if row[OBJECT] not in (ROBOT, BALL)
            ]
            while upcoming and upcoming[0] <= time:
                obstacles += [upcoming[1]] if upcoming[0] == time else []
                upcoming = next(people, None)
            robots = tuple(
                {row[ID]: self._robot(row, sides()) for row in rows if row[OBJECT] == ROBOT}.values()
            )
            place = self._in_play([(row[X], row[Y]) for row in rows if row[OBJECT] == BALL], last)
            last = place or last
            ball = Ball(place, (0, 0), (self._spread, self._spread), self._radius, NO_BOX) if place else None
            yield Scene(
                time,
                count if frame == NONE else int(frame),
                robots,
                ball,
                None,
                self._sides,
                tuple(obstacles),
            )

    def _in_play(self, balls: list[Point], last: Point | None) -> Point | None:
        """Of several balls, the one nearest to where it was; at first, the one farthest inside."""
        return min(
            balls,
            key=lambda ball: math.dist(ball, last) if last else beyond_lines(self._field, ball),
            default=None,
        )

    def _robot(self, row: list[float], sides: Sides) -> Robot:
        place, player = (row[X], row[Y]), row[PLAYER]
        team = None if row[TEAM] == NONE else COLOURS[int(row[TEAM])]
        if team and self._sides.side_of(team) is None:  # a keeper belongs to the team whose goal it keeps
            team = sides.team(end_at(place))
        number = None if player == NONE else int(player)
        return Robot(
            int(row[ID]), place, (0, 0), self._height, NO_BOX, team, bool(row[FALLEN]), player=number
        )


def _obstacles(tracks: Tracks | None) -> Iterator[tuple[float, Obstacle]]:
    return ((row.time, Obstacle(row.position, row.box, row.hidden)) for row in tracks or ())


def judge(tracks: str | Path, out: str | Path, **options: object) -> library.Match:
    """Referee a tracks file into the match folder `out`. The options are those of `Settings`."""
    return library.Match.open(Judge(Path(tracks), Path(out), Settings.of(**options)).run().folder)
