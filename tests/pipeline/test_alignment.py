"""A simulated match of two short halves, filmed as two takes, and its controller's log."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

import referee
from referee.errors import RefereeError
from referee.game.actions import Penalize, Review, ScoreGoal, StartSetPlay
from referee.game.controller.script import Script
from referee.geometry.field import Field
from referee.pipeline.alignment import Take, align
from referee.pipeline.session import Session
from referee.pipeline.settings import Settings
from referee.sim.world.observer import Observer
from referee.sim.world.teams import Kit, match_world
from referee.sim.world.umpire import Umpire
from tests.bench.logbook import Logbook
from tests.builders import made
from tests.stats.plays import folder_of, scenes

FIELD, RATE, LAUNCH, START = Field.load("hsl-s"), 10, 321.4, 2.0


@pytest.fixture(scope="module")
def game(tmp_path_factory):
    """The break is not filmed, from 3 s after the first half to 2 s before the second's first signal."""
    rng, folder = np.random.default_rng(3), tmp_path_factory.mktemp("logs")
    world = match_world(FIELD, (Kit("k1", "blue", rng), Kit("k1", "red", rng)), 4, rng, RATE, mishaps=0)
    umpire, observer, seen = Umpire(world, rng), Observer(world, rng, numbers=False), []
    umpire.plan = umpire.match(30, 45)
    world.minds.append(umpire)
    plain, reported = Logbook(world, rng, LAUNCH), Logbook(world, rng, LAUNCH, delay=1, reports=True)
    while umpire.plan:
        seen.append((world.orders, replace(observer.scene(), whistle=False)))
        world.run_until(world.time + 1 / RATE)
    stop = next(scene.time for orders, scene in seen if orders.stage == "finished") + 3
    again = next(scene.time for orders, scene in seen if orders.stage == "ready" and scene.time > stop) - 2

    def take(first, last, lost, name):
        own = [replace(scene, time=scene.time - lost) for _, scene in seen if first <= scene.time < last]
        return Take(first - lost, last - lost, lambda: (scene for scene in own), name)

    lost = START + again - stop
    return SimpleNamespace(
        takes=[take(START, stop, START, "1.mp4"), take(again, world.time, lost, "2.mp4")],
        swapped=[
            take(again, world.time, again, "2.mp4"),
            take(START, stop, START - world.time + again, "1.mp4"),
        ],
        whistles=[time - (START if time < stop else lost) for time, _ in world.blasts],
        gap=again - stop,
        plain=plain.write(folder / "log.yaml"),
        reported=reported.write(folder / "log_2026-07-01_10-00-00_B-Human_HTWK-Robots.yaml"),
    )


@pytest.mark.parametrize(
    ("log", "hears", "evidence"),
    [("plain", True, "whistles"), ("plain", False, "setting off"), ("reported", True, "reports")],
)
def test_each_take_is_aligned_within_a_fifth_of_a_second(game, log, hears, evidence):
    script = Script.read(getattr(game, log))
    end = script.end
    assert evidence in align(script, FIELD, game.takes, game.whistles if hears else [], None)
    assert script.offset == pytest.approx(LAUNCH + START, abs=0.2)
    assert script.offset + end - script.end == pytest.approx(LAUNCH + START + game.gap, abs=0.2)


def test_without_evidence_the_leagues_custom_is_assumed_and_said(game):
    script = Script.read(game.plain)
    assert "check it" in align(script, FIELD, [Take(0, 5, lambda: (s for s in scenes(5, {})), "")], [], None)
    assert script.offset == pytest.approx(script.steps[0].time + 2.2)
    assert (align(script, FIELD, game.takes[:1], game.whistles, 7.5), script.offset) == ("as given", 7.5)


def test_a_log_with_impossible_times_is_refused(game, tmp_path):
    (tmp_path / "log.yaml").write_text(
        game.plain.read_text().replace('stamp: {"secs": 3', 'stamp: {"secs": 99993')
    )
    with pytest.raises(RefereeError, match=r"log\.yaml: .* is not from 0 to"):
        Script.read(tmp_path / "log.yaml")


def test_halves_in_the_wrong_order_are_refused(game):
    with pytest.raises(RefereeError, match=r"1\.mp4: by the log it begins .* before"):
        align(Script.read(game.reported), FIELD, game.swapped, [], None)


@pytest.mark.parametrize("logged", [False, True])
def test_two_halves_are_one_match_with_a_change_of_ends(game, tmp_path, logged):
    settings = Settings.of(left="blue", right="red", gc_log=game.reported if logged else None)
    session = Session(tmp_path, settings, "follow", FIELD, ["a.csv"], True, game.whistles, takes=game.takes)
    for scene in (scene for take in game.takes for scene in take.scenes()):
        session.see(scene)
    session.finish("complete")
    match = referee.Match.open(tmp_path)
    table = match.table().query("player.isna() and half.notna()").set_index("statistic")
    assert list(table.loc["time_in_play"].half) == ["first_half", "second_half"]
    assert (table.loc["distance_from_goal"].value < 4.5).all()
    if logged:
        assert match.summary.names == {"blue": "B-Human", "red": "HTWK-Robots"}
        assert list(table.loc["localisation_error"].value) == pytest.approx([0.29] * 4, abs=0.12)
        assert "Our calls and the official ones" in match.export(tmp_path / "a.html").read_text("utf-8")


def test_our_calls_are_compared_with_the_official_ones(tmp_path):
    actions = [
        made("kick_in", "left", "proposed", time=1),
        StartSetPlay(3.2, "kick_in", "right", by="log"),
        Penalize(20, "left", 3, "pushing", by="log"),
        made("pushing", "right", "proposed", time=21),
        Review(40, 2, "lapse", by="log"),
        ScoreGoal(61, "left", by="log"),
    ]
    match = folder_of(tmp_path / "a", [], *actions)
    assert [pairing[1:] for pairing in match.comparison()] == [
        ("Kick-in blue", True, "Kick-in red", 2.0, "differed"),
        (None, False, "Pushing blue 3", None, "only official"),
        ("Pushing red robot in the right half, middle", True, None, None, "only ours"),
        (None, False, "Goal blue", None, "only official"),
    ]
    match = folder_of(tmp_path / "b", [], made(time=1), ScoreGoal(2.2, "left", by="log"))
    assert match.comparison() == [(1, "Goal blue", False, "Goal blue", 1.0, "agreed")]
