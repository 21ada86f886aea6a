"""Each robot's link, pose and fallen flag, by its own last word."""

import math
import time
from collections.abc import Mapping
from typing import Literal, NamedTuple

from referee.game.controller.post import Post
from referee.game.controller.replies import Reply
from referee.game.places import direction
from referee.game.state import GameState
from referee.game.watch.roster import Report
from referee.geometry.records import Point, Side

GOOD_SECONDS, BAD_SECONDS = 2.0, 4.0  # since its last packet, as the official controller has them
REPORT_SECONDS = 0.2  # a robot that answers more often says nothing new

Quality = Literal["good", "bad", "offline"]


class RobotLink(NamedTuple):
    side: Side
    player: int
    quality: Quality
    fallen: bool | None = None
    position: Point | None = None  # in the field's own coordinates, as is the heading
    heading: float = 0.0


class Roll:
    def __init__(self, post: Post) -> None:
        self._post = post
        self._last: dict[tuple[int, int], tuple[float, Reply]] = {}
        self._reported: dict[tuple[int, int], float] = {}

    def hear(self, reply: Reply, home: bool, game_time: float) -> None:
        robot, now = (reply.team, reply.player), time.monotonic()
        self._last[robot] = now, reply
        if reply.position and now - self._reported.get(robot, -math.inf) >= REPORT_SECONDS:
            self._reported[robot] = now
            self._post.reports.append(Report(game_time, home, reply.player, reply.position))

    def links(self, state: GameState, sides: Mapping[int, Side]) -> list[RobotLink]:
        """Of the robots that play, and of substitutes that answer. `sides` are the teams' ends by number."""
        links = (
            (self._link(team, side, number), player)
            for team, side in sides.items()
            for number, player in enumerate(state.team(side).players, 1)
        )
        return [link for link, player in links if link.quality != "offline" or player.penalty != "substitute"]

    def _link(self, team: int, side: Side, number: int) -> RobotLink:
        heard, reply = self._last.get((team, number), (-math.inf, None))
        age = time.monotonic() - heard
        if reply is None or age > BAD_SECONDS:
            return RobotLink(side, number, "offline")
        link = RobotLink(side, number, "good" if age <= GOOD_SECONDS else "bad", reply.fallen)
        if reply.position is None:
            return link
        sign, (x, y) = -direction(side), reply.position
        heading = math.remainder(reply.heading + math.pi * (sign < 0), math.tau)
        return link._replace(position=(sign * x, sign * y), heading=heading)
