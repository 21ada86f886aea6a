import os
import shutil
import signal
import wave
from contextlib import closing

import numpy as np
import psutil
import pytest

from referee.errors import RefereeError
from referee.speech.delivery import Delivery
from referee.speech.lines import FULL_TIME, Line, Rank
from referee.speech.voice import Voice
from referee.speech.whistle import write_whistle
from referee.video.recording import Recording
from referee.video.sound import whistles
from referee.video.writer import SOUND_RATE
from tests.builders import write_clip
from tests.link.rig import until

pytestmark = pytest.mark.skipif(not shutil.which("aplay"), reason="listens through ALSA")
SAMPLES_A_SECOND = 22050
SHORT, LONG = "Goal", "Correction. Corner kick purple"


def speak(*lines, **options):
    warnings = []
    with closing(Voice(warnings.append, **options)) as voice:
        voice.say(*(Line(line) if isinstance(line, str) else line for line in lines))
    return warnings


def engines():
    return [each for each in psutil.Process().children() if "referee.speech.engine" in each.cmdline()]


@pytest.fixture
def stuck_player(monkeypatch, tmp_path):
    """The first sound never ends. Call it to wait for that sound to begin."""
    player = tmp_path / "aplay"
    player.write_text(f"#!/bin/sh\nrm {player}\nexec sleep 600\n")
    player.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    return lambda: until(lambda: not player.exists())


def lengths(sounds):
    """Whether each is a long line."""
    return [len(sound) > 1.5 * SAMPLES_A_SECOND for sound in sounds]


def test_every_line_is_really_spoken_in_order_after_its_whistle(loudspeaker):
    assert speak(Line(SHORT, Rank.WHISTLE, (0.5,)), LONG) == []
    whistle, short, long = loudspeaker()
    assert 2700 < np.abs(np.fft.rfft(whistle, SAMPLES_A_SECOND)).argmax() < 3100
    assert SAMPLES_A_SECOND / 4 < len(short) < len(long) / 2
    assert min(short.std(), long.std()) > 500
    assert engines() == []


def test_the_whistle_is_one_to_the_referees_own_ear(tmp_path):
    write_whistle(tmp_path / "a.wav", FULL_TIME, 0.5)
    with wave.open(str(tmp_path / "a.wav")) as file:
        samples = np.frombuffer(file.readframes(-1), np.int16) / 2**15
    times = np.arange(12 * SOUND_RATE) / SOUND_RATE - 5
    sound = np.interp(times, np.arange(len(samples)) / SAMPLES_A_SECOND, samples).astype(np.float32)
    clip = write_clip(tmp_path / "a.mp4", 12, rate=1, sound=sound)
    assert whistles(Recording([clip])) == pytest.approx([5, 5.53, 6.06], abs=0.1)


def test_voice_rate_and_volume_can_be_chosen(loudspeaker):
    for choice in ((None, None, None), (None, 320, None), (None, None, 25), ("EN-us", None, None)):
        assert speak(LONG, delivery=Delivery.chosen(*choice)) == []
    usual, fast, soft, american = loudspeaker()
    assert len(fast) < 0.6 * len(usual)
    assert soft.std() < 0.4 * usual.std()
    assert (american.std() > 500, american.tobytes() == usual.tobytes()) == (True, False)


@pytest.mark.parametrize(
    ("choice", "cause"),
    [
        (("Englis", None, None), "like it are: .*English"),
        ((None, 0, None), "80 to 400"),
        ((None, None, 0.5), "1 to 100"),
    ],
)
def test_a_bad_choice_is_explained(choice, cause):
    with pytest.raises(RefereeError, match=cause):
        Delivery.chosen(*choice)


def test_a_missing_sound_card_is_told_once(monkeypatch):
    monkeypatch.setenv("ALSA_CONFIG_PATH", os.devnull)
    (warning,) = speak("Goal blue", "Goal red")
    assert warning.startswith("Calls are not being spoken: aplay")


@pytest.mark.parametrize(
    ("first", "heard"),
    [
        (Line(LONG, Rank.COMMENTARY), [False]),
        (Line(LONG, Rank.CALL), [False, True]),
        (Line(LONG, Rank.PLAY, topic="situation"), [False]),
    ],
    ids=["commentary is dropped", "a call is said again", "what is outdated is dropped"],
)
def test_an_urgent_line_cuts_in(loudspeaker, stuck_player, first, heard):
    warnings = []
    with closing(Voice(warnings.append, patience=60)) as voice:
        voice.say(first)
        stuck_player()
        voice.say(Line("A remark while another line is being said", Rank.COMMENTARY))
        voice.say(Line(SHORT, Rank.PLAY, topic="situation"))
    assert (lengths(loudspeaker()), warnings) == (heard, [])


def test_a_late_whistle_is_not_blown_and_a_stale_line_not_said(loudspeaker, monkeypatch):
    for limit in ("STALE_WHISTLE", "STALE"):
        monkeypatch.setattr(f"referee.speech.voice.{limit}", 0)
        assert speak(Line(LONG, Rank.WHISTLE, (0.5,))) == []
        assert lengths(loudspeaker()) == [True]


def test_a_hung_engine_is_killed_and_its_line_is_said_by_another(loudspeaker, stuck_player):
    (warning,) = speak(SHORT, patience=2.5)
    assert "hung" in warning
    assert lengths(loudspeaker()) == [False]


@pytest.mark.parametrize("is_speaking", [False, True])
def test_a_killed_engine_loses_no_line(loudspeaker, request, is_speaking):
    wait_for_sound = request.getfixturevalue("stuck_player") if is_speaking else None
    with closing(Voice(print, patience=60)) as voice:
        if is_speaking:
            voice.say(Line(LONG))
            wait_for_sound()
        for engine in until(engines):
            os.kill(engine.pid, signal.SIGKILL)
        voice.say(Line(SHORT))
    assert lengths(loudspeaker()) == [True] * is_speaking + [False]
