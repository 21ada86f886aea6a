"""The controllers' names for things, and ours."""

from referee.game.state import Period
from referee.geometry.records import Offence, SetPlay

PERIODS: dict[str, Period] = {
    "firstHalf": "first_half",
    "secondHalf": "second_half",
    "firstExtraHalf": "first_extra_half",
    "secondExtraHalf": "second_extra_half",
    "penaltyShootout": "shoot_out",
}
SET_PLAYS: dict[str, SetPlay] = {
    "kickOff": "kick_off",
    "kickIn": "kick_in",
    "throwIn": "kick_in",
    "goalKick": "goal_kick",
    "cornerKick": "corner_kick",
    "pushingFreeKick": "direct_free_kick",
    "directFreeKick": "direct_free_kick",
    "indirectFreeKick": "indirect_free_kick",
    "penaltyKick": "penalty_kick",
}
# Both the calls and the penalties that they lead to.
OFFENCES: dict[str, Offence] = {
    "illegalPosition": "illegal_position",
    "illegalPositioning": "illegal_position",
    "illegalPositionInSet": "illegal_position",
    "motionInSet": "motion_in_set",
    "motionInStandby": "motion_in_standby",
    "motionInStop": "motion_in_stop",
    "fallenInactive": "fallen_robot",
    "incapableRobot": "fallen_robot",
    "localGameStuck": "local_game_stuck",
    "requestForPickUp": "pick_up",
    "pickedUp": "pick_up",
    "ballHolding": "ball_holding",
    "leavingTheField": "leaving_field",
    "playingWithArmsHands": "arms_or_hands",
    "playerStance": "player_stance",
    "pushing": "pushing",
    "playerPushing": "pushing",
    "foul": "pushing",
    "penaltyKick": "pushing",
    "caution": "yellow_card",
    "cautioned": "yellow_card",
    "sendOff": "red_card",
    "sentOff": "red_card",
}
FOULS: dict[str, SetPlay] = {"foul": "direct_free_kick", "penaltyKick": "penalty_kick"}
DURATIONS = {
    "halfDuration": "half_seconds",
    "halfTimeBreakDuration": "break_seconds",
    "extraHalfDuration": "extra_half_seconds",
    "timeoutDuration": "timeout_seconds",
    "refereeTimeoutDuration": "referee_timeout_seconds",
    "penaltyDurationIncrement": "surcharge_seconds",
    "delayAfterPlaying": "playing_delay_seconds",
    "delayAfterGoal": "goal_delay_seconds",
    "delayAfterReady": "ready_delay_seconds",
}
COUNTS = {
    "playersPerTeam": "players",
    "timeoutsPerTeam": "timeouts",
    "mercyRuleScoreDifference": "mercy_lead",
    "messagesPerTeam": "messages",
    "messagesPerTeamPerExtraMinute": "messages_per_added_minute",
    "messagesPerTeamPerAdditionalMinute": "messages_per_added_minute",
    "messagesPerTeamPerExtraTime": "messages_for_extra_time",
}
