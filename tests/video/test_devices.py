"""No real camera is here: the drivers' lists and refusals are played, as FFmpeg's source gives them."""

import errno
from types import SimpleNamespace

import av
import pytest

from referee.errors import RefereeError
from referee.video import devices
from referee.video.live import open_source

LISTS = {
    "linux": [
        ("/dev/video2", "HD Pro Webcam C920", []),
        ("/dev/video3", "HD Pro Webcam C920", []),
        ("/dev/radio0", "FM", []),
        ("/dev/video0", "Built-in", []),
    ],
    "darwin": [
        ("0", "Built-in", ["video"]),
        ("1", "HD Pro Webcam C920", ["video"]),
        ("2", "Capture screen 0", ["video"]),
        ("0", "HD Pro Webcam C920", ["audio"]),
    ],
    "win32": [
        ("@device_cm_1", "Microphone (HD Pro Webcam C920)", ["audio"]),
        ("@device_pnp_a", "Built-in", ["video"]),
        ("@device_pnp_b", "HD Pro Webcam C920", ["video"]),
    ],
}


@pytest.fixture
def plug(monkeypatch, tmp_path):
    for node, index in (("video2", "0\n"), ("video3", "1\n")):
        (tmp_path / node).mkdir()
        (tmp_path / node / "index").write_text(index)
    monkeypatch.setattr(devices, "NODES", tmp_path)

    def on(platform, takes=lambda options: True, error=errno.EIO, more=()):
        def play_open(address, format, container_options):
            if takes(container_options):
                return address, format, container_options
            raise {errno.EACCES: av.PermissionError}.get(error, av.OSError)(error, "refused")

        listed = [
            av.DeviceInfo(name, words, False, kinds) for name, words, kinds in (*LISTS[platform], *more)
        ]
        monkeypatch.setattr(devices, "sys", SimpleNamespace(platform=platform))
        monkeypatch.setattr(av, "enumerate_input_devices", lambda _: listed)
        monkeypatch.setattr(av, "open", play_open)

    return on


@pytest.mark.parametrize(
    ("platform", "number", "opened"),
    [
        ("linux", "2", ("/dev/video2", "v4l2", {"input_format": "mjpeg"})),
        ("darwin", "1", ("1", "avfoundation", {"pixel_format": "nv12"})),
        ("win32", "1", ("video=@device_pnp_b", "dshow", {"rtbufsize": "64M"})),
    ],
)
def test_a_camera_is_found_by_a_part_of_its_name_or_its_number(plug, platform, number, opened):
    plug(platform)
    assert [camera.name for camera in devices.cameras()] == ["Built-in", "HD Pro Webcam C920"]
    for source in ("Camera: c920", number):
        assert devices.find_device(source) == (opened[0], "camera:HD Pro Webcam C920")
        mode = {"video_size": "1280x720", "framerate": "25"}
        assert devices.open_camera(source, "1280x720", 25) == (*opened[:2], opened[2] | mode)


def test_a_lesser_mode_is_taken_only_if_none_was_asked_for(plug):
    plug("win32", lambda options: options.get("video_size") == "1280x720")
    assert devices.open_camera("0", None, None)[2]["framerate"] == "30"
    with pytest.raises(RefereeError, match="try another --size or --rate"):
        devices.open_camera("0", "1920x1080", None)
    plug("linux", lambda options: "input_format" not in options)
    assert devices.open_camera("0", None, None)[2] == {"framerate": "30", "video_size": "1920x1080"}


def test_what_is_wrong_is_said(plug):
    plug("linux", lambda _: False, errno.EACCES, [("/dev/video4", "Built-in", [])])
    assert devices.find_device("4") == ("/dev/video4", "4")
    for arguments, cause in (
        (["camera:GoPro"], r"no such camera\. Connected: 0 \(Built-in\), 2 \(HD Pro"),
        (["camera:built"], r"several cameras match.* 0 \(Built-in\), 4 \(Built-in\)"),
        (["2"], "Join the group `video`"),
        (["2", "hd"], "as in 1280x720"),
        (["2", None, float("nan")], "1 to 240"),
        (["match.mp4", "640X480"], "for a camera that is plugged"),
    ):
        with pytest.raises(RefereeError, match=cause):
            open_source(*arguments)
