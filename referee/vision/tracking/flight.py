"""Follows a ball through the air, where the scan of the ground cannot see it."""

import math
from collections.abc import Sequence

import numpy as np

from referee.geometry.camera import Camera
from referee.geometry.records import Array, Box, Flight, Robot
from referee.vision.picture import Picture
from referee.vision.tracking.ground_filter import as_point
from referee.vision.tracking.movers import Movers
from referee.vision.tracking.parabola import Launch, Parabola, fit_parabola, states

FEWEST, MOST = 5, 40  # sightings for a fit
MOST_STREAKS = 24
LEAST_TRAVEL = 3.0  # its own breadths
HIT, BLUR = 0.07, 0.2  # ball diameters by which a hit of the scan is off, and the middle of a blur
STEPS = (6.0, 130.0)  # its own breadths a second, between which a mover may be a flying ball
PATIENCE_SECONDS, FLIGHT_PATIENCE = 0.13, 0.5
NUDGE, FARTHEST_NUDGE = 0.3, 0.3  # m/s at which a hidden ball may stray, and metres in all
LOST_SECONDS = 10.0  # after which it may be at any robot's feet
FOOT = 0.3  # robot heights
SAMPLES = 200


class FlightTracker:
    """Chains small movers into streaks, and takes for the ball a streak that a kick and gravity explain."""

    def __init__(self, camera: Camera, diameter: float) -> None:
        self._camera, self._radius = camera, diameter / 2
        self._movers, self._rng = Movers(), np.random.default_rng(0)
        self._streaks: list[Array] = []  # each has rows as `fit_parabola` takes them
        self._flight: tuple[Parabola, Array] | None = None
        self._launch: Launch | None = None  # where the ball last was on the ground
        self.landing: Array | None = None  # (n, 4) possible places and velocities, as a flight ends
        self._launches: list[Launch] = []  # those that the flight is tried from

    def rest(self, picture: Picture, place: Array) -> None:
        """The ball is seen lying or rolling slowly, so nothing need be looked for."""
        self._movers.remember(picture)
        self._streaks, self._flight, self.landing = [], None, None
        self._launch = Launch(place, self._radius, picture.frame.time, True)

    def update(
        self, picture: Picture, robots: Sequence[Robot], people: Sequence[Box], hits: Sequence[Box]
    ) -> Flight | None:
        """The flight, if the ball is seen on one in this picture. `hits` are what the scan has found."""
        time = picture.frame.time
        self._movers.remember(picture)
        self.landing = None
        rows = [(time, x + (wide - 1) / 2, y + (high - 1) / 2, high, HIT) for x, y, wide, high in hits]
        known = hits if self._flight else [*hits, *people, *(robot.box for robot in robots)]
        rows += [(time, x, y, breadth, BLUR) for x, y, breadth in self._movers.find(known).tolist()]
        movers = np.reshape(rows, (-1, 5))
        if self._flight and self._goes_on(*self._flight, movers, time):
            return self._record(*self._flight) if self._flight[1][-1, 0] == time else None
        self._flight = None
        for streak in self._grown(movers, time):
            self._launches = self._possible_launches(robots, streak[0, 0])
            # Its first sightings may be from before the kick.
            for part in (streak, streak[-FEWEST - 1 :])[: 1 + (len(streak) > FEWEST + 1)]:
                if self._rises_from_carpet(part) and (
                    parabola := fit_parabola(self._camera, self._radius, part, self._launches)
                ):
                    self._flight, self._streaks = (parabola, part), []
                    return self._record(*self._flight)
        return None

    @property
    def in_the_air(self) -> bool:
        return self._flight is not None

    def _goes_on(self, parabola: Parabola, streak: Array, movers: Array, time: float) -> bool:
        state, unseen = states(parabola.parameters, time, self._radius), time - streak[-1, 0]
        if state[2] < self._radius:
            # It bounces, and sets off again from there.
            landed = time - (self._radius - state[2]) / abs(state[5])
            self.landing = self._samples(parabola, landed)[:, [0, 1, 3, 4]]
            place, spread = self.landing[:, :2].mean(axis=0), math.hypot(*self.landing[:, :2].std(axis=0))
            self._launch = Launch(
                place, min(spread, FARTHEST_NUDGE) + self._radius, landed - 0.05, parabola.launch.is_known
            )
            return False
        distances = np.linalg.norm(movers[:, 1:3] - self._camera.to_pixels(state[:3]), axis=1)
        if distances.min(initial=np.inf) < np.median(streak[:, 3]) * (0.8 + 6 * unseen):
            longer = np.vstack([streak[1 - MOST :], movers[distances.argmin()]])
            if better := fit_parabola(self._camera, self._radius, longer, self._launches):
                self._flight = better, longer
        return bool(unseen < FLIGHT_PATIENCE)

    def _grown(self, movers: Array, time: float) -> list[Array]:
        """Moves the streaks on, and returns those that have grown and are long enough to be fitted."""
        streaks, free = [], np.ones(len(movers), bool)
        for streak in self._streaks:
            (then, *last, breadth, _), seconds = streak[-1], time - streak[-1, 0]
            if seconds > PATIENCE_SECONDS:
                continue
            if len(streak) == 1:
                steps = np.linalg.norm(movers[:, 1:3] - last, axis=1) / breadth / seconds
                alike = np.abs(np.log(movers[:, 3] / breadth)) < math.log(2)
                near = free & alike & (steps > STEPS[0]) & (steps < STEPS[1])
                streaks += [np.vstack([streak, mover]) for mover in movers[near][np.argsort(steps[near])[:2]]]
                continue
            before = streak[max(len(streak) - 3, 0)]
            step = (streak[-1, 1:3] - before[1:3]) * seconds / (then - before[0])
            distances = np.where(free, np.linalg.norm(movers[:, 1:3] - last - step, axis=1), np.inf)
            if distances.min(initial=np.inf) < 0.5 * breadth + 0.3 * np.hypot(*step):
                streak = np.vstack([streak[1 - MOST :], movers[distances.argmin()]])
                free[distances.argmin()] = len(streak) < 4
            streaks.append(streak)
        self._streaks = sorted([*streaks, *movers[free, None]], key=len, reverse=True)[:MOST_STREAKS]
        return [streak for streak in self._streaks if len(streak) >= FEWEST and streak[-1, 0] == time][:2]

    def _rises_from_carpet(self, streak: Array) -> bool:
        """Something is always moving among the spectators, and near its top a flight looks like any of it."""
        behind = self._camera.to_field(streak[:, 1:3], self._radius)
        travelled = np.linalg.norm(streak[-1, 1:3] - streak[0, 1:3]) / np.median(streak[:, 3])
        return bool(
            (np.abs(behind) < self._camera.field.carpet).all(axis=1).any() and travelled > LEAST_TRAVEL
        )

    def _possible_launches(self, robots: Sequence[Robot], time: float) -> list[Launch]:
        known = self._launch
        if known and time - known.earliest < LOST_SECONDS:
            strayed = float(np.clip(NUDGE * (time - known.earliest), 0, FARTHEST_NUDGE))
            return [known._replace(spread=known.spread + strayed)]
        upright = (robot for robot in robots if not robot.fallen)
        return [Launch(np.array(robot.position), FOOT * robot.height, -math.inf, False) for robot in upright]

    def _samples(self, parabola: Parabola, time: float) -> Array:
        drawn = self._rng.multivariate_normal(
            parabola.parameters, parabola.covariance, SAMPLES, method="eigh"
        )
        return states(drawn, time, self._radius)

    def _record(self, parabola: Parabola, streak: Array) -> Flight:
        start, origin = float(parabola.parameters[0]), as_point(parabola.parameters[1:3])
        return Flight(start, origin, self._samples(parabola, streak[-1, 0]), parabola.launch.is_known)
