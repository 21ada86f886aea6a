"""A match folder's stats.csv."""

from referee.game.state import GameState
from referee.geometry.records import SIDES
from referee.match import layout
from referee.match.folder import Match
from referee.match.layout import Statistic
from referee.stats.play import Play
from referee.stats.table import tabulate


def save_statistics(match: Match, goals_only: bool = False) -> None:
    """With `goals_only` no track is read, so that it costs a live run next to nothing."""
    layout.write_statistics(match.folder, _goals(match.state) if goals_only else whole_match(Play.of(match)))


def whole_match(play: Play) -> list[Statistic]:
    """It has no halves, so that a statistic, a team and a player name one row."""
    rows = [row for row in tabulate(play) if row.half is None]
    return [
        *(Statistic(row.statistic, row.team, row.player, row.value, row.unit) for row in rows),
        Statistic("ball_seen", "", None, rows[0].ball_seen, "%"),
        *(
            Statistic("robots_seen", r.team, r.player, r.robots_seen, "%")
            for r in rows
            if r.statistic == "goals"
        ),
    ]


def _goals(state: GameState) -> list[Statistic]:
    return [
        Statistic(name, state.name(side), None, counted(side), "count")
        for name, counted in (("goals", state.score), ("goals_unconfirmed", state.unconfirmed))
        for side in SIDES
    ]
