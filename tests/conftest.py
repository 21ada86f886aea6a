import os
import socket

import numpy as np
import pytest
from hypothesis import settings

import referee
from tests.bench.data import SHARED
from tests.shapes import quick_recipe, write_set

os.environ["QT_QPA_PLATFORM"] = "offscreen"
settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared():
    """The folder of real footage and reference packets, which is not part of the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("needs the real data in ../shared, which is absent")
    return SHARED


@pytest.fixture(autouse=True)
def _own_data_folder(monkeypatch, tmp_path_factory):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path_factory.getbasetemp() / "data"))


@pytest.fixture
def loudspeaker(monkeypatch, tmp_path_factory):
    """Makes ALSA play into files. Call it for the samples of each utterance so far."""
    folder = tmp_path_factory.mktemp("sound")
    (folder / "alsa.conf").write_text(
        f'pcm.default {{ type file; slave.pcm {{ type null }}; file "{folder}/heard"; truncate false }}'
    )
    monkeypatch.setenv("ALSA_CONFIG_PATH", str(folder / "alsa.conf"))
    return lambda: [np.fromfile(path, np.int16) for path in sorted(folder.glob("heard*"))]


class Robots:
    """A UDP listener on loopback."""

    def __init__(self, listener):
        self._socket = listener
        self.address = "{}:{}".format(*listener.getsockname())

    def next_packet(self):
        self._socket.settimeout(60)
        return self._socket.recv(1000)

    def packets(self):
        """All that have arrived and are not yet read."""
        self._socket.setblocking(False)
        packets = []
        while True:
            try:
                packets.append(self._socket.recv(1000))
            except BlockingIOError:
                return packets


@pytest.fixture
def robots():
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**20)
        listener.bind(("127.0.0.1", 0))
        yield Robots(listener)


@pytest.fixture(scope="session")
def shapes(tmp_path_factory):
    """A folder of drawn shapes to train on, and one to test on."""
    folder = tmp_path_factory.mktemp("shapes")
    return write_set(folder / "train", 80), write_set(folder / "test", 15, seed=1)


@pytest.fixture(scope="session")
def shape_model(shapes, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "shapes.npz"
    referee.train(shapes[:1], path, quick_recipe())
    return path
