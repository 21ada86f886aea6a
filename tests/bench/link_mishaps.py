"""`referee live` on a local stream, losing its network and its speech process around a goal.

unshare -rn python -m tests.bench.link_mishaps

The camera sends the simulated demo clip as H.264 over RTSP. Fourteen mock robots are on a second namespace.
"""

import os
import signal
import sys
import tempfile
from contextlib import closing
from pathlib import Path

import psutil

from referee import Match
from referee.link.target import Target
from referee.speech.lines import Line
from referee.speech.voice import Voice
from tests.bench.survival import RATE, check
from tests.cameras import NetworkCamera
from tests.link import rig
from tests.link.lab import field_network, ip
from tests.link.rig import squad, until
from tests.stages import GOAL, Stage

LINES = "Network lost", "Goal blue", "Network back"


def main(folder, prefix, plug_in):
    config = f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{folder}/heard"; truncate false }}'
    (folder / "alsa.conf").write_text(config)
    os.environ |= {"ALSA_CONFIG_PATH": str(folder / "alsa.conf"), "XDG_DATA_HOME": str(folder)}
    stage, link = Stage("rtsp", RATE), ("--practice", "--link", "control", "--to", "pitch", "--teams", "5,14")
    stage.play((GOAL[0], GOAL[0] + 0.2))
    stage.camera.save(folder / "pole.json")

    def sounds():
        return [path.read_bytes() for path in sorted(folder.glob("heard*"))]

    def engine():
        return until(lambda: [p for p in referee.children() if "referee.speech.engine" in p.cmdline()])[-1]

    with (
        NetworkCamera("rtsp", stage, RATE) as camera,
        squad(Target.parse("pitch", "5,14"), hosts=("", ""), prefix=prefix) as robots,
    ):
        options = "--headless", "--left", "blue", "--right", "red", "--out", folder / "match", *link
        options += "--camera", folder / "pole.json"
        referee = psutil.Popen([Path(sys.executable).with_name("referee"), "live", camera.address, *options])
        try:
            for robot in robots:
                robot.comes_to_believe(moves=True, score=(0, 0))
            engine().kill()
            ip("link delete pitch")
            until(lambda: len(sounds()) == 1 and len(referee.children()) == 1)
            engine().suspend()
            stage.play(GOAL, once=True)
            until(lambda: len(sounds()) == 2)
            plug_in()
            for robot in robots:
                robot.comes_to_believe(score=(1, 0) if robot.team == 5 else (0, 1))
            referee.send_signal(signal.SIGINT)
            check(referee.wait() == 0, "the robots learnt of the goal, and the match ended in order")
        finally:
            if referee.poll() is None:
                referee.kill()
    heard, calls = sounds(), Match.open(folder / "match").calls
    with closing(Voice(print)) as voice:
        voice.say(*map(Line, LINES))
    check(sounds() == 2 * heard, f"it said {LINES}, and no more")
    check([(call.kind, call.team) for call in calls] == [("goal", "blue")], "the goal is the only call")


if __name__ == "__main__":
    rig.PATIENCE = 90  # the first start compiles
    with tempfile.TemporaryDirectory() as scratch, field_network() as network:
        main(Path(scratch), *network)
