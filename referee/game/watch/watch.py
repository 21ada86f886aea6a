"""All that the rules look at."""

import math
from collections import deque

from referee.game.places import (
    beyond_lines,
    depth_in,
    end_at,
    goal_area,
    penalty_area,
)
from referee.game.state import UNDER_WAY, GameState
from referee.game.watch.ball import BallWatch
from referee.game.watch.identities import Identities
from referee.game.watch.people import People
from referee.game.watch.restart import Restart
from referee.game.watch.robots import Tracked
from referee.game.watch.roster import Roster, give
from referee.game.watch.touches import Stand, Touches
from referee.geometry.field import Field
from referee.geometry.records import FREE_KICKS, OUTS, Point, Scene, Side, opposite

LOOK_SECONDS = 0.1  # between looks at the robots, which are slow
IN_SIGHT_SECONDS = 1.0
KICKED = 0.4  # metres from where it lay


class Watch:
    def __init__(self, field: Field, state: GameState) -> None:
        self.field, self.state, self.time = field, state, 0.0
        self.people, self.ball, self.touches, self.roster = (
            People(field),
            BallWatch(field),
            Touches(field),
            Roster(),
        )
        self._identities = Identities()
        self.tracks = self._identities.known
        self.robots: list[Tracked] = []  # those in sight
        self.players: list[Tracked] = []  # of those, the ones that take part
        self.restart: Restart | None = None
        self.restarts: deque[Restart] = deque(maxlen=5)  # that one, and those before it
        self.whistles: list[float] = []  # the last few
        self.hears = False
        self.has_nets = True  # positions from elsewhere may be those of a world without
        self.since = 0.0  # when the stage, the set play or the stop last changed
        self.knows_stage = True  # to the second, so that robots can be blamed for moving
        self._looked = -math.inf

    def update(self, scene: Scene) -> bool:
        """Whether the robots were looked at."""
        time, ball = scene.time, self.ball
        self.time = time
        self.people.update(scene)
        ball.update(scene, self.people)
        if ball.now and ball.now.flight:
            self.touches.see_flight(time, ball.now.position, ball.now.flight)
        elif ball.now:
            self.touches.see_ball(time, ball.now.position, ball.now.radius)
        if scene.whistle:
            self.whistles, self.hears = [*self.whistles[-3:], time], True
        if self.restart:
            self.restart.update(self)
        # A source may tell of the robots less often than of the ball.
        if time - self._looked < (LOOK_SECONDS if scene.robots else 2 * LOOK_SECONDS) - 0.021:
            return False
        self._looked = time
        self._look_at_robots(scene)
        return True

    def notice(self, state: GameState) -> None:
        before, self.state = self.state, state
        time = min(self.time, state.time) if state.mode == "follow" else self.time  # a log begins before us
        was, now = ((each.stage, each.set_play, each.kicking, each.cause) for each in (before, state))
        if was[:2] != now[:2] or before.stopped != state.stopped:
            self.since = time
        kind = "penalty_kick" if state.period == "shoot_out" and state.stage == "set" else state.set_play
        renewed = was != now or (state.mode == "follow" and before.place != state.place)
        if kind and renewed and (state.stage != "playing" or kind in FREE_KICKS):
            earlier, self.restart = self.restart, Restart(kind, state.kicking, time)
            self.restarts.append(self.restart)
            if earlier and before.set_play == kind:  # the ball may have been placed already
                self.restart.visited = earlier.visited
        if self.restart and state.in_play:
            self.restart.began = min(self.restart.began, time)
            if state.set_play is None:
                self.restart.freed = min(self.restart.freed, time)
        if state.stage not in UNDER_WAY:
            for robot in self.tracks.values():
                robot.entered = False

    @property
    def ball_is_live(self) -> bool:
        """It is not waiting to be placed."""
        restart = self.restart
        waiting = self.state.set_play in OUTS and restart and min(restart.placed, restart.taken) == math.inf
        return self.state.in_play and not waiting

    def team(self, side: Side | None) -> list[Tracked]:
        return [robot for robot in self.players if robot.side == side]

    def keeper(self, side: Side) -> Tracked | None:
        """Whoever is nearest to the goal, within the penalty area."""
        field = self.field
        inside = [r for r in self.team(side) if depth_in(field, penalty_area(field), side, r.position) > -0.2]
        return min(
            inside,
            key=lambda r: math.hypot(field.half_length - abs(r.position[0]), r.position[1]),
            default=None,
        )

    def is_keeper(self, robot: Tracked) -> bool:
        return robot.side is not None and robot is self.keeper(robot.side)

    def nearest(self, place: Point, robots: list[Tracked] | None = None) -> tuple[float, Tracked | None]:
        found = min(
            self.players if robots is None else robots,
            key=lambda r: math.dist(r.position, place),
            default=None,
        )
        return (math.dist(found.position, place) if found else math.inf), found

    def is_within_play(self, place: Point) -> bool:
        """A robot could have played a ball there; or none is tracked, and there is no telling."""
        distance, robot = self.nearest(place, self.robots)
        return robot is None or distance < 0.8 * robot.height

    def is_kicked(self, since: float) -> bool:
        """The ball lay on the field, and a robot has just sent it off."""
        ball = self.ball
        if ball.last_rest is None or ball.now is None:
            return False
        left, place = ball.last_rest
        fresh = left > since and self.time - left < 1.5 and max(ball.handled, ball.jumped) < left - 0.5
        on_field = beyond_lines(self.field, place) < ball.now.radius
        return (
            fresh and on_field and math.dist(place, ball.now.position) > KICKED and self.is_within_play(place)
        )

    def _look_at_robots(self, scene: Scene) -> None:
        time, state, field = scene.time, self.state, self.field
        pairs = self._identities.match(scene)
        stands = [Stand(tracked.key, robot.position, robot.height, robot.fallen) for robot, tracked in pairs]
        self.touches.see_robots(time, stands, self.ball.position, self.ball.handled == time)
        ends_differ = scene.sides == state.sides.swapped()
        for robot, tracked in pairs:
            tracked.update(robot, time, field, self.people, state.is_on)
            tracked.side = state.sides.side_of(tracked.colour)
            # A keeper in a third colour was given to a team by its end, which perception has wrong.
            if ends_differ and tracked.side == opposite(end := end_at(robot.position)):
                tracked.colour_is_sure &= depth_in(field, goal_area(field), end, robot.position) < 0
        self.robots = [each for each in self.tracks.values() if time - each.seen < IN_SIGHT_SECONDS]
        self.roster.update(state, self.robots, time)
        for robot, tracked in pairs:
            if robot.player and (tracked.number, tracked.number_is_sure) != (robot.player, True):
                give(tracked, robot.player, self.robots)
        self.players = [robot for robot in self.robots if self._takes_part(robot)]

    def _takes_part(self, robot: Tracked) -> bool:
        player = self.state.team(robot.side).player(robot.number) if robot.side else None
        if player and player.penalty and (player.penalty != "substitute" or self.state.mode == "lead"):
            return False
        return robot.entered or beyond_lines(self.field, robot.position) < 0
