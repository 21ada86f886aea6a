"""Goals, with those that are only proposed kept apart."""

from referee.game.state import GameState
from referee.match.layout import Statistic

GOAL_STATISTICS = {"goals": GameState.score, "goals_unconfirmed": GameState.unconfirmed}


def goals(state: GameState) -> list[Statistic]:
    return [
        Statistic(name, state.name(side), None, counted(state, side), "count")
        for name, counted in GOAL_STATISTICS.items()
        for side in ("left", "right")
    ]
