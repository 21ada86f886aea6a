"""Calls against the simulator's incidents. Rejected calls do not count; a lapsed one was a proposal."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from referee.geometry.records import Call
from referee.sim.world.orders import Incident

OUTS = ("kick_in", "corner_kick", "goal_kick")
CROSSINGS = ("goal", *OUTS)
EARLY, LATE = 1.5, 4.0  # seconds by which a call may miss its incident
LONG_HIDDEN = 15.0  # and by which it may follow a crossing
PROMPT = 0.5


class Mark(NamedTuple):
    """A call, an incident, or a pair. `side` is the end that the incident's team defends."""

    call: Call | None
    incident: Incident | None
    side: str | None = None

    @property
    def outright(self):
        return self.call is not None and self.call.status == "called"

    @property
    def right_kind(self):
        return bool(self.call and self.incident and self.call.kind == self.incident.kind)

    @property
    def right(self):
        return self.right_kind and self.side in (None, self.call.side)

    def __str__(self):
        call, incident = self.call, self.incident
        word = "right" if self.right else "WRONG" if call and incident else "FALSE" if call else "MISSED"
        truth = f" true: {incident.kind} {self.side or ''} at {incident.time:.1f} s;" if incident else ""
        said = call and f" {call.status}: {call.kind} {call.side} at {call.decided:.1f} s. {call.reason}"
        return f"{word}{truth}{said or ''}"


def marked(calls, incidents, sides_at):
    """Each incident answers for one call at most. One that is not due may go uncalled."""
    left, marks = list(incidents), []

    def mark(call, incident):
        return Mark(call, incident, incident and sides_at(incident.time).side_of(incident.team))

    for call in (call for call in calls if call.status != "rejected"):
        pairs = [mark(call, incident) for incident in left if _may_answer(call, incident)]
        marks.append(max(pairs, key=lambda pair: (pair.right, pair.incident.due), default=Mark(call, None)))
        left = [incident for incident in left if incident is not marks[-1].incident]
    return marks + [mark(None, incident) for incident in left if incident.due]


def _may_answer(call, incident):
    crossings = {call.kind, incident.kind} <= set(CROSSINGS)
    in_time = incident.time - EARLY <= call.decided <= incident.until + (LONG_HIDDEN if crossings else LATE)
    return in_time and (crossings or call.kind == incident.kind)


def share(hits):
    hits = list(hits)
    return f"{sum(hits)} of {len(hits)} ({np.mean(hits):.1%})" if hits else "none"


def print_headlines(marks, visible):
    """`visible` holds the marks of crossings that the camera could see."""
    crossings = [mark for mark in marks if mark.incident and mark.incident.kind in CROSSINGS]
    outright = [mark for mark in marks if mark.outright]
    delays = [mark.call.decided - mark.incident.time if mark.call else np.inf for mark in visible]
    print("Goals and outs called or proposed:", share(mark.call is not None for mark in crossings))
    print("Goals and outs called outright:", share(mark.outright for mark in crossings))
    print("False outright goals:", sum(mark.call.kind == "goal" and not mark.right for mark in outright))
    print("Outright calls of the right kind and team:", share(mark.right for mark in outright))
    print(f"Visible crossings decided within {PROMPT} s:", share(delay <= PROMPT for delay in delays))
    print(f"Their median delay: {np.median(delays or [np.nan]):.2f} s")


def print_table(marks):
    """Precision and recall count the kind alone, whether called or proposed."""
    print("| Kind | Due | Calls | Precision | Recall | Team right | Outright | Outright and wrong |")
    print("|---" * 8 + "|")
    kinds = Counter(own.kind for mark in marks for own in (mark.incident, mark.call) if own)
    for name, group in [("any out", OUTS), *((kind, (kind,)) for kind in sorted(kinds))]:
        calls = [mark for mark in marks if mark.call and mark.call.kind in group]
        due = [mark for mark in marks if mark.incident and mark.incident.due and mark.incident.kind in group]
        true = [mark for mark in calls if mark.incident and mark.incident.kind in group]
        found = sum(mark.call is not None and mark.call.kind in group for mark in due)
        outright = [mark for mark in calls if mark.outright]
        ratios = [(len(true), calls), (found, due), (sum(mark.right for mark in true), true)]
        cells = [f"{part / len(whole):.2f}" if whole else "" for part, whole in ratios]
        cells += [len(outright), sum(not mark.right for mark in outright)]
        print(f"| {name}", len(due), len(calls), *cells, sep=" | ", end=" |\n")
