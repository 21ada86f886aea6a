"""The scripted logs of the three official controllers."""

import itertools
import re

import pytest

from referee.errors import RefereeError
from referee.game.book import RuleBook
from referee.game.controller import names
from referee.game.controller.entries import read_entries, seconds
from referee.game.controller.following import actions_of
from referee.game.controller.script import Script
from referee.game.steps import due
from tests.game.logs import replayed


@pytest.fixture(params=["spl_v18", "hsl_v19", "hsl_v20"])
def path(request, shared):
    return shared / f"spec/logs/scripted_{request.param}.yaml"


def left_of(timer):
    return None if timer == "stopped" else pytest.approx(seconds(timer["started"]["remaining"]))


def official(logged):
    def team(own):
        players = [
            (
                {"noPenalty": None, "substitute": "substitute", **names.OFFENCES}[player["penalty"]],
                left_of(player["penaltyTimer"]),
                player.get("cautions", 0),
            )
            for player in own["players"]
        ]
        return own["score"], own["penaltyCounter"], own["timeoutBudget"], own["goalkeeper"], players

    return (
        (names.PERIODS[logged["phase"]], logged["state"], names.SET_PLAYS.get(logged["setPlay"])),
        (logged["kickingSide"], logged.get("stopped", False), logged["sides"] == "homeDefendsLeftGoal"),
        (left_of(logged["primaryTimer"]), left_of(logged["secondaryTimer"])),
        [team(logged["teams"][name]) for name in ("home", "away")],
    )


def ours(state):
    def team(side):
        own = state.team(side)
        players = [(player.penalty, player.timer, player.cautions) for player in own.players]
        return state.score(side), own.offences, own.timeouts, own.keeper, players

    kicking = state.kicking and ("home" if state.team(state.kicking).home else "away")
    return (
        (state.period, state.stage, state.set_play),
        (kicking, state.stopped, state.left.home),
        (state.clock, state.countdown),
        [team(state.side_of(home)) for home in (True, False)],
    )


def test_every_logged_state_is_ours(path):
    """Each entry in turn, so also the states that an undo later cancels."""
    entries, whole = list(read_entries(path)), Script.read(path)
    script, compared = Script(whole.book, whole.sides, True, "home"), 0
    for entry, following in itertools.pairwise(entries):
        if entry.tag == "action":
            script.add(entry, following)
            assert ours(replayed(script).state.at(entry.time)) == official(following.content), entry
            compared += 1
    assert compared == path.read_text().count("!gameState") - 1  # but for the team message's


def test_our_timers_end_when_theirs_do(path):
    script = Script.read(path)
    for step in script.steps:
        if not step.undoable and step.action["type"] not in ("undo", "stopPlay"):
            state = replayed(script, step.time - 0.01).state
            (theirs,) = actions_of(script, step, state)
            assert (due(state, step.time - 0.01), type(due(state, step.time))) == (None, type(theirs))


@pytest.mark.parametrize(("log", "rules"), [("spl_v18", "spl-2025"), ("hsl_v20", "hsl-2026")])
def test_the_rules_files_hold_the_controllers_numbers(shared, log, rules):
    logged = Script.read(shared / f"spec/logs/scripted_{log}.yaml").book
    assert logged == RuleBook.load(rules).changed(players=logged.players, needs_winner=True)


def test_a_log_that_is_cut_off_anywhere_gives_what_came_before(shared, tmp_path):
    text = (shared / "spec/logs/scripted_spl_v18.yaml").read_text()
    whole, start = (
        Script.read(shared / "spec/logs/scripted_spl_v18.yaml").steps,
        text.index("type: freeSetPlay"),
    )
    for end in range(start, start + 5000, 397):
        (tmp_path / "log.yaml").write_text("\ufeff" + text[:end], newline="\r\n")
        steps = [step[:2] for step in Script.read(tmp_path / "log.yaml").steps]
        assert len(steps) >= 3
        assert steps == [step[:2] for step in whole[: len(steps)]]


def test_what_is_no_such_log_is_named(shared, tmp_path):
    text = (shared / "spec/logs/scripted_spl_v18.yaml").read_text()
    for content, cause in (
        ((shared / "spec/logs/log_2016-11-05_15-51-14-972.txt").read_text(), "not a YAML log"),
        (text.replace("setPlay: kickIn", "setPlay: lineOut"), "at 80 s: 'lineOut' is missing or unknown"),
        (re.sub("source: user", "source: [", text, count=1), "entry 4 of the log is damaged"),
    ):
        (tmp_path / "log.yaml").write_text(content)
        with pytest.raises(RefereeError, match=rf"log\.yaml: .*{cause}"):
            Script.read(tmp_path / "log.yaml")
