"""The referee's mind: it takes scenes and acts. Analysis, live play and tracks files all go through it."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from referee.game.actions import Action, Change, MakeCall, Observe, Penalize, StartSetPlay, StopPlay, Undo
from referee.game.blindness import forget
from referee.game.controller.following import LogFollower
from referee.game.controller.monitoring import BulletinFollower
from referee.game.controller.post import Post, taken
from referee.game.controller.script import Script
from referee.game.ends import Ends
from referee.game.follower import Follower
from referee.game.leader import Leader
from referee.game.log import GameLog
from referee.game.rules.ball_holding import holders
from referee.game.rules.ball_judge import BallJudge
from referee.game.rules.fallen_robot import fallen_robots
from referee.game.rules.forbidden_motion import ForbiddenMotion
from referee.game.rules.game_stuck import GameStuck
from referee.game.rules.illegal_position import illegal_positions
from referee.game.rules.inactive_robot import InactiveRobots
from referee.game.rules.leaving_field import robots_leaving
from referee.game.rules.offences import OffenceJudge
from referee.game.rules.penalty_shot import PenaltyShot
from referee.game.rules.pushing import pushes
from referee.game.rules.second_look import second_look
from referee.game.state import GameState
from referee.game.watch import Watch
from referee.geometry.field import Field
from referee.geometry.records import Call, Point, Scene

THINK_SECONDS = 0.15  # between decisions on anything but the ball


class Official:
    def __init__(
        self,
        field: Field,
        log: GameLog,
        hands_free: bool = False,
        script: Script | None = None,
        commit: Callable[[Action], bool] | None = None,
        hears: bool = False,
        has_nets: bool = True,
    ) -> None:
        """`script` is an official controller's log. `commit` appends to `log`, and may do more.

        With `hears`, whistles are known to be audible before the first has come.
        """
        self.log, self._commit, self._hands_free = log, commit or log.append, hands_free
        self._watch = watch = Watch(field, log.state)
        mode = log.state.mode
        self._leader = Leader(watch, hands_free) if mode == "lead" else None
        self._follower = Follower(watch) if mode == "follow" and script is None else None
        self._reader = LogFollower(watch, script) if script else None
        self.post = Post()
        self._monitor: BulletinFollower | None = None
        watch.knows_stage, watch.hears, watch.has_nets = mode == "lead", hears, has_nets
        self._ends = Ends(watch, script is not None)
        self._make_judges()
        self._thought = -THINK_SECONDS
        self._done: list[Action] = []

    @property
    def state(self) -> GameState:
        return self.log.state

    @property
    def spot(self) -> Point | None:
        """When leading: where the ball must be put, until it is seen there."""
        return self._leader.spot if self._leader else None

    @property
    def numbers(self) -> dict[int, int]:
        """The jersey numbers of the tracks in sight, as far as they are known."""
        return {robot.id: robot.number for robot in self._watch.robots if robot.number}

    def update(self, scene: Scene) -> list[Action]:
        """The actions that the scene led to, which have been applied."""
        self._done = []
        watch = self._watch
        looked = watch.update(scene)
        if self._reader:
            self._take(self._reader.steps())
            if self._reader.has_ended:  # as after a crash of the controller
                self._reader, self._follower = None, Follower(watch)
        self._read_post()
        if looked and scene.time - self._thought >= THINK_SECONDS:
            self._thought = scene.time
            self._think(scene)
        self._call_ball(self._ball.update(scene))
        return self._done

    def wait(self, time: float) -> None:
        """Nothing can be seen, so only timers and an official controller move the game on."""
        self._done = []
        self._watch.time = time
        self._watch.people.on_field = time  # anyone may be there, so hands-free starts nothing
        self._read_post()
        if self._leader:
            self._take(self._leader.steps())

    def look_afresh(self, time: float) -> None:
        """After a time without pictures, nothing that was seen before it may count."""
        forget(self._watch, time)
        self._make_judges()

    def conclude(self) -> None:
        """The source has ended, perhaps just after the ball crossed a line."""
        if not self._leader:
            self._call_ball(self._ball.last_call())

    def act(self, action: Action) -> bool:
        """False, and nothing changes, if it is not legal now."""
        watch = self._watch
        if (
            isinstance(action, Change)
            and action.position is None
            and not isinstance(action, MakeCall | Observe)
        ) and (isinstance(action, StartSetPlay | Penalize) or action.entry(self.state)):
            action = replace(action, position=watch.ball.position)
        before = self.state
        if not self._commit(action):
            return False
        watch.notice(self.state)
        if self.state.in_play and not before.in_play:
            self._ball.restart()
        self._done.append(action)
        if self._hands_free and isinstance(action, Undo) and self.state.stage != before.stage:
            self.act(StopPlay(action.time, by="rules"))  # or we would at once do it again
        return True

    def _make_judges(self) -> None:
        watch = self._watch
        self._ball, self._stuck, self._shot = BallJudge(watch), GameStuck(watch), PenaltyShot(watch)
        rules = (fallen_robots, InactiveRobots(), illegal_positions, ForbiddenMotion(), robots_leaving)
        self._offences = OffenceJudge(watch, (*rules, self._stuck.local, pushes, holders))

    def _read_post(self) -> None:
        watch, post = self._watch, self.post
        for report in taken(post.reports):
            watch.roster.hear(report, watch.state, watch.robots)
        self._take(replace(count, time=watch.time) for count in taken(post.counts))
        if post.bulletins and self._monitor is None:
            self._monitor, self._ends = BulletinFollower(watch), Ends(watch, colours_are_given=True)
        if self._monitor:
            self._take(self._monitor.steps(taken(post.bulletins)))
            if self.state.mode == "follow":
                self._follower = None if self._monitor.is_informed else self._follower or Follower(watch)

    def _call_ball(self, call: Call | None) -> None:
        if call and self._follower and not self._watch.ball_is_live:
            self._take(self._follower.catch_up())
        if call and self._watch.ball_is_live:
            self._make(self._shot.missed(call) if self.state.period == "shoot_out" else call)
            self._take(self._follower.take_up_calls() if self._follower else ())

    def _think(self, scene: Scene) -> None:
        self._take(self._ends.steps(scene.sides))
        if self.state.book.policy("goal") == "call" and (review := second_look(self._watch)):
            self.act(review)
        if self.state.mode == "practice":
            return
        if conductor := self._leader or self._follower:
            self._take(conductor.steps())
        self._make(self._stuck.update())
        self._make(self._shot.update())
        for call in self._offences.update():
            self._make(call)

    def _make(self, call: Call | None) -> None:
        self._take([MakeCall(call.decided, call)] if call else ())

    def _take(self, actions: Iterable[Change]) -> None:
        for action in actions:
            policy = self.state.book.policy(action.call.kind) if isinstance(action, MakeCall) else "call"
            if isinstance(action, MakeCall) and policy == "propose":
                action = replace(action, call=replace(action.call, status="proposed"))
            if policy != "off":
                self.act(action)  # type: ignore[arg-type]
