"""A match as arrays: what all statistics, the index and the commentary are worked out from."""

from functools import cached_property

import numpy as np

from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.match import layout
from referee.match.folder import Match
from referee.match.foreign import BALL, OBJECT, ROBOT, TIME
from referee.match.reports import REPORT_COLUMNS, read_reports
from referee.stats.ball import Ball
from referee.stats.kicks import Kicks
from referee.stats.postures import Fall, find_falls
from referee.stats.robots import WALKING, Robots
from referee.stats.strides import strides
from referee.stats.tables import read_sightings
from referee.stats.timeline import History, Timeline, history_of


class Play:
    def __init__(self, field: Field, history: History, table: Array, is_logged: bool = False) -> None:
        """`table` holds the sightings of robots, ball and people; those of each in order of time."""
        times = table[:, TIME] if len(table) else np.zeros(1)
        self.field, self.timeline = field, Timeline(history, times.min(), times.max())
        people = table[~np.isin(table[:, OBJECT], (ROBOT, BALL))]
        self.robots = Robots(table[table[:, OBJECT] == ROBOT], people, self.timeline, field)
        if is_logged:
            self.timeline.settle_ends()
        elif self.timeline.state.mode == "follow":
            self.timeline.overrule_stops(self.robots.pace >= WALKING)
        self.ball = Ball(table[table[:, OBJECT] == BALL], people, self.robots, self.timeline, field)
        self.reports: Array = np.empty((0, len(REPORT_COLUMNS)))

    @classmethod
    def of(cls, match: Match) -> "Play":
        tables = [read_sightings(match.folder / name) for name in (layout.TRACKS, layout.OBSTACLES)]
        play = cls(match.field, history_of(match.log), np.vstack(tables), bool(match.summary.gc_log))
        play.reports = read_reports(match.folder)
        return play

    @cached_property
    def kicks(self) -> Kicks:
        return Kicks(self.ball, self.robots, self.timeline, self.field)

    @cached_property
    def falls(self) -> list[Fall]:
        """Those in play."""
        return [fall for fall in find_falls(self.robots) if self.robots.playing[fall.first]]

    @cached_property
    def strides(self) -> Array:
        """The metres that each row of `robots` adds to its walk."""
        return strides(self.robots)
