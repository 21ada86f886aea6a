"""Goals, with those that are only proposed kept apart."""

from collections.abc import Collection

import numpy as np

from referee.game.state import COUNTED
from referee.stats.measure import NO_TICK, Samples, measure
from referee.stats.play import Play
from referee.stats.timeline import AWAY, HOME, team_of


@measure("count")
def goals(play: Play) -> Samples:
    """Goals that were called or accepted, those of a shoot-out included."""
    called, state = _goals(play, COUNTED), play.timeline.state
    # A controller's score also holds the goals from before the video.
    others = [state.score(state.side_of(team == HOME)) - sum(called.team == team) for team in (HOME, AWAY)]
    return Samples(
        *map(np.concatenate, zip(called, Samples.of(NO_TICK, (HOME, AWAY), 0, others), strict=True))
    )


@measure("count")
def goals_unconfirmed(play: Play) -> Samples:
    """Goals that are still only proposed."""
    return _goals(play, ("proposed",))


def _goals(play: Play, statuses: Collection[str]) -> Samples:
    calls = [call for call in play.timeline.calls if call.kind == "goal" and call.status in statuses]
    ticks = play.timeline.tick([call.time for call in calls])
    scorers = {kick.goal: play.robots.player[kick.kicker] for kick in play.kicks if kick.goal}
    return Samples.of(ticks, [team_of(call) for call in calls], [scorers.get(call, 0) for call in calls])
