"""Heat maps."""

import numpy as np

from referee.errors import RefereeError
from referee.geometry.records import Array
from referee.stats.play import Play
from referee.stats.timeline import HOME, PERIODS, TICK

CELL = 0.25  # metres, about


def heat_map(play: Play, team: int | None, player: int | None = None, half: str | None = None) -> Array:
    """Seconds in play in each cell of the field, the far touchline first, of a team or else of the ball.

    A team always attacks to the right. For the ball that is the team that began on the left.
    """
    robots, timeline, field = play.robots, play.timeline, play.field
    if half not in (None, "match", *PERIODS):
        raise RefereeError(f"half: {half!r} is not one of {', '.join(PERIODS)}")
    if team is None and player is not None:
        raise RefereeError(f"player: {player} needs a team")
    if team is None:
        ticks = np.flatnonzero(play.ball.live & np.isfinite(play.ball.place))
        places = play.ball.place[ticks] * timeline.forward(ticks, HOME)
    else:
        rows = robots.playing & robots.on_field & (robots.team == team)
        rows &= player is None or robots.player == player
        ticks = robots.tick[rows]
        places = robots.place[rows] * timeline.forward(ticks, team)
    places = places[np.array(PERIODS)[timeline.period[ticks]] == half] if half in PERIODS else places
    y, x = field.half_width, field.half_length
    counts, *_ = np.histogram2d(
        np.clip(-places.imag, -y, y),
        np.clip(places.real, -x, x),
        (round(2 * y / CELL), round(2 * x / CELL)),
        ((-y, y), (-x, x)),
    )
    return counts * TICK
