"""A match as the exports see it. Each part is worked out once, and only if it is wanted."""

import re
from collections.abc import Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from referee.errors import RefereeError
from referee.match.folder import Match
from referee.stats.index import Event, events
from referee.stats.play import Play
from referee.stats.table import Row, tabulate

LONGEST_NAME = 60


class Subject:
    def __init__(self, match: Match, names: Mapping[str, str] = {}) -> None:
        """`names` are the teams', by colour. They take the place of those that the folder has."""
        state, self.match = match.state, match
        self.teams = [state.name(state.side_of(home)) for home in (True, False)]
        given = {self.teams[self.place_of(team)]: name for team, name in names.items()}
        # Every format can hold one line of printable text.
        self.names = {
            team: " ".join("".join(c if c.isprintable() else " " for c in name).split())[:LONGEST_NAME]
            for team, name in (match.summary.names | given).items()
        }

    @cached_property
    def play(self) -> Play:
        return Play.of(self.match)

    @cached_property
    def rows(self) -> list[Row]:
        return tabulate(self.play)

    @cached_property
    def events(self) -> list[Event]:
        return events(self.play)

    @cached_property
    def totals(self) -> dict[tuple[str, str], Row]:
        """Of the whole match, by statistic and team."""
        return {
            (row.statistic, row.team): row for row in self.rows if row.half is None and row.player is None
        }

    def place_of(self, team: str) -> int:
        """0 for the team that began on the left."""
        colour = team.strip().lower().replace("grey", "gray")
        if colour not in self.teams:
            raise RefereeError(
                f"{self.match.folder}: no team is {team!r}; they are {' and '.join(self.teams)}"
            )
        return self.teams.index(colour)

    def name(self, team: str | None) -> str:
        return self.names.get(team or "") or team or ""

    def words(self, event: Event) -> str:
        """With the team's name for its colour."""
        return re.sub(rf"\b{event.team}\b", lambda _: self.name(event.team), event.words, count=1)


class Request(NamedTuple):
    subjects: Sequence[Subject]
    path: Path  # to write
    destination: Path  # where that file will then be put
    decimal_comma: bool

    @property
    def subject(self) -> Subject:
        return self.subjects[0]


def clock(seconds: float) -> str:
    minutes, rest = divmod(round(max(seconds, 0), 1), 60)
    return f"{minutes:.0f}:{rest:04.1f}"
