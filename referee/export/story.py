"""The match in a few sentences."""

from collections.abc import Iterator

from referee.export.subject import Subject, clock
from referee.game.state import COUNTED
from referee.stats.index import Event

FEW = 4  # shots or falls, which are then told one by one
WELL_SEEN = 70.0  # percent
MANY_DUELS = 0.2  # of the time in play


def story(subject: Subject) -> list[str]:
    """Paragraphs."""
    parts = _result(subject), _shots(subject), _play(subject), _footage(subject)
    return [paragraph for part in parts if (paragraph := " ".join(part))]


def _result(subject: Subject) -> Iterator[str]:
    (first, most), (second, least) = sorted(_both(subject, "goals"), key=lambda pair: -pair[1])
    is_over = subject.match.state.over or subject.match.state.period != "first_half"
    if most == least:
        yield f"{first} and {second} {'drew' if is_over else 'were level at'} {most:.0f}-{least:.0f}."
    else:
        yield f"{first} {'beat' if is_over else 'led'} {second} {most:.0f}-{least:.0f}."
    goals = [event for event in subject.events if event.kind == "goal"]
    for team in subject.teams:
        if times := [_when(goal) for goal in goals if goal.team == team and goal.outcome in COUNTED]:
            yield f"{_title(subject, team)} scored at {_listed(times)}."
        if times := [_when(goal) for goal in goals if goal.team == team and goal.outcome == "proposed"]:
            count = _count(len(times), "unconfirmed goal")
            yield f"{_title(subject, team)} had {count}, at {_listed(times)}, which the score leaves out."


def _shots(subject: Subject) -> Iterator[str]:
    shots = [event for event in subject.events if event.kind == "shot"]
    if not subject.totals["time_in_play", ""].ball_seen:
        yield "The ball was not seen in play, so nothing is known of shots, passes or possession."
        return
    endings = {
        "saved": "was saved",
        "scored": "went in",
        "perhaps scored": "seemed to go in",
        "wide": "was off target",
        "on target": "was on target",
    }
    for shot in shots if len(shots) <= FEW else ():
        yield f"A shot by {_title(subject, shot.team)} at {_when(shot)} {endings[shot.outcome]}."
    for (name, count), (_, on_target), (_, saves) in zip(
        *(_both(subject, statistic) for statistic in ("shots", "shots_on_target", "saves")), strict=True
    ):
        aimed, saved = (
            f", {on_target:.0f} on target" * bool(count),
            f", and made {_count(saves, 'save')}" * bool(saves),
        )
        yield f"{name} had {_count(count, 'shot')}{aimed}{saved}."


def _play(subject: Subject) -> Iterator[str]:
    if ("possession", subject.teams[0]) in subject.totals:
        name, share = max(_both(subject, "possession"), key=lambda pair: pair[1])
        yield f"{name} had {share:.0f}% of the possession."
        duels, played = (subject.totals[each, ""].value for each in ("ball_contested_time", "time_in_play"))
        if duels > MANY_DUELS * played:
            yield f"That is unsure, as both teams were at the ball for {_span(duels)}."
    for (name, metres), (_, made), (_, completed) in zip(
        *(_both(subject, statistic) for statistic in ("distance", "passes", "passes_completed")), strict=True
    ):
        passes = f" and completed {completed:.0f} of {made:.0f} pass{'es' * (made > 1)}" * bool(made)
        yield f"{name} walked {metres:.0f} m{passes}."
    falls = [event for event in subject.events if event.kind == "fall"]
    if len(falls) > FEW:
        yield "There were {}.".format(
            _listed([f"{_count(count, 'fall')} for {name}" for name, count in _both(subject, "falls")])
        )
    elif falls:
        told = [f"{_title(subject, fall.team)} at {_when(fall)}" for fall in falls]
        yield f"There {'was' if len(falls) == 1 else 'were'} {_count(len(falls), 'fall')}: {_listed(told)}."


def _footage(subject: Subject) -> Iterator[str]:
    summary, played = subject.match.summary, subject.totals["time_in_play", ""]
    yield (
        f"In {_span(played.value)} of play the ball was seen {played.ball_seen:.0f}% of the time, "
        f"and the robots {played.robots_seen:.0f}%."
    )
    if min(played.ball_seen, played.robots_seen) < WELL_SEEN:
        yield "That is little, so the counts are likely to be too low."
    for team in subject.teams:
        if not subject.totals["goals", team].robots_seen:
            yield f"No robot of {_title(subject, team)} was seen in play, so the teams cannot be compared."
    if summary.simulated:
        yield "The footage is simulated."
    if summary.status != "complete":
        yield "The recording was not refereed to its end."


def _both(subject: Subject, statistic: str) -> list[tuple[str, float]]:
    return [(_title(subject, team), subject.totals[statistic, team].value) for team in subject.teams]


def _when(event: Event) -> str:
    return f"{max(event.time, 0):.1f} s" if event.time < 60 else clock(event.time)[:-2]


def _span(seconds: float) -> str:
    return f"{seconds:.0f} s" if seconds < 120 else f"{seconds / 60:.0f} minutes"


def _count(count: float, one: str, many: str | None = None) -> str:
    return f"one {one}" if count == 1 else f"{f'{count:.0f}' if count else 'no'} {many or one + 's'}"


def _listed(parts: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(parts[:-1]), parts[-1])))


def _title(subject: Subject, team: str | None) -> str:
    return subject.names.get(team) or team.capitalize() if team else "a robot"
