"""However a led match ends, the robots are stopped before anything slow is done."""

import os
import signal
from contextlib import suppress

import pytest

from referee.cli.running import run_in_terminal
from referee.link import clearance, sender
from referee.link.target import Target
from referee.pipeline import session
from referee.pipeline.announcer import Announcer
from referee.pipeline.job import Job
from referee.pipeline.settings import Settings
from referee.video.recording import Recording
from tests.builders import STOPPED, camera, write_clip


def fault():
    raise ZeroDivisionError


ENDINGS = {
    "the source ends": lambda: None,
    "a fault": fault,
    "Ctrl-C": lambda: os.kill(os.getpid(), signal.SIGINT),
    "the terminal is closed": lambda: os.kill(os.getpid(), signal.SIGHUP),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_stop_does_not_wait_for_the_statistics(ending, robots, monkeypatch, request, tmp_path):
    before = signal.signal(signal.SIGHUP, lambda *_: pytest.fail("a hang-up would have killed it"))
    request.addfinalizer(lambda: signal.signal(signal.SIGHUP, before))
    heard = []

    def see(*_):
        if not heard:
            heard.append(robots.next_packet()[STOPPED])
            ENDINGS[ending]()

    def save_statistics(_, goals_only):
        if not goals_only:
            robots.packets()
            heard.append(max(robots.next_packet()[STOPPED] for _ in range(2)))

    monkeypatch.setattr(clearance, "LISTENING_SECONDS", 0)
    monkeypatch.setattr(sender, "PERIOD", 0.05)
    monkeypatch.setattr(sender, "STOP_PERIOD", 0.01)
    monkeypatch.setattr(Announcer, "see", see)
    monkeypatch.setattr(session, "save_statistics", save_statistics)
    camera().save(tmp_path / "pole.json")
    settings, target = (
        Settings(camera=tmp_path / "pole.json", practice=True),
        Target.parse(robots.address, None),
    )
    video = Recording([write_clip(tmp_path / "a.mp4", 5)])
    with suppress(ZeroDivisionError):
        run_in_terminal(Job(video, tmp_path / "match", settings, live=True, control=target))
    assert heard == [0, 1]
