"""Properties of the state machine under random actions. Most would be illegal, so each game tries many."""

import random
from dataclasses import replace
from typing import get_args

import pytest

from referee.game import actions as do
from referee.game.divisions import DIVISIONS
from referee.game.log import GameLog
from referee.game.state import UNDER_WAY, Period, Stage
from referee.game.steps import next_step
from referee.geometry.records import FREE_KICKS, OFFENCES, SIDES, CallKind, SetPlay, Sides
from referee.link.fields import control_fields
from referee.link.protocols import PROTOCOLS, decode
from referee.link.reading import bulletin_of
from referee.speech.announcements import announcements
from tests.builders import HSL, SPL, call

TRIES = 400
FOLLOWING = {do.Observe, do.AdoptDecision, do.AdoptPlayer, do.AdoptTeam, do.AdoptTimers}


def any_action(rng, time, state):
    side, player, pick = rng.choice(SIDES), rng.choice((0, 1, 2, 2, 3, 8, 21)), rng.choice
    seen = call(
        pick(("goal", "corner_kick", *get_args(CallKind))), side, pick(("called", "proposed")), time - 0.2
    )
    going_on = next_step(state, time)
    plain = (
        do.StandBy,
        do.EnterSet,
        do.Whistle,
        do.FreeBall,
        do.DropBall,
        do.StopPlay,
        do.ResumePlay,
        do.FinishHalf,
    )
    rare = do.SwitchHalf, do.StartExtraTime, do.StartShootOut, do.PrepareShot, do.MissShot, do.TakeTimeout
    of_robot = do.StartPenaltyTimer, do.Unpenalize, do.SelectKeeper, do.SelectShooter
    serving = [n for n, each in enumerate(state.team(side).players, 1) if each.is_serving] or [1]
    recent = len(state.calls) - rng.choice((0, 1, 1, 1, 2, 5))
    return pick(
        [
            *([going_on[1]] * 5 if going_on else []),
            *(pick(kinds)(time, by=pick(("operator", "rules"))) for kinds in (plain, plain, rare)),
            do.FinishHalf(time),
            *(pick(of_robot)(time, side, number) for number in (player, pick(serving))),
            pick((do.ScoreGoal, do.TakeTimeout, do.GiveKickOff))(time, side),
            do.StartSetPlay(time, pick(get_args(SetPlay)), pick((side, side, None))),
            do.Penalize(time, side, player, pick(OFFENCES), pick((None, None, *get_args(SetPlay)))),
            do.Substitute(time, side, player, rng.randint(5, 9)),
            pick((do.AdjustClock(time, 60), do.HoldTimers(time, time + 1), do.NameRobot(time, 4, player))),
            pick(
                (
                    do.CountMessages(time, side == "left", pick((5, 20_000))),
                    do.ForgiveMessages(time, side),
                    do.Suspend(time),
                )
            ),
            do.NameTeams(time, pick((Sides("red", "blue"), Sides("blue", "red"), Sides("gray")))),
            do.Observe(time, pick(get_args(Stage)), pick((None, *get_args(SetPlay))), pick((side, None))),
            *(do.MakeCall(time, replace(seen, player=number)) for number in (None, player)),
            do.Review(time, recent, pick(get_args(do.Verdict)), pick((None, None, None, player))),
            do.Review(time, recent, pick(get_args(do.Verdict))),
            do.Undo(time, pick((None, rng.randrange(60)))) if rng.random() < 0.3 else do.EnterSet(time),
        ]
    )


def games(mode, seeds):
    """Each log as it stands, with the action that is about to be applied to it."""
    for seed in range(seeds):
        rng, time = random.Random(seed), 0.0
        log = GameLog((SPL, HSL)[seed % 2].changed(needs_winner=True, mercy_lead=3), mode)
        for _ in range(TRIES):
            time += rng.choice((0, 0.5, 4, 20))
            yield log, any_action(rng, time, log.state)


def assert_legal(state):
    if state.stage in ("ready", "set") and state.period != "shoot_out":
        assert state.set_play in ("kick_off", "penalty_kick")
    assert state.set_play is None or (state.stage in UNDER_WAY and state.period != "shoot_out")
    assert state.set_play not in FREE_KICKS or state.stage == "playing"
    assert (
        state.set_play is None
        or state.kicking
        or (state.set_play, state.stage != "playing") == ("kick_off", True)
    )
    assert not state.stopped or state.stage in UNDER_WAY
    assert not (state.held and state.robots_move)
    assert not state.over or state.stage == "finished"
    assert state.left.home != state.right.home
    if state.mode == "lead":
        assert state.book.stop_play or state.suspended or not state.stopped
        assert state.book.standby_seconds or state.stage != "standby"
        assert state.over or state.stage == "playing" or next_step(state, state.time)  # no dead end
        assert abs(state.left.shots - state.right.shots) <= 1
    for team in (state.left, state.right):
        assert min(team.timeouts, team.offences, team.shots) >= 0
        assert (
            sum(player.penalty not in ("substitute", "red_card") for player in team.players)
            <= state.book.players
        )
        for player in team.players:
            assert player.is_serving or (player.timer, player.owed) == (None, 0)
            assert (player.timer or 0) >= 0
            assert player.cautions < 2 or player.penalty == "red_card"


def assert_told(state, protocol):
    """No protocol lets a robot move that must stand."""
    packet = protocol.encode(control_fields(state, state.time, (1, 2), DIVISIONS["small"], protocol))
    news = bulletin_of(*decode(packet))
    assert state.robots_move or news.stopped or news.stage not in ("ready", "playing")
    for team, told in zip((state.left, state.right), news.teams, strict=True):
        assert all(
            bool(a.penalty) == bool(b.penalty) for a, b in zip(team.players, told.players, strict=False)
        )


@pytest.mark.parametrize("mode", ["lead", "follow", "practice"])
def test_no_order_of_actions_reaches_an_illegal_state(mode):
    reached, applied = set(), set()
    for log, action in games(mode, 16 if mode == "lead" else 2):
        before = log.state
        if not log.append(action):
            assert log.state is before
            continue
        assert_legal(log.state)
        stop = do.StopPlay(action.time)  # the one key works in every state
        assert not (stop.apply(log.state) if stop.is_legal(log.state) else log.state).robots_move
        assert all(line.words for line in announcements(before, log.state))
        assert_told(log.state, list(PROTOCOLS.values())[log.length % len(PROTOCOLS)])
        if mode == "lead" and isinstance(action, do.Undo | do.Review) and log.state.robots_move:
            assert before.robots_move or log.state.calls[action.index].kind == "kick_off"
        if mode == "lead" and before.held and getattr(action, "by", "rules") == "rules":
            assert not log.state.robots_move
        reached |= {log.state.stage, log.state.period}
        applied.add(type(action))
    if mode == "lead":
        assert reached == {*get_args(Stage), *get_args(Period)}
        assert applied == set(get_args(do.Action)) - FOLLOWING


def test_undo_restores_the_earlier_state():
    rng, undone = random.Random(0), 0
    for log, action in games("lead", 6):
        before, place = log.state, log.length
        if log.append(action) and not isinstance(action, do.Undo) and rng.random() < 0.2:
            moved = log.state
            assert log.append(do.Undo(action.time, place))
            undone += 1
            if place + 1 in log.standing:  # the stop that keeps an undo from setting robots moving
                assert not log.state.robots_move
                assert not moved.robots_move or moved.stage != before.stage
                before = do.StopPlay(action.time).apply(before.at(action.time))
            assert log.state == before
    assert undone > 100
