"""Which two colours play, who wears which, and which end each defends."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import combinations_with_replacement, compress

import numpy as np

from referee.geometry.field import Field
from referee.geometry.records import COLOURS, Array, Colour, Side, Sides, opposite
from referee.vision.cloth import name_teams
from referee.vision.tracking.robot_track import RobotTrack

JERSEY_SECONDS, KEEPER_SECONDS, SIDES_SECONDS = 60.0, 10.0, 60.0  # how long each vote is remembered
ENOUGH_LOOKS = 1.5
FACING = 0.6  # the share of a jersey that must show for its colour to be measured
ODD_ONE_OUT = 6.0  # the misfit beyond which a robot wears neither team's colour
PLAIN = 3.0  # the misfit by which the other team's colour must be worse, to leave no doubt
OWN_COLOUR = 1.5  # the misfit up to which a keeper wears a team's colour
SECOND_TEAM = 2.0  # the misfit that a second colour must save, or one team would be split in two
KEEPER = 0.3  # the weight of a keeper's jersey, which may be of a third colour
DECIDED = 0.5  # seconds of plain evidence that settle the sides

_PAIRS = np.array(list(combinations_with_replacement(range(len(COLOURS)), 2)))


@dataclass
class _Player:
    seen: float
    looks: float = 0.0
    jersey: Array = field(default_factory=lambda: np.zeros(len(COLOURS)))  # mean log-probabilities
    cloth: Array = field(default_factory=lambda: np.zeros(4))  # the sum of its measures
    in_goal: float = 0.0  # how much it has lately stood in goal: -1 always the left one, 1 always the right
    visits: int = 0


class Teams:
    """The network's readings split the robots in two, and each group is then named as a whole."""

    def __init__(self, playing_field: Field, given: Sides) -> None:
        self.sides, self._given, self._field = given, given, playing_field
        self._players: dict[int, _Player] = {}
        self._teams: dict[int, Colour | None] = {}
        self.in_doubt: set[int] = set()  # robots whose jersey may well be the other team's
        self._rightward = np.zeros(len(COLOURS))  # evidence that each colour defends the right

    def of(self, robot: int) -> Colour | None:
        return self._teams.get(robot)

    def change_ends(self) -> None:
        self.sides, self._given, self._rightward = (
            self.sides.swapped(),
            self._given.swapped(),
            -self._rightward,
        )
        for player in self._players.values():
            player.in_goal, player.visits = 0.0, 0

    def update(self, robots: Sequence[RobotTrack], cloths: Array, time: float, seconds: float) -> None:
        for track, cloth in zip(robots, cloths, strict=True):
            self._look_at(track, cloth, time, seconds)
        self._players = {id: each for id, each in self._players.items() if time - each.seen < JERSEY_SECONDS}
        tracks = [track for track in robots if self._players[track.id].looks >= ENOUGH_LOOKS]
        if not tracks:
            return
        players = [self._players[track.id] for track in tracks]
        costs = -2 * np.array([player.jersey for player in players])
        costs -= costs.min(axis=1, keepdims=True)
        keepers = self._keepers(players)
        weights = np.where(np.isin(range(len(players)), list(keepers.values())), KEEPER, 1)
        given = self._given.known
        readings = np.array(list(map(COLOURS.index, given))) if len(given) == 2 else _readings(costs, weights)
        leanings, cloths = _leanings(costs, readings), np.array([player.cloth for player in players])
        typical = weights * np.where(costs[:, readings].min(axis=1) < ODD_ONE_OUT, 1, 1e-3)
        members = [(leanings < 0) * typical, (leanings >= 0) * typical][-len(readings) :]
        names = readings if len(given) == 2 else name_teams(members, costs, cloths, given)
        leanings = (leanings + _leanings(costs, names)) / 2
        groups = np.where(leanings < 0, 0, len(names) - 1)
        misfits = np.minimum(*(costs[np.arange(len(groups)), own[groups]] for own in (readings, names)))
        self._vote_on_sides(tracks, names[groups], misfits, keepers, seconds)
        self._name_sides(names)
        teams: list[Colour | None] = [COLOURS[index] for index in names[groups]]
        # One colour in both goals is two teams that cannot be told apart.
        doubtful = np.abs(leanings) < PLAIN if len(names) == 2 else np.full(len(tracks), len(keepers) == 2)
        doubtful |= not given and COLOURS.index("white") in names  # those may be robots without a jersey
        self.in_doubt = {track.id for track in compress(tracks, doubtful)}
        for end, index in keepers.items():
            # An attacker may linger before an empty goal; anyone else there is its keeper.
            if self.sides.team(end) and (
                misfits[index] > 0 or teams[index] != self.sides.team(opposite(end))
            ):
                teams[index] = self.sides.team(end)
                self.in_doubt.discard(tracks[index].id)
        self._teams = {id: team for id, team in self._teams.items() if id in self._players}
        self._teams |= {track.id: team for track, team in zip(tracks, teams, strict=True)}

    def _look_at(self, track: RobotTrack, cloth: Array, time: float, seconds: float) -> None:
        player = self._players.setdefault(track.id, _Player(time))
        player.seen, player.visits = time, player.visits + 1
        x, y = track.filter.place
        keeps = (
            abs(x) > self._field.half_length - 1.5 * track.height
            and abs(y) < self._field.post[1] + track.height / 2
        )
        player.in_goal += max(1 / player.visits, min(seconds / KEEPER_SECONDS, 1)) * (
            math.copysign(keeps, x) - player.in_goal
        )
        if track.detected == time and track.sighting.score > 0:
            player.looks += (shown := track.sighting.jersey_shown)
            share = shown * max(1 / player.looks, min(seconds / JERSEY_SECONDS, 1))
            player.jersey += share * (track.sighting.jersey - player.jersey)
            if shown > FACING and not (track.covered or track.fallen):
                player.cloth = math.exp(-seconds / JERSEY_SECONDS) * player.cloth + cloth

    @staticmethod
    def _keepers(players: Sequence[_Player]) -> dict[Side, int]:
        habits = np.array([player.in_goal for player in players])
        ends: dict[Side, int] = {"left": int(habits.argmin()), "right": int(habits.argmax())}
        return {
            end: index for end, index in ends.items() if habits[index] * (1 if end == "right" else -1) > 0.6
        }

    def _vote_on_sides(
        self,
        tracks: Sequence[RobotTrack],
        worn: Array,
        misfits: Array,
        keepers: dict[Side, int],
        seconds: float,
    ) -> None:
        """A team stands, on the whole, nearer its own goal than the other does; and so does its keeper."""
        x, y = np.array([track.filter.place for track in tracks]).T
        counts = np.abs(y) < self._field.half_width
        self._rightward *= math.exp(-seconds / SIDES_SECONDS)
        for end, index in keepers.items():
            counts[index] = False
            if misfits[index] < OWN_COLOUR:
                self._rightward[worn[index]] += seconds * (1 if end == "right" else -1)
        for colour in set(worn[counts]):
            own, others = x[counts & (worn == colour)], x[counts & (worn != colour)]
            if len(others):
                self._rightward[colour] += seconds * (own.mean() - others.mean()) / self._field.half_length

    def _name_sides(self, pair: Array) -> None:
        left, right = self._given.left, self._given.right
        names = [COLOURS[index] for index in pair[np.argsort(self._rightward[pair])]]
        others = [name for name in names if name not in (left, right)]
        if left or right:
            other = others[0] if others else None
            self.sides = Sides(left or other, right or other)
        elif len(pair) == 2 and np.ptp(self._rightward[pair]) > DECIDED:
            self.sides = Sides(*names)
        elif (
            len(pair) == 1
            and self.sides.side_of(names[0]) is None
            and abs(self._rightward[pair[0]]) > DECIDED
        ):
            self.sides = Sides(right=names[0]) if self._rightward[pair[0]] > 0 else Sides(left=names[0])


def _readings(costs: Array, weights: Array) -> Array:
    """The indices of the one or two colours that explain the network's readings best."""
    totals = weights @ np.minimum(costs[:, _PAIRS].min(axis=2), ODD_ONE_OUT)
    return np.unique(_PAIRS[(totals + SECOND_TEAM * (_PAIRS[:, 0] != _PAIRS[:, 1])).argmin()])


def _leanings(costs: Array, pair: Array) -> Array:
    """Below 0 for the first colour. Light tips all readings one way, so 0 is put between the teams."""
    leanings = costs[:, pair[0]] - costs[:, pair[-1]]
    first = leanings < 0
    if first.all() or not first.any():
        return leanings
    return leanings - (np.median(leanings[first]) + np.median(leanings[~first])) / 2
