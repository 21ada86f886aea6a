"""The statistics, in the order in which they are shown. A new one is a file here, and a line in this list."""

from referee.stats.measure import Measure
from referee.stats.measures import (
    area,
    ball,
    calls,
    falls,
    goals,
    localisation,
    passes,
    possession,
    shots,
    walking,
)

MEASURES: tuple[Measure, ...] = (
    goals.goals,
    goals.goals_unconfirmed,
    shots.shots,
    shots.shots_on_target,
    shots.saves,
    possession.possession,
    passes.passes,
    passes.passes_completed,
    walking.distance,
    walking.speed,
    falls.falls,
    falls.time_to_get_up,
    area.controlled_area,
    area.distance_from_goal,
    ball.ball_distance_from_goal,
    ball.ball_distance,
    ball.ball_moving_time,
    ball.ball_alone_time,
    ball.ball_contested_time,
    ball.time_in_play,
    *calls.PENALTIES,
    *calls.SET_PLAYS,
    localisation.localisation_error,
)
