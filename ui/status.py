"""The lines that say what the referee is doing."""

import math

from referee.game.words import placing, situation
from referee.pipeline.feed import Feed, RefereeFeed

from . import theme


def activity(feed: Feed) -> str:
    if not isinstance(feed, RefereeFeed):
        return "Replay, with the final score"
    if feed.ended:
        return "Not refereeing"
    if feed.match is None:
        return "Calibrating"
    state = feed.match.state
    if state.mode != "lead":
        doing = "Advising" if feed.job.monitor else "Live" if feed.job.live else "Analysing"
        return f"{doing}\n{'Stopped' if state.stopped else situation(state)}"
    countdown = state.countdown_at(feed.moment.time)
    period, stage = state.period.replace("_", " ").capitalize(), situation(state)
    if state.stopped:
        stage = f"Stopped. {stage}".replace(". Playing", "")
    left = "" if countdown is None else f"  {theme.clock(math.ceil(max(countdown, 0)))}"
    return "\n".join(filter(None, (period, stage + left, feed.moment.spot and placing(state))))


def details(feed: Feed) -> list[str]:
    if feed.match is None:
        return [feed.name]
    camera = feed.match.camera
    details = ["Simulated footage"] if feed.match.summary.simulated else []
    details.append(
        f"Field {feed.match.field.name}"
        + (f", positions good to {100 * camera.error:.1f} cm" if camera else "")
    )
    details.append(f"Rules {feed.match.summary.rules}")
    return [*details, f"Saved in {feed.match.folder}"]
