"""All that the rules look at."""

import math

from referee.game.places import (
    OTHER_LAST_TOUCH,
    beyond_lines,
    depth_in,
    end_at,
    goal_area,
    penalty_area,
    spot_for,
)
from referee.game.state import UNDER_WAY, GameState
from referee.game.watch.ball import BallWatch
from referee.game.watch.people import People
from referee.game.watch.restart import Restart
from referee.game.watch.robots import Tracked
from referee.game.watch.roster import Roster, give
from referee.game.watch.touches import MEMORY_SECONDS, Touches
from referee.geometry.field import Field
from referee.geometry.records import FREE_KICKS, OUTS, Point, Scene, Side, opposite

LOOK_SECONDS = 0.1  # between looks at the robots, which are slow
IN_SIGHT_SECONDS = 1.0
LOOSELY_PLACED = 0.7  # metres from its spot, as people place a ball


class Watch:
    def __init__(self, field: Field, state: GameState) -> None:
        self.field, self.state, self.time = field, state, 0.0
        self.people, self.ball, self.touches, self.roster = (
            People(field),
            BallWatch(field),
            Touches(field),
            Roster(),
        )
        self.tracks: dict[int, Tracked] = {}
        self.robots: list[Tracked] = []  # those in sight
        self.players: list[Tracked] = []  # of those, the ones that take part
        self.restart: Restart | None = None
        self.whistles: list[float] = []  # the last few
        self.since = 0.0  # when the stage, the set play or the stop last changed
        self.moving_since = 0.0  # from when robots have been free to move
        self.knows_stage = True  # to the second, so that robots can be blamed for moving
        self._looked = -math.inf

    def update(self, scene: Scene) -> bool:
        """Whether the robots were looked at."""
        time, ball = scene.time, self.ball
        self.time = time
        self.people.update(scene)
        ball.update(scene, self.people)
        if ball.now:
            self.touches.see_ball(time, ball.now.position, ball.now.radius)
        if scene.whistle:
            self.whistles = [*self.whistles[-3:], time]
        if self.restart and self.restart.taken == math.inf:
            self._follow_restart(self.restart)
        if time - self._looked < LOOK_SECONDS - 0.021:
            return False
        self._looked = time
        self.touches.see_robots(time, scene.robots, ball.position, ball.handled == time)
        self._look_at_robots(scene)
        return True

    def notice(self, state: GameState) -> None:
        before, self.state = self.state, state
        was, now = ((each.stage, each.set_play, each.kicking, each.cause) for each in (before, state))
        if was[:2] != now[:2] or before.stopped != state.stopped:
            self.since = self.time
        if state.robots_move and not before.robots_move:
            self.moving_since = self.time
        kind = "penalty_kick" if state.period == "shoot_out" and state.stage == "set" else state.set_play
        renewed = was != now or (state.mode == "follow" and before.place != state.place)
        if kind and renewed and (state.stage != "playing" or kind in FREE_KICKS):
            self.restart = Restart(kind, state.kicking, self.time)
        if self.restart and state.in_play:
            self.restart.began = min(self.restart.began, self.time)
            if state.set_play is None:
                self.restart.freed = min(self.restart.freed, self.time)
        if state.stage not in UNDER_WAY:
            for robot in self.tracks.values():
                robot.entered = False

    @property
    def ball_is_live(self) -> bool:
        """It is not waiting to be placed."""
        waiting = self.state.set_play in OUTS and self.restart is not None and self.restart.place is None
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
        return robot is None or distance < 1.2 * robot.height

    def _look_at_robots(self, scene: Scene) -> None:
        time, state, field = scene.time, self.state, self.field
        for robot in scene.robots:
            tracked = self.tracks.get(robot.id) or self.tracks.setdefault(robot.id, Tracked(robot, time))
            tracked.update(robot, time, field, self.people)
            tracked.side = state.sides.side_of(tracked.colour)
            # A keeper in a third colour was given to a team by its end, which perception has wrong.
            if scene.sides == state.sides.swapped() and tracked.side == opposite(
                end := end_at(robot.position)
            ):
                tracked.colour_is_sure &= depth_in(field, goal_area(field), end, robot.position) < 0
        self.tracks = {id: each for id, each in self.tracks.items() if time - each.seen < MEMORY_SECONDS}
        self.robots = [each for each in self.tracks.values() if time - each.seen < IN_SIGHT_SECONDS]
        self.roster.update(state, self.robots, time)
        for robot in scene.robots:
            tracked = self.tracks[robot.id]
            if robot.player and (tracked.number, tracked.number_is_sure) != (robot.player, True):
                give(tracked, robot.player, self.robots)
        self.players = [robot for robot in self.robots if self._takes_part(robot)]

    def _takes_part(self, robot: Tracked) -> bool:
        player = self.state.team(robot.side).player(robot.number) if robot.side else None
        if player and player.penalty and (player.penalty != "substitute" or self.state.mode == "lead"):
            return False
        return robot.entered or beyond_lines(self.field, robot.position) < 0

    def _follow_restart(self, restart: Restart) -> None:
        ball, state = self.ball, self.state
        if ball.position is None:
            return
        moved = restart.place and not (ball.is_resting and math.dist(ball.rest, restart.place) <= ball.slack)
        if restart.place and moved and ball.now and ball.rest_since > restart.placed:
            distance = math.dist(ball.position, restart.place)
            by_hand = ball.handled > ball.rest_since - 0.5 or ball.jumped > restart.placed
            if distance > state.book.limits.ball_moved_distance + ball.slack / 2:
                if self.is_within_play(restart.place) and not by_hand:
                    restart.taken = self.time
                elif by_hand or ball.is_resting or restart.kind in OUTS:
                    restart.place, restart.placed = None, math.inf
        elif restart.place is None and ball.now and ball.is_resting and ball.handled < self.time:
            on_field = beyond_lines(self.field, ball.rest) < ball.now.radius
            if on_field and self._is_a_spot(restart, ball.rest):
                restart.place, restart.placed = ball.rest, self.time

    def _is_a_spot(self, restart: Restart, place: Point) -> bool:
        """People may have seen another last touch than we did, and our call's place is not theirs."""
        field, takers = self.field, restart.takers
        spots = [spot_for(field, restart.kind, takers, place if restart.kind in OUTS else self.state.place)]
        if takers and restart.kind in OTHER_LAST_TOUCH:
            spots.append(spot_for(field, OTHER_LAST_TOUCH[restart.kind], opposite(takers), place))
        return any(math.dist(spot, place) < LOOSELY_PLACED for spot in spots)
