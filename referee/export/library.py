"""`referee.Match`: a match folder as the library's users get it."""

from pathlib import Path

import pandas as pd

from referee.export import export
from referee.export.story import story
from referee.export.subject import Subject
from referee.game.actions import Action
from referee.geometry.records import Array
from referee.match import folder
from referee.match.layout import Statistic
from referee.stats.commentary import Line, commentary
from referee.stats.comparison import Pairing, compare
from referee.stats.heat import heat_map
from referee.stats.index import Event, search
from referee.stats.saving import save_statistics, whole_match
from referee.stats.table import Row


class Match(folder.Match):
    """A match folder, with all that can be worked out from it."""

    _worked_out: tuple[object, Subject] | None = None

    @property
    def statistics(self) -> list[Statistic]:
        """The rows of stats.csv. That of an unfinished or an old run holds only a few of them."""
        saved = super().statistics
        return (
            saved if any(row.statistic == "ball_seen" for row in saved) else whole_match(self._subject.play)
        )

    def table(self) -> pd.DataFrame:
        """Every statistic by team, player and half."""
        return pd.DataFrame(self._subject.rows, columns=Row._fields).astype({"player": "Int64"})

    def events(self, query: str = "") -> list[Event]:
        """The shots, saves, passes, falls and calls that hold every word of the query."""
        return search(self._subject.events, query, self.summary.names)

    def heat_map(self, team: str | None = None, player: int | None = None, half: str | None = None) -> Array:
        """Seconds in each cell of the field, of a team or one of its robots, or else of the ball."""
        return heat_map(
            self._subject.play, None if team is None else self._subject.place_of(team), player, half
        )

    def story(self) -> str:
        return " ".join(story(self._subject))

    def commentary(self) -> list[Line]:
        return commentary(self)

    def comparison(self) -> list[Pairing]:
        """Our calls beside those of the GameController's log."""
        return compare(self)

    def name_teams(self, **names: str) -> None:
        """By colour, as in `blue="B-Human"`. The names are kept in the folder."""
        self.note(names=Subject(self, names).names)

    def export(self, out: str | Path, format: str | None = None, decimal_comma: bool = False) -> Path:
        """Left out, the format follows from the file's ending."""
        return export([self._subject], Path(out), format, decimal_comma)

    def act(self, action: Action) -> bool:
        if acted := super().act(action):
            save_statistics(self)
        return acted

    @property
    def _subject(self) -> Subject:
        basis = self.log.length, self.summary
        if self._worked_out is None or self._worked_out[0] != basis:
            self._worked_out = basis, Subject(self)
        return self._worked_out[1]
