"""Whose a track was at each moment, in hindsight. It may have been misread, or gone over to an opponent."""

import math
from bisect import bisect_right
from collections.abc import Collection
from dataclasses import dataclass

from referee.geometry.records import Point

LASTING = 5.0  # seconds; a team that was read for less was misread
LAG = 60.0  # seconds for which jerseys are averaged, and so by which a reading may trail the truth
LEAP = 0.35  # metres from one row to the next, which no robot walks


@dataclass
class _Spell:
    team: str
    start: float
    stop: float


class Allegiance:
    """Of one track. It is shown each row, in order of time, and is then settled."""

    def __init__(self) -> None:
        self._spells: list[_Spell] = []
        self._leaps: list[tuple[float, float]] = []  # their times and lengths
        self._place: Point | None = None
        self._lag = 0.0  # a track that came with its team did not have to be read
        self._cuts: list[float] = []
        self._teams = [""]

    def see(self, time: float, team: str | None, place: Point) -> None:
        if self._place and (length := math.dist(place, self._place)) > LEAP:
            self._leaps.append((time, length))
        self._place = place
        if team and self._spells and self._spells[-1].team == team:
            self._spells[-1].stop = time
        elif team:
            self._spells.append(_Spell(team, time, time))
        elif not self._spells:
            self._lag = LAG

    def settle(self, colours: Collection[str]) -> None:
        """`colours` are the teams' last names. Any other was an earlier name for one of them."""
        spells = [
            spell
            for spell in self._spells
            if spell.stop - spell.start >= LASTING and (len(colours) < 2 or spell.team in colours)
        ] or self._spells[-1:]
        self._cuts, self._teams = [], [spells[0].team if spells else ""]
        for spell in spells:
            if spell.team != self._teams[-1]:
                self._cuts.append(max([self._handover(spell.start), *self._cuts[-1:]]))
                self._teams.append(spell.team)

    def team_at(self, time: float) -> str:
        return self._teams[bisect_right(self._cuts, time)]

    def _handover(self, noticed: float) -> float:
        """A track mostly leaps as it takes up another robot."""
        leaps = [leap for leap in self._leaps if noticed - self._lag <= leap[0] <= noticed]
        return max(leaps, key=lambda leap: leap[1])[0] if leaps else noticed - self._lag
