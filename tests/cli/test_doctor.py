import socket
import threading

import pytest

from referee.cli import main
from referee.link.others import Other
from referee.pipeline import checkup
from referee.video.recording import Recording
from tests.builders import write_clip


def test_each_fault_is_named_with_its_remedy_and_robots_hear_nothing(tmp_path, capsys, monkeypatch, robots):
    monkeypatch.setattr(checkup, "LISTENING", 0.1)
    monkeypatch.setattr(checkup, "TIMED_FRAMES", 2)
    (tmp_path / "alsa.conf").touch()
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(tmp_path / "alsa.conf"))
    clip = write_clip(tmp_path / "slow.mp4", 12, rate=5)
    with pytest.raises(SystemExit, match="1"):
        main(["doctor", str(clip), "--to", robots.address, "--out", str(clip / "matches")])
    printed = " ".join(capsys.readouterr().out.split())
    for words in (
        "320x180 at 5 frames a second. A fast ball needs 20. Webcams slow down in dim light",
        "FAIL Field",
        "FAIL Sound",
        "cannot be listened on: Address already in use. Close the program",
        "Not a directory. Name another folder",
        "frames a second, 320 wide; 5 will come",
    ):
        assert words in printed
    assert robots.packets() == []


def test_a_good_camera_and_loudspeaker_pass(tmp_path, loudspeaker):
    assert checkup.sound(whistle=True).verdict == "ok"
    assert any(samples.any() for samples in loudspeaker())
    finding, rate = checkup.pictures(Recording([write_clip(tmp_path / "a.mp4", 5, (1280, 720))]))
    assert (finding.verdict, rate) == ("ok", pytest.approx(25))
    assert [checkup.speed(achieved, 1920, 30).verdict for achieved in (31, 25, 12)] == ["ok", "note", "FAIL"]


def test_another_controller_is_heard(monkeypatch):
    monkeypatch.setattr(checkup, "LISTENING", 0.3)
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as other:
        with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
            probe.bind(("127.0.0.1", 0))
            address, done = probe.getsockname(), threading.Event()

        def send():
            while not done.wait(0.01):
                other.sendto(b"RGme\x07" + bytes(150), address)

        (sender := threading.Thread(target=send)).start()
        finding = checkup.controllers(*address)
        done.set()
        sender.join()
    assert (finding.verdict, "--link monitor" in finding.remedy) == ("note", True)


def test_no_whistle_is_blown_beside_a_controller(monkeypatch, capsys, loudspeaker, tmp_path):
    monkeypatch.setattr(checkup, "controllers_heard", lambda *_: [Other("127.0.0.7", frozenset((5, 14)))])
    monkeypatch.setattr(checkup, "frames_a_second", lambda _: 99.0)
    with pytest.raises(SystemExit):
        main(["doctor", str(tmp_path / "none.mp4"), "--out", str(tmp_path)])
    assert 'ok    Sound    "Sound check" was played' in capsys.readouterr().out
    assert len(loudspeaker()) == 1  # a whistle would be a sound of its own
