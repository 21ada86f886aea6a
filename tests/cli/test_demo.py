"""The bundled, simulated clip through the installed command."""

import shutil
import signal
import subprocess
import sys
import time
from contextlib import closing
from importlib.resources import files
from itertools import groupby
from pathlib import Path

import pytest

from referee import Match
from referee.pipeline.announcer import Announcer
from referee.pipeline.narrator import Narrator
from referee.speech.delivery import Delivery
from referee.speech.lines import Line
from referee.speech.voice import Voice
from tests.builders import LEFT_SCORE, RIGHT_SCORE, STATE, STOPPED
from tests.link.rig import until

REFEREE = shutil.which("referee", path=Path(sys.executable).parent)
CLIP = files("referee.resources") / "demo.mp4"


def referee(*arguments):
    result = subprocess.run([REFEREE, *map(str, arguments)], capture_output=True, text=True, timeout=300)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    return referee("demo", "--headless", "--out", folder), Match.open(folder)


def test_the_demo_is_refereed_with_no_help(demo):
    printed, match = demo
    assert [call.kind for call in match.calls] == ["kick_in", "ball_free", "goal"]
    assert (match.score, match.summary.field) == ({"blue": 1, "red": 0}, "hsl-s")
    assert "Score: blue 1 - 0 red" in printed
    assert "simulated" in printed
    assert sum(row.value for row in match.statistics if row.statistic == "falls") == 1


@pytest.mark.skipif(not shutil.which("aplay"), reason="listens through ALSA")
def test_live_practice_speaks_the_goal_and_tells_the_robots(demo, robots, loudspeaker, tmp_path):
    camera = demo[1].folder / "camera.json"
    link = ("--practice", "--link", "control", "--to", robots.address)
    printed = referee("live", CLIP, "--headless", *link, "--camera", camera, "--out", tmp_path)
    assert "Goal blue (called)" in printed

    packets = robots.packets()
    scores = [(packet[LEFT_SCORE], packet[RIGHT_SCORE]) for packet in packets]
    assert (scores[0], scores[-1], sorted(scores)) == ((0, 0), (1, 0), scores)
    states = [(packet[STATE], packet[STOPPED]) for packet in packets]
    assert [state for state, _ in groupby(states)] == [(3, 0), (3, 1)]

    heard = loudspeaker()[-1]
    with closing(Voice(pytest.fail)) as voice:
        voice.say(Line("Goal blue"))
    goal_blue = loudspeaker()[-1]
    assert heard.std() > 500
    assert heard.tobytes() == goal_blue.tobytes()


def test_nothing_is_sent_or_said_unless_asked_and_ctrl_c_ends_the_match(demo, robots, loudspeaker, tmp_path):
    options = ["--headless", "--mute", "--to", robots.address, "--camera", demo[1].folder / "camera.json"]
    with subprocess.Popen([REFEREE, "live", CLIP, *options, "--out", tmp_path]) as process:
        calls = tmp_path / "calls.jsonl"
        while process.poll() is None and not (calls.exists() and calls.stat().st_size):
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
    match = Match.open(tmp_path)
    assert (process.returncode, match.summary.status, len(match.calls)) == (0, "complete", 1)
    assert (robots.packets(), loudspeaker()) == ([], [])


@pytest.mark.skipif(not shutil.which("aplay"), reason="listens through ALSA")
def test_a_replay_comments_on_what_is_played_and_not_on_what_is_skipped(demo, loudspeaker):
    announcer, captions = Announcer(), []
    with closing(Narrator(demo[1], announcer, pytest.fail, Delivery())) as narrator:
        narrator.comment(0)
        (fall,) = until(lambda: narrator.found("fall"))
        for times in ([fall.time + 4], [fall.time + step / 10 for step in range(40)]):
            for moment in times:
                narrator.comment(moment)
            captions.append(announcer.caption)
    assert (captions[0], "red" in captions[1].lower()) == ("", True)
    assert loudspeaker()[0].std() > 500


@pytest.mark.skipif(not shutil.which("xvfb-run"), reason="needs a virtual screen")
def test_a_real_window_opens_the_match(demo):
    close_when_drawn = """
import sys
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication
from referee.cli import main
from referee.ui.window import Window

def look():
    for window in application.topLevelWidgets():
        if isinstance(window, Window) and window.windowHandle().isExposed() and window.page.feed.moment.frame:
            print(application.platformName(), window.page.scoreboard.score.text())
            timer.stop()
            window.close()

application = QApplication(["test", "-platform", "xcb"])
timer = QTimer(timeout=look)
timer.start(50)
main(sys.argv[1:])
"""
    command = ["xvfb-run", "-a", sys.executable, "-c", close_when_drawn, demo[1].folder]
    assert (
        subprocess.run(command, capture_output=True, text=True, timeout=120, check=True).stdout
        == "xcb 1 : 0\n"
    )
