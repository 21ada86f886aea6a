"""Recordings as cameras and phones make them."""

import av
import numpy as np
import pytest

from referee.video.recording import Recording
from tests.builders import write_clip


@pytest.mark.parametrize(
    ("given", "order"),
    [
        ("GH010001 GH010002 gh020001 GH020002", "GH010001 gh020001 GH010002 GH020002"),
        ("GP010005 GOPR0005", "GOPR0005 GP010005"),
        ("GX019999 GX010001", "GX019999 GX010001"),
        ("second first", "second first"),
    ],
)
def test_a_gopros_chapters_are_put_in_order_and_nothing_else_is(tmp_path, given, order):
    recording = Recording([write_clip(tmp_path / f"{name}.MP4", 1, (64, 48)) for name in given.split()])
    assert [part.path.stem for part in recording.parts] == order.split()


def film(path, picture, codec="libx264", pixels="yuv420p", rotation=0, **options):
    with av.open(str(path), "w") as container:
        stream = container.add_stream(codec, 30, {"preset": "ultrafast", **options})
        (stream.height, stream.width), stream.pix_fmt = picture.shape, pixels
        stream.set_display_rotation(rotation)
        container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, format="gray")) + stream.encode())
    return next(Recording([path]).frames())


@pytest.mark.parametrize(("rotation", "corner"), [(90, (-1, 0)), (180, (-1, -1)), (-90, (0, -1))])
def test_a_phones_video_is_turned_upright(tmp_path, rotation, corner):
    picture = np.zeros((48, 64), np.uint8)
    picture[:16, :16] = 255
    frame = film(tmp_path / "IMG 1.MOV", picture, rotation=rotation)
    assert frame.size == ((64, 48) if rotation == 180 else (48, 64))
    assert frame.y[corner] > 200


def test_hevc_in_4k_and_ten_bits(tmp_path):
    picture, quiet = np.full((2160, 3840), 128, np.uint8), {"x265-params": "log-level=none:bframes=0"}
    frame = film(tmp_path / "GX010001.MP4", picture, "libx265", "yuv420p10le", **quiet)
    assert (frame.size, frame.y.dtype, frame.y.mean()) == ((3840, 2160), np.uint8, pytest.approx(126, abs=3))
