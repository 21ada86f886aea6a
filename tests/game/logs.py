"""Official logs through our state machine, with none of the corrections that following one allows."""

from referee.game.controller.following import actions_of, opening
from referee.game.log import GameLog


def replayed(script, until=float("inf")):
    log = GameLog(script.book, "follow", opening(script))
    for step in script.steps:
        if step.time <= until:
            for action in actions_of(script, step, log.state):
                assert log.append(action), action
    return log
