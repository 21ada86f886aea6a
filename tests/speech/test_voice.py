import os
import shutil

import pytest

from referee.game.actions import EnterSet, NameTeams, Penalize, ResumePlay, Review, Undo, Whistle
from referee.geometry.records import Sides
from referee.speech.announcements import announcements
from referee.speech.voice import Voice
from tests.builders import game, led, made

pytestmark = pytest.mark.skipif(not shutil.which("aplay"), reason="listens through ALSA")
SAMPLES_A_SECOND = 22050


def speak(*lines, **options):
    warnings = []
    voice = Voice(warnings.append, **options)
    for line in lines:
        voice.say(line)
    voice.close()
    return warnings


def test_every_line_is_really_spoken_in_order(loudspeaker):
    assert speak("Goal", "Correction. Corner kick purple") == []
    short, long = loudspeaker()
    assert SAMPLES_A_SECOND / 4 < len(short) < len(long) / 2
    assert min(short.std(), long.std()) > 500


def test_a_missing_sound_card_is_told_once(monkeypatch):
    monkeypatch.setenv("ALSA_CONFIG_PATH", os.devnull)
    (warning,) = speak("Goal blue", "Goal red")
    assert warning.startswith("Calls are not being spoken: aplay")


def test_a_hung_engine_is_killed_and_the_next_line_is_spoken(loudspeaker, monkeypatch, tmp_path):
    player = tmp_path / "aplay"
    player.write_text(f"#!/bin/sh\nrm {player}\nexec sleep 600\n")
    player.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    (warning,) = speak("Goal blue", "Goal red", patience=5)
    assert "hung" in warning
    assert len(loudspeaker()) == 1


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
        ("lead", [Penalize(1, "right", 2, "pushing"), Undo(2)], ["Correction. No pushing"]),
    ],
)
def test_what_the_last_action_makes_the_referee_say(mode, actions, lines):
    log = led if mode == "lead" else game
    assert announcements(log(*actions[:-1]).state, log(*actions).state) == lines
