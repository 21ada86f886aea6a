import functools
import http.server
import re
import socket
import threading
from contextlib import closing, contextmanager
from itertools import islice, pairwise

import av
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from referee.errors import RefereeError
from referee.sim.sound import sound_track
from referee.video import connection, stream
from referee.video.frame import Frame
from referee.video.live import open_source
from referee.video.recording import Recording
from referee.video.stream import LATE, Silence, next_time
from tests.builders import number_shown, write_clip
from tests.cameras import NetworkCamera, encoder

SIZE = (64, 48)


def numbered(protocol, size=SIZE):
    """Frame n shows n modulo 100."""
    encode, chroma = encoder(protocol, size, 25), np.full((size[1] // 2, size[0] // 2), 128, np.uint8)
    return lambda n: encode(Frame(n, 0, np.full(size[::-1], 20 + 2 * (n % 100), np.uint8), chroma, chroma))


@contextmanager
def watching(protocol):
    with (
        NetworkCamera(protocol, numbered(protocol)) as camera,
        closing(open_source(camera.address)) as source,
    ):
        seen = []

        def until(kind):
            for each in islice(news, 2000):
                seen.append(each)
                if isinstance(each, kind):
                    return each
            pytest.fail(f"no {kind.__name__} came")

        news = source.watch()
        yield camera, until, seen


def test_the_clock_runs_through_a_stall_and_a_restart(monkeypatch):
    monkeypatch.setattr(connection, "SILENCE", 0.6)
    with watching("rtsp") as (camera, until, seen):
        assert until(Frame).size == SIZE
        for fail, mend in (
            (lambda: setattr(camera, "stalled", True), lambda: setattr(camera, "stalled", False)),
            (lambda: camera.switch(on=False), lambda: camera.switch(on=True)),
        ):
            fail()
            began = until(Silence)
            while (silence := until(Silence)).time < began.time + 0.3:
                pass
            assert camera.address in silence.cause
            mend()
            assert until(Frame).time > silence.time
        assert camera.connections >= 2
    assert seen[0].time >= 0
    assert all(one.time < other.time for one, other in pairwise(seen))
    assert all(a.index < b.index for a, b in pairwise(each for each in seen if isinstance(each, Frame)))


def test_a_slow_referee_gets_the_newest_frame():
    with watching("http") as (camera, until, _):
        first, begun = until(Frame), camera.number
        while camera.number < begun + 10:
            threading.Event().wait(0.05)
        later = until(Frame)
    assert later.index - first.index == (number_shown(later) - number_shown(first)) % 100 > 1


def test_a_camera_that_comes_back_in_another_shape_is_not_believed():
    with watching("http") as (camera, until, _):
        camera.picture = numbered("http", (128, 96))
        camera.switch(on=True)
        until(Silence)
        assert until(Frame).size == SIZE
        camera.picture = numbered("http", (128, 48))
        while "now sends 128x48; set it back to 64x48" not in until(Silence).cause:
            pass


def test_a_driver_that_hangs_is_left_behind_and_one_that_says_not_yet_is_asked_again(tmp_path, monkeypatch):
    monkeypatch.setattr(stream, "PATIENCE", 0.5)
    clip, freed, opened = write_clip(tmp_path / "a.h264", 20, SIZE, bf="0"), threading.Event(), []

    class Driver:
        """AVFoundation raises EAGAIN between frames; v4l2 and DirectShow wait for ever."""

        def __init__(self):
            self._container, self._turn = av.open(str(clip)), 0
            opened.append(self)

        def __getattr__(self, name):
            return getattr(self._container, name)

        def demux(self, streams):
            self._turn += 1
            if self._turn > 10:
                freed.wait()
            yield next(self._container.demux(streams))
            raise av.BlockingIOError(11, "Resource temporarily unavailable")

    with closing(stream.Stream("camera:Test", Driver)) as source:
        assert any(isinstance(each, Frame) and each.index >= 10 for each in islice(source.watch(), 600))
    freed.set()
    assert len(opened) >= 2


def test_a_file_on_a_web_server_is_heard_to_its_end_and_shows_no_password(tmp_path):
    sound = sound_track([(0.7, 0.2)], 1.2, np.random.default_rng(0))
    write_clip(tmp_path / "a.mkv", 30, SIZE, sound=sound, bf="0")
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=tmp_path)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,)).start()
        address = f"127.0.0.1:{server.server_port}/a.mkv"
        try:
            with closing(open_source(f"http://me:secret@{address}?user=me&Pwd=secret")) as source:
                frames = list(source.frames())
        finally:
            server.shutdown()
    assert source.sources == [f"http://{address}?user=me&"]
    assert (number_shown(frames[-1]), source.whistles) == (29, 1)


def test_a_stream_that_refuses_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(RefereeError, match=f"{address}: cannot open the stream: Connection refused"):
            open_source(address)


@pytest.mark.parametrize(
    "address",
    [
        "rtsp://me:sec/ret@127.0.0.1/a",
        "rtsp://me:12/secret@127.0.0.1/a?channel=1",
        "rtsp://me:s@c/r?et@127.0.0.1/a",
        "http://127.0.0.1/a?loginuse=me&loginpas=secret",
        "http://127.0.0.1/a?u=me&pw=secret&access_token=secret&apikey=secret",
    ],
)
def test_no_part_of_a_password_is_shown(address):
    with pytest.raises(RefereeError, match=r"://127\.0\.0\.1/a.*--size") as refusal:
        open_source(address, "640x480")  # refused before it connects
    with pytest.raises(RefereeError, match="only `live` and `doctor`") as as_a_file:
        Recording([address])
    assert not re.search("sec|ret|me:", f"{refusal.value} {as_a_file.value}")


@given(st.lists(st.tuples(st.floats(-1e4, 1e4) | st.just(0.04), st.floats(0.001, 20)), max_size=30))
def test_no_stamps_can_part_the_clock_from_the_computers(frames):
    time = arrival = 0.0
    for step, wait in frames:
        last, arrival = time, arrival + wait
        time = next_time(time, step, arrival)
        assert last < time
        assert arrival - LATE <= time <= arrival + 1e-9


def test_the_networks_jitter_stays_out_of_the_clock():
    time, steps = 0.0, []
    for number, delay in enumerate(np.random.default_rng(0).uniform(0.001, 0.2, 100), 1):
        last, time = time, next_time(time, 0.04, 0.04 * number + delay)
        steps.append(time - last)
    assert steps == pytest.approx([0.04] * 100)
