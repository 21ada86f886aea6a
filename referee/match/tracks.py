"""tracks.csv and obstacles.csv: a row for each object and frame, in order of time."""

import heapq
import math
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterator
from itertools import groupby, takewhile
from pathlib import Path
from typing import BinaryIO, NamedTuple

from referee.documents import replacing
from referee.geometry.records import Box, Point, Scene
from referee.match.allegiance import Allegiance
from referee.match.appending import Appender
from referee.match.layout import OBSTACLES, TRACKS, reading

HEADER = "time,frame,object,id,team,player,x,y,fallen,left,top,width,height"
OBSTACLES_HEADER = f"{HEADER},hidden"
LASTS = 0.25  # seconds for which a frame's rows stand in for frames that a live run skipped
ROUNDING = 0.001  # of the written times


class Sighting(NamedTuple):
    """One row."""

    time: float
    frame: int
    object: str
    id: int
    team: str | None
    position: Point
    fallen: bool
    box: Box
    hidden: tuple[Point, ...] = ()  # the outline of the ground behind an obstacle
    player: int | None = None


def sightings(scene: Scene) -> list[Sighting]:
    time, frame = scene.time, scene.frame
    rows = [
        Sighting(time, frame, "robot", r.id, r.team, r.position, r.fallen, r.box, (), r.player)
        for r in scene.robots
    ]
    if scene.ball:
        rows.append(Sighting(time, frame, "ball", 0, None, scene.ball.position, False, scene.ball.box))
    for own in scene.obstacles:
        rows.append(Sighting(time, frame, "obstacle", 0, None, own.position, False, own.box, own.hidden))
    return rows


class TrackWriter:
    """It goes on after the rows that the folder holds. Nothing reaches the disk before `flush`."""

    def __init__(self, folder: Path) -> None:
        self._tracks, self._obstacles = Appender(folder / TRACKS), Appender(folder / OBSTACLES)
        self._late: list[str] = []
        self._teams: defaultdict[int, Allegiance] = defaultdict(Allegiance)
        self._colours: Collection[str] = ()
        self.last_time, self.last_frame, self.last_id = -math.inf, -1, 0  # of the earlier rows
        for path, header in ((folder / TRACKS, HEADER), (folder / OBSTACLES, OBSTACLES_HEADER)):
            if path.exists():
                self._take_up(path)
            else:
                with replacing(path) as file:
                    print(header, file=file)

    def add(self, scene: Scene) -> None:
        self._late += (_line(row) for earlier in scene.hindsight for row in sightings(earlier))
        self._colours = max(scene.sides.known, self._colours, key=len)
        for robot in scene.robots:
            self._teams[robot.id].see(round(scene.time, 3), robot.team, robot.position)
        for row in sightings(scene):
            (self._obstacles if row.object == "obstacle" else self._tracks).add(_line(row))

    def flush(self) -> None:
        self._tracks.flush()
        self._obstacles.flush()

    def close(self) -> None:
        """What was only learnt later goes into the earlier rows: each robot's team, and faint balls."""
        self.flush()
        for track in self._teams.values():
            track.settle(self._colours)
        path = self._tracks.path
        with replacing(path) as named, path.open(encoding="utf-8") as lines:
            named.write(next(lines))
            for line in heapq.merge(lines, self._late, key=lambda line: float(line.partition(",")[0])):
                cells = line.split(",", 5)
                if cells[2] == "robot":
                    cells[4] = self._teams[int(cells[3])].team_at(float(cells[0]))
                named.write(",".join(cells))

    def _take_up(self, path: Path) -> None:
        with reading(path), path.open("r+b") as file:
            whole = len(file.readline())
            for line in takewhile(lambda line: line.endswith(b"\n"), file):
                whole += len(line)
                time, frame, kind, number, team, _, x, y, _ = line.decode().split(",", 8)
                self.last_time, self.last_frame = (
                    max(self.last_time, float(time)),
                    max(self.last_frame, int(frame)),
                )
                self.last_id = max(self.last_id, int(number))
                if kind == "robot":
                    self._teams[int(number)].see(float(time), team, (float(x), float(y)))
            file.truncate(whole)


def _line(row: Sighting) -> str:
    time, frame, kind, number, team, (x, y), fallen, (left, top, width, height), hidden, player = row
    outline = "," + " ".join(f"{number:.2f}" for point in hidden for number in point) if hidden else ""
    return (
        f"{time:.3f},{frame},{kind},{number},{team or ''},{player or ''},{x:.3f},{y:.3f},{int(fallen)},"
        f"{left:.1f},{top:.1f},{width:.1f},{height:.1f}{outline}\n"
    )


class Tracks:
    """Read in place, by bisection, so that a match of any length opens at once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        with reading(path), path.open(encoding="utf-8-sig") as file:
            if file.readline(len(OBSTACLES_HEADER) + 1).strip() not in (HEADER, OBSTACLES_HEADER):
                raise ValueError(f"its first line is not {HEADER}")

    def __iter__(self) -> Iterator[Sighting]:
        with reading(self._path), self._path.open("rb") as file:
            yield from _rows_after(file, 0)

    def at(self, time: float) -> list[Sighting]:
        """The rows of the last frame up to `time`."""
        with reading(self._path), self._path.open("rb") as file:

            def time_after(offset: int) -> float:
                return next((row.time for row in _rows_after(file, offset)), float("inf"))

            start = bisect_right(range(self._path.stat().st_size), time - LASTS, key=time_after)
            latest: list[Sighting] = []
            for stamp, rows in groupby(_rows_after(file, start), key=lambda row: row.time):
                if stamp > time + ROUNDING:
                    break
                latest = list(rows)
            return latest


def _rows_after(file: BinaryIO, offset: int) -> Iterator[Sighting]:
    file.seek(offset)
    file.readline()
    for line in file:
        if line.endswith(b"\n") and line.strip(b", \r\n"):  # a crash may have left half a row
            time, frame, kind, number, team, player, x, y, fallen, *edges = line.decode().split(",")
            left, top, width, height = map(float, edges[:4])
            outline = [float(number) for cell in edges[4:] for number in cell.split()]
            hidden = tuple(zip(outline[::2], outline[1::2], strict=True))
            place, box = (float(x), float(y)), Box(left, top, width, height)
            yield Sighting(
                float(time),
                int(frame),
                kind,
                int(number),
                team or None,
                place,
                fallen == "1",
                box,
                hidden,
                int(player) if player else None,
            )
