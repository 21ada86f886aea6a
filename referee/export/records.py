"""The tables that CSV, xlsx and JSON have in common."""

from collections.abc import Sequence
from typing import NamedTuple

from referee.export.subject import Subject
from referee.stats.comparison import Pairing, compare
from referee.stats.measures import MEASURES

Cell = str | float | None


class Table(NamedTuple):
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]


def statistics(subject: Subject) -> Table:
    return Table(
        ("statistic", "team", "player", "value", "unit", "half", "name", "ball_seen", "robots_seen"),
        [
            (
                *row[:3],
                row.value,
                row.unit,
                row.half or "match",
                subject.name(row.team),
                row.ball_seen,
                row.robots_seen,
            )
            for row in subject.rows
        ],
    )


def events(subject: Subject) -> Table:
    return Table(
        ("time", "half", "kind", "team", "name", "player", "x", "y", "outcome", "words"),
        [
            (
                round(event.time, 2),
                event.half,
                event.kind,
                event.team,
                subject.name(event.team),
                event.player,
                *(round(value, 2) for value in event.position),
                event.outcome,
                subject.words(event),
            )
            for event in subject.events
        ],
    )


def comparison(subject: Subject) -> Table:
    return Table(
        Pairing._fields, [each._replace(time=round(each.time, 2)) for each in compare(subject.match)]
    )


def definitions() -> Table:
    return Table(
        ("statistic", "unit", "definition"),
        [(each.name, each.unit, each.definition) for each in MEASURES if not each.is_rare],
    )


def matches(subjects: Sequence[Subject]) -> Table:
    """A row for each team in each match."""
    names, rows = [measure.name for measure in MEASURES if not measure.is_rare], []
    for each in subjects:
        subject = Subject(each.match, each.names)  # which is let go, with its tracks, before the next
        for team, opponent in (subject.teams, subject.teams[::-1]):
            found = [subject.totals.get((name, team)) or subject.totals.get((name, "")) for name in names]
            own, theirs = (subject.totals["goals", colour] for colour in (team, opponent))
            who = subject.match.folder.resolve().name, team, subject.name(team), subject.name(opponent)
            rows.append(
                (*who, theirs.value, *(row and row.value for row in found), own.ball_seen, own.robots_seen)
            )
    return Table(
        ("match", "team", "name", "opponent", "goals_against", *names, "ball_seen", "robots_seen"), rows
    )
