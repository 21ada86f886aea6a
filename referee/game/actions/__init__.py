"""Everything that can happen to a game, from the rules, the operator and an official controller alike."""

from referee.game.actions.adjust_clock import AdjustClock
from referee.game.actions.adopt import AdoptDecision, AdoptPlayer, AdoptTeam, AdoptTimers
from referee.game.actions.base import Change
from referee.game.actions.count_messages import CountMessages
from referee.game.actions.drop_ball import DropBall
from referee.game.actions.enter_set import EnterSet
from referee.game.actions.finish_half import FinishHalf
from referee.game.actions.forgive_messages import ForgiveMessages
from referee.game.actions.free_ball import FreeBall
from referee.game.actions.give_kick_off import GiveKickOff
from referee.game.actions.hold_timers import HoldTimers
from referee.game.actions.make_call import MakeCall
from referee.game.actions.miss_shot import MissShot
from referee.game.actions.name_robot import NameRobot
from referee.game.actions.name_teams import NameTeams
from referee.game.actions.observe import Observe
from referee.game.actions.penalize import Penalize
from referee.game.actions.prepare_shot import PrepareShot
from referee.game.actions.resume_play import ResumePlay
from referee.game.actions.review import Review, Verdict
from referee.game.actions.score_goal import ScoreGoal
from referee.game.actions.select_keeper import SelectKeeper
from referee.game.actions.select_shooter import SelectShooter
from referee.game.actions.stand_by import StandBy
from referee.game.actions.start_extra_time import StartExtraTime
from referee.game.actions.start_penalty_timer import StartPenaltyTimer
from referee.game.actions.start_set_play import StartSetPlay
from referee.game.actions.start_shoot_out import StartShootOut
from referee.game.actions.stop_play import StopPlay
from referee.game.actions.substitute import Substitute
from referee.game.actions.suspend import Suspend
from referee.game.actions.switch_half import SwitchHalf
from referee.game.actions.take_timeout import TakeTimeout
from referee.game.actions.undo import Undo
from referee.game.actions.unpenalize import Unpenalize
from referee.game.actions.whistle import Whistle

Action = (
    AdjustClock
    | AdoptDecision
    | AdoptPlayer
    | AdoptTeam
    | AdoptTimers
    | CountMessages
    | DropBall
    | EnterSet
    | FinishHalf
    | ForgiveMessages
    | FreeBall
    | GiveKickOff
    | HoldTimers
    | MakeCall
    | MissShot
    | NameRobot
    | NameTeams
    | Observe
    | Penalize
    | PrepareShot
    | ResumePlay
    | Review
    | ScoreGoal
    | SelectKeeper
    | SelectShooter
    | StandBy
    | StartExtraTime
    | StartPenaltyTimer
    | StartSetPlay
    | StartShootOut
    | StopPlay
    | Substitute
    | Suspend
    | SwitchHalf
    | TakeTimeout
    | Undo
    | Unpenalize
    | Whistle
)

__all__ = [
    "Action",
    "AdjustClock",
    "AdoptDecision",
    "AdoptPlayer",
    "AdoptTeam",
    "AdoptTimers",
    "Change",
    "CountMessages",
    "DropBall",
    "EnterSet",
    "FinishHalf",
    "ForgiveMessages",
    "FreeBall",
    "GiveKickOff",
    "HoldTimers",
    "MakeCall",
    "MissShot",
    "NameRobot",
    "NameTeams",
    "Observe",
    "Penalize",
    "PrepareShot",
    "ResumePlay",
    "Review",
    "ScoreGoal",
    "SelectKeeper",
    "SelectShooter",
    "StandBy",
    "StartExtraTime",
    "StartPenaltyTimer",
    "StartSetPlay",
    "StartShootOut",
    "StopPlay",
    "Substitute",
    "Suspend",
    "SwitchHalf",
    "TakeTimeout",
    "Undo",
    "Unpenalize",
    "Verdict",
    "Whistle",
]
