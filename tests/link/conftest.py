import sys

import pytest

from referee.link import clearance, ear, sender


@pytest.fixture
def quick_link(monkeypatch):
    """A quicker beat, and no wait before the first packet. These tests broadcast on loopback."""
    if sys.platform != "linux":
        pytest.skip("only Linux broadcasts on loopback")
    monkeypatch.setattr(clearance, "LISTENING_SECONDS", 0)
    monkeypatch.setattr(sender, "PERIOD", 0.1)
    monkeypatch.setattr(sender, "STOP_PERIOD", 0.01)
    monkeypatch.setattr(ear, "TICK", 0.02)
