import pytest

from referee.video import live
from referee.video.frame import Frame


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
