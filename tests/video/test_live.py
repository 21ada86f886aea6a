import socket
import threading
from contextlib import closing, suppress

import pytest

from referee.errors import RefereeError
from referee.video import live
from referee.video.frame import Frame
from tests.builders import number_shown, write_clip


class Clock:
    now = 0.0

    def monotonic(self):
        return self.now

    def sleep(self, seconds):
        self.now += seconds


def played(monkeypatch, work):
    """When each frame of four seconds is handed out, if handling frame n takes work(n) seconds."""
    clock, shown = Clock(), {}
    monkeypatch.setattr(live, "time", clock)
    for frame in live.in_real_time(Frame(index, index / 25, None, None, None) for index in range(100)):
        shown[frame.index] = clock.now
        clock.sleep(work(frame.index))
    return shown


def test_a_file_plays_at_its_own_pace(monkeypatch):
    assert played(monkeypatch, lambda _: 0.01) == pytest.approx({n: n / 25 for n in range(100)})


def test_a_slow_consumer_skips_frames_instead_of_falling_behind(monkeypatch):
    shown = played(monkeypatch, lambda _: 0.1)
    assert len(shown) < 45
    assert shown[99] < 4.1


def test_a_long_stall_loses_no_stretch_of_a_file(monkeypatch):
    assert len(played(monkeypatch, lambda index: 30 if index == 0 else 0)) >= 95


def test_a_stream_is_read_to_its_end_without_showing_its_password(tmp_path):
    data = write_clip(tmp_path / "a.ts", 100, bf="0").read_bytes()
    opened = threading.Event()

    def serve(server):
        with server.accept()[0] as client, suppress(OSError):
            client.recv(4096)
            client.sendall(b"HTTP/1.0 200 OK\r\n\r\n" + data[: len(data) * 3 // 4])
            opened.wait(60)
            client.sendall(data[len(data) * 3 // 4 :])

    with socket.create_server(("127.0.0.1", 0)) as server:
        threading.Thread(target=serve, args=(server,), daemon=True).start()
        address = f"127.0.0.1:{server.getsockname()[1]}/a.ts"
        with closing(live.open_source(f"http://me:secret@{address}")) as stream:
            opened.set()
            frames = list(stream.frames())
    assert stream.sources == [f"http://{address}"]
    assert number_shown(frames[-1]) == 99
    assert frames[-1].time == pytest.approx((99 - number_shown(frames[0])) / 25)


def test_a_stream_that_refuses_is_named():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(RefereeError, match=f"{address}: cannot open the stream: Connection refused"):
            live.open_source(address)
