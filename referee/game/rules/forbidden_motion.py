"""Walking in set, in standby, or while play is stopped. Stepping in place cannot be seen."""

import math
from collections.abc import Iterator

from referee.game.rules.boundary import centimetres
from referee.game.rules.offences import Suspicion
from referee.game.watch import Watch
from referee.geometry.records import Offence, Point

HEARING_SECONDS = 1.0  # for the packet to arrive
STOPPING_SECONDS = 2.0  # and also for the stride to end and the track to settle
DRIFT = 0.05  # the share of each look by which a stand follows its robot; far slower than any walk
LASTING_SECONDS = 0.6  # by which time, had we missed a whistle, the others would be seen walking too


class ForbiddenMotion:
    def __init__(self) -> None:
        self._since = -math.inf
        self._stood: set[int] = set()  # the robots that stood already at the signal
        self._stands: dict[int, Point] = {}

    def __call__(self, watch: Watch) -> Iterator[Suspicion]:
        state, time = watch.state, watch.time
        offences: dict[str, Offence] = {"set": "motion_in_set", "standby": "motion_in_standby"}
        offence = "motion_in_stop" if state.stopped else offences.get(state.stage)
        if watch.since != self._since:
            self._since, self._stands = watch.since, {}
            self._stood = {robot.key for robot in watch.robots if robot.still_for >= STOPPING_SECONDS}
        if offence is None or offence not in state.book.penalties:
            return
        # A set that we only read from the picture tells of a breach only if whistles can be heard.
        placed = watch.restart is not None and watch.restart.place is not None
        if not watch.knows_stage and not (offence == "motion_in_set" and watch.hears and placed):
            return
        for robot in watch.robots if offence == "motion_in_standby" else watch.players:
            # Getting up is allowed, and a hand may have moved it.
            unsteady = time - max(robot.handled, robot.posture_since, robot.slipped) < STOPPING_SECONDS
            unsteady |= time - watch.since < (
                HEARING_SECONDS if robot.key in self._stood else STOPPING_SECONDS
            )
            if robot.fallen or unsteady or robot.key not in self._stands or len(robot.trail) < 3:
                self._stands[robot.key] = robot.position
            stand = self._stands[robot.key]
            walked = math.dist(stand, robot.position)
            if walked < robot.slack:  # the first sighting was no better than the others
                self._stands[robot.key] = _towards(stand, robot.position)
            elif watch.nearest(stand, watch.robots)[0] < robot.slack / 2:
                self._stands[robot.key] = robot.position  # another track stands there now: they have swapped
            elif walked > state.book.limits.motion_distance + robot.slack:
                yield Suspicion(
                    robot, offence, f"It has moved {centimetres(walked)}.", LASTING_SECONDS, watch.knows_stage
                )


def _towards(stand: Point, place: Point) -> Point:
    return stand[0] + DRIFT * (place[0] - stand[0]), stand[1] + DRIFT * (place[1] - stand[1])
