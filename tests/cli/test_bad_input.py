import subprocess
import sys

import pytest

from referee import Match
from referee.cli import main
from tests.builders import camera, contents, cut_short, made, write_clip, write_match


@pytest.fixture
def refusal(capsys):
    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        assert ending.value.code == 1
        (message,) = capsys.readouterr().err.splitlines()
        return message

    return run


BAD_VIDEOS = {
    "missing": (lambda path: None, "no such file"),
    "empty": (lambda path: path.touch(), "the file is empty"),
    "text": (lambda path: path.write_text("Team list\n" * 500), "not a video"),
    "cut before its index": (lambda path: cut_short(write_clip(path)), "cut off"),
    "no field": (lambda path: write_clip(path, 5), "field"),
}


@pytest.mark.parametrize("command", ["analyze", "live"])
@pytest.mark.parametrize("kind", BAD_VIDEOS)
def test_a_bad_video_gets_one_message_and_costs_nothing(refusal, tmp_path, command, kind):
    make, cause = BAD_VIDEOS[kind]
    video, out = tmp_path / "game.mp4", write_match(tmp_path / "match", "first.mp4", made()).folder
    make(video)
    before = contents(out)
    message = refusal(command, video, "--out", out, *(["--headless"] if command == "live" else []))
    assert message.startswith(f"referee: {video}: ")
    assert cause in message.removeprefix(f"referee: {video}: ")
    assert (contents(out), len(list(out.iterdir()))) == (before, len(before))


def test_a_cut_off_video_keeps_what_could_be_read(refusal, tmp_path):
    video = cut_short(write_clip(tmp_path / "game.avi"))
    camera().save(tmp_path / "pole.json")
    message = refusal("analyze", video, "--camera", tmp_path / "pole.json", "--out", tmp_path / "match")
    assert f"{video}: the video is cut off after" in message
    summary = Match.open(tmp_path / "match").summary
    assert (summary.status, summary.frames) == ("incomplete", pytest.approx(25, abs=5))


def test_calibrate_does_not_overwrite_what_is_no_camera_file(refusal, tmp_path):
    video = write_clip(tmp_path / "game.mp4", 2)
    before = contents(tmp_path)
    assert "is no camera file" in refusal("calibrate", video, "--out", video)
    assert contents(tmp_path) == before


def test_a_path_alone_goes_to_the_window(refusal, tmp_path):
    assert "game.mp4: no such file" in refusal(tmp_path / "game.mp4")
    assert "not a match folder" in refusal(tmp_path)


def test_a_missing_display_is_a_message(refusal, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr(sys, "platform", "linux")
    assert "no display" in refusal()


def test_help_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-c", "from referee.cli import main; main(['--help'])"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "analyze" in result.stdout
    assert not {line.split()[-1] for line in result.stderr.splitlines()} & {"numpy", "av", "PySide6"}
