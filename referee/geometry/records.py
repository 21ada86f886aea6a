"""What perception hands to the rules, and the rules to everyone else. Metres and seconds throughout."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, get_args

from numpy.typing import NDArray

Array = NDArray[Any]
Point = tuple[float, float]
Side = Literal["left", "right"]
Colour = Literal["blue", "red", "yellow", "black", "white", "green", "orange", "purple", "brown", "gray"]
Out = Literal["kick_in", "corner_kick", "goal_kick"]
FreeKick = Literal[Out, "direct_free_kick", "indirect_free_kick"]
SetPlay = Literal["kick_off", "penalty_kick", FreeKick]
Offence = Literal[
    "fallen_robot",
    "inactive_robot",
    "illegal_position",
    "motion_in_set",
    "motion_in_standby",
    "motion_in_stop",
    "leaving_field",
    "local_game_stuck",
    "pushing",
    "ball_holding",
    "arms_or_hands",
    "player_stance",
    "pick_up",
    "yellow_card",
    "red_card",
]
CallKind = Literal["goal", SetPlay, Offence, "ball_free", "global_game_stuck", "missed_shot", "half_end"]
Miss = Literal["saved", "post", "wide", "other", "no_kick"]  # in a shoot-out, the best first
Status = Literal["called", "proposed", "accepted", "rejected", "lapsed"]

COLOURS: tuple[Colour, ...] = get_args(Colour)  # in the GameController's order
SIDES: tuple[Side, ...] = get_args(Side)
OUTS: tuple[Out, ...] = get_args(Out)
FREE_KICKS: tuple[FreeKick, ...] = get_args(FreeKick)
OFFENCES: tuple[Offence, ...] = get_args(Offence)
JERSEYS = 20  # the highest number
GRAVITY = 9.81  # m/s^2


def opposite(side: Side) -> Side:
    return "right" if side == "left" else "left"


class Box(NamedTuple):
    """A rectangle in the pixels of the source."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True, slots=True)
class Sides:
    """The jersey colour of the team that defends each goal; None until it is known."""

    left: Colour | None = None
    right: Colour | None = None

    def team(self, side: Side) -> Colour | None:
        return self.left if side == "left" else self.right

    @property
    def known(self) -> list[Colour]:
        """Left first."""
        return [colour for colour in (self.left, self.right) if colour]

    def swapped(self) -> "Sides":
        return Sides(self.right, self.left)

    def side_of(self, team: Colour | None) -> Side | None:
        if team is None or team not in (self.left, self.right):
            return None
        return "left" if team == self.left else "right"


@dataclass(frozen=True, slots=True)
class Robot:
    id: int
    position: Point
    velocity: Point
    height: float
    box: Box
    team: Colour | None = None
    fallen: bool = False
    team_in_doubt: bool = False
    player: int | None = None  # its jersey number


@dataclass(frozen=True, slots=True, eq=False)
class Flight:
    """Of a ball in the air."""

    start: float
    origin: Point
    states: Array  # (n, 6) of its middle's x, y and z, and their velocities; all equally likely
    is_traced: bool  # back to where the ball was seen to lie


@dataclass(frozen=True, slots=True)
class Ball:
    """The ball as it was seen in this frame."""

    position: Point
    velocity: Point
    spread: Point  # standard deviation of x and of y, the camera's own error included
    radius: float
    box: Box
    flight: Flight | None = None


@dataclass(frozen=True, slots=True, eq=False)
class HiddenBall:
    """Where a ball that went out of sight may be."""

    since: float
    places: Array  # (n, 2), all equally likely
    radius: float
    on_field_until: Array  # (n,) the last time at which the ball that is now at each place was on the field
    hidden_by: int | None = None  # the robot that covers most of those places


@dataclass(frozen=True, slots=True)
class Obstacle:
    """A person, or another large thing on the carpet."""

    position: Point  # its point nearest to the camera
    box: Box  # round the part that is seen against the carpet
    hidden: tuple[Point, ...]  # the outline of the ground behind it


@dataclass(frozen=True, slots=True)
class Scene:
    time: float
    frame: int
    robots: tuple[Robot, ...] = ()
    ball: Ball | None = None
    hidden_ball: HiddenBall | None = None
    sides: Sides = Sides()
    obstacles: tuple[Obstacle, ...] = ()
    hindsight: tuple["Scene", ...] = ()  # earlier frames with only their ball, whose place is now known
    whistle: bool = False  # a blast has begun since the last frame


@dataclass(frozen=True, slots=True)
class Call:
    time: float  # when it happened
    decided: float  # when the referee knew
    kind: CallKind
    side: Side | None  # the end then defended by the team that scores, gets the ball or offends
    team: Colour | None
    position: Point  # where the ball crossed the line, or else the robot or the ball was
    status: Status
    confidence: float
    reason: str
    words: str
    player: int | None = None
    track: int | None = None  # the offender's
    home: bool | None = None  # whether the team is the one that began on the left
    restart: SetPlay | None = None  # what a foul gives the other team
    shot: int | None = None  # which of its team's attempts in a shoot-out this ends, from 1
    miss: Miss | None = None
