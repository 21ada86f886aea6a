import wave
from fractions import Fraction

import av
import numpy as np
import pytest

from referee.errors import RefereeError
from referee.video.files import VideoFile
from referee.video.frame import Frame
from referee.video.recording import Recording
from tests.builders import cut_short, number_shown, write_clip


@pytest.mark.parametrize("name", ["a.mp4", "Spiel für 1.MOV", "a.mkv", "a.avi", "a.ts", "a.h264"])
def test_every_frame_comes_in_order_with_times_from_zero(tmp_path, name):
    video = VideoFile(write_clip(tmp_path / name, 20))
    frames = list(video)
    assert [number_shown(frame) for frame in frames] == [frame.index for frame in frames] == list(range(20))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(20) / 25, abs=1e-3)
    assert video.problem is None
    assert video.duration == pytest.approx(0.8, abs=0.1)


def test_a_varying_frame_rate_keeps_its_own_times(tmp_path):
    stamps = [500, 540, 560, 700, 733, 1400]
    with av.open(str(tmp_path / "phone.mkv"), "w") as container:
        stream = container.add_stream("libx264", width=64, height=48, time_base=Fraction(1, 1000))
        for stamp in stamps:
            picture = Frame.from_bgr(np.zeros((48, 64, 3), np.uint8)).to_av()
            picture.pts, picture.time_base = stamp, Fraction(1, 1000)
            container.mux(stream.encode(picture))
        container.mux(stream.encode())
    times = [frame.time for frame in VideoFile(tmp_path / "phone.mkv")]
    assert times == pytest.approx([0, 0.04, 0.06, 0.2, 0.233, 0.9])


@pytest.mark.parametrize("name", ["a.mp4", "a.mkv", "a.avi"])
def test_seeking_lands_on_the_frame_of_that_time(tmp_path, name):
    frame = next(VideoFile(write_clip(tmp_path / name)).frames(1.32))
    assert (number_shown(frame), frame.index, frame.time) == (33, 33, pytest.approx(1.32))


@pytest.mark.parametrize("name", ["a.mkv", "a.avi"])
def test_a_cut_off_video_gives_its_first_frames_and_says_so(tmp_path, name):
    video = VideoFile(cut_short(write_clip(tmp_path / name)))
    assert [number_shown(frame) for frame in video][:15] == list(range(15))
    assert f"{name}: the video is cut off after" in video.problem


def write_sound(path):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(8000))


@pytest.mark.parametrize(
    ("name", "make", "cause"),
    [
        ("a.mp4", lambda path: None, "no such file"),
        ("a.mp4", lambda path: path.touch(), "the file is empty"),
        ("a.mp4", lambda path: path.mkdir(), "this is a folder"),
        ("a.mp4", lambda path: cut_short(write_clip(path)), "the video is cut off"),
        ("a.avi", lambda path: path.write_bytes(np.random.default_rng(0).bytes(9000)), "not a video"),
        ("a.txt", lambda path: path.write_text("Notes on the match\n" * 99), "not a video"),
        ("a.wav", write_sound, "not a video: it holds only sound"),
    ],
)
def test_what_is_no_video_is_refused_by_name_and_cause(tmp_path, name, make, cause):
    make(tmp_path / name)
    with pytest.raises(RefereeError, match=f"{name}: {cause}"):
        Recording([tmp_path / name])


def test_parts_run_on_one_clock(tmp_path):
    recording = Recording([write_clip(tmp_path / "1.mp4", 10), write_clip(tmp_path / "2.mp4", 15)])
    frames = list(recording.frames())
    assert [frame.index for frame in frames] == list(range(25))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(25) / 25)
    assert number_shown(next(recording.frames(0.6))) == 5


def test_parts_of_different_sizes_are_refused(tmp_path):
    with pytest.raises(RefereeError, match=r"2\.mp4: its size is 64x48"):
        Recording([write_clip(tmp_path / "1.mp4", 2), write_clip(tmp_path / "2.mp4", 2, (64, 48))])


def test_colours_survive_the_planes():
    picture = np.full((48, 64, 3), (200, 120, 30), np.uint8)
    assert np.abs(Frame.from_bgr(picture).bgr().astype(int) - picture).max() <= 3
