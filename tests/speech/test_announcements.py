import pytest

from referee.game import actions as do
from referee.game.actions import EnterSet, NameTeams, Penalize, ResumePlay, Review, Undo, Whistle
from referee.geometry.records import Sides
from referee.speech.announcements import announcements
from referee.speech.lines import FULL_TIME, HALF_TIME, ONE_WHISTLE
from tests.builders import HSL, SPL, game, led, made

SECOND_HALF = [
    do.FinishHalf(1),
    do.SwitchHalf(2),
    do.StartSetPlay(3, "kick_off", "left"),
    EnterSet(4),
    Whistle(5),
]
SHOOT_OUT = [*SECOND_HALF, do.FinishHalf(6), do.StartShootOut(7), do.PrepareShot(8), Whistle(9)]


@pytest.mark.parametrize(
    ("mode", "actions", "lines"),
    [
        ("follow", [made()], ["Goal blue"]),
        ("follow", [made(status="proposed")], ["Possible goal blue"]),
        ("follow", [made(status="proposed"), Review(2, 0, "accept")], ["Goal blue"]),
        ("follow", [made(), Review(2, 0, "reject")], ["Correction. No goal"]),
        ("follow", [made(), Review(2, 0, "flip"), Undo(3)], ["Correction. Goal blue"]),
        ("follow", [made(), NameTeams(2, Sides("purple", "red"))], []),
        ("lead", [made()], ["Goal blue", "Ready. Kick-off red"]),
        ("lead", [made(), EnterSet(2)], ["Set. Kick-off red", "Ball on the centre mark"]),
        ("lead", [made(), EnterSet(2), Whistle(3)], ["Playing"]),
        ("lead", [made("kick_in")], ["Kick-in blue", "Stop play"]),
        ("lead", [made("kick_in"), ResumePlay(2)], ["Playing"]),
        ("lead", [made("kick_in", status="proposed"), Review(12, 2, "lapse")], ["Kick-in blue"]),
        ("lead", [made("fallen_robot", player=3)], ["Incapable robot blue 3"]),
        (
            "lead",
            [made("pushing", status="proposed")],
            ["Possible pushing blue robot in the right half, middle"],
        ),
        (
            "lead",
            [do.CountMessages(1, False, 1, True)],
            ["Illegal communication red. Its goals do not count"],
        ),
        ("lead", [Penalize(1, "right", 2, "pushing"), Undo(2)], ["Correction. No pushing"]),
    ],
)
def test_what_the_last_action_makes_the_referee_say(mode, actions, lines):
    log = led if mode == "lead" else game
    assert [line.words for line in announcements(log(*actions[:-1]).state, log(*actions).state)] == lines


@pytest.mark.parametrize(
    ("book", "actions", "blasts"),
    [
        (HSL, [made(), EnterSet(2), Whistle(3)], ONE_WHISTLE),
        (HSL, [do.StartSetPlay(1, "penalty_kick", "left"), EnterSet(2), Whistle(3)], ONE_WHISTLE),
        (HSL, [do.DropBall(1), EnterSet(2), Whistle(3)], ONE_WHISTLE),
        (SPL, [made()], ONE_WHISTLE),
        (SPL, [do.FinishHalf(1)], HALF_TIME),
        (HSL, [made("half_end", status="proposed"), Review(2, 2, "accept")], HALF_TIME),
        (HSL, [*SECOND_HALF, do.FinishHalf(6)], FULL_TIME),
        (SPL.changed(mercy_lead=1), [made()], FULL_TIME),
        (HSL.changed(needs_winner=True), SHOOT_OUT, ONE_WHISTLE),
        (HSL.changed(needs_winner=True), [*SHOOT_OUT, do.MissShot(10)], None),
        (HSL, [made()], None),
        (SPL, [made(status="proposed")], None),
        (SPL, [made(status="proposed"), Review(5, 2, "accept")], None),
        (SPL, [made(), EnterSet(2), Review(3, 2, "reject")], None),
        (HSL, [made(), EnterSet(2), Whistle(3), made(time=4), Undo(5, 8)], None),
        (SPL, [made("kick_in")], None),
        (HSL, [made("kick_in"), ResumePlay(2)], None),
        (HSL, [do.StopPlay(1)], None),
        (SPL, [Penalize(1, "left", 2, "pushing", "penalty_kick")], None),
    ],
)
def test_the_whistle_comes_first_and_only_where_the_rules_have_one(book, actions, blasts):
    first, *others = announcements(led(*actions[:-1], book=book).state, led(*actions, book=book).state)
    assert (first.blasts or None, any(line.blasts for line in others)) == (blasts, False)


@pytest.mark.parametrize("mode", ["follow", "practice"])
def test_a_game_that_we_do_not_lead_has_no_whistle(mode):
    (line,) = announcements(game(mode=mode, book=SPL).state, game(made(), mode=mode, book=SPL).state)
    assert (line.words, line.blasts) == ("Goal blue", ())


@pytest.mark.parametrize(("book", "words"), [(SPL, "Penalty kick blue 2"), (HSL, "Foul blue 2")])
def test_a_foul_in_the_penalty_area_has_each_books_words(book, words):
    foul = Penalize(1, "left", 2, "pushing", "penalty_kick")
    lines = announcements(led(book=book).state, led(foul, book=book).state)
    assert [line.words for line in lines] == [words, "Ready. Penalty kick red"]
