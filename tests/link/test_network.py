"""Broadcast, a second controller and a lost interface, in network namespaces that nothing else can hear."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from referee import Match
from tests.builders import camera, write_clip

ROOT = Path(__file__).parents[2]
PROBE = "ip link add name one type veth peer name two && unshare -n true && command -v nsenter"


@pytest.fixture(scope="module")
def isolated():
    def run(*command):
        return subprocess.run(
            ["unshare", "-rn", *command], cwd=ROOT, capture_output=True, text=True, timeout=300
        )

    if not shutil.which("unshare") or run("sh", "-c", PROBE).returncode:
        pytest.skip("needs iproute2, and the permission to make network namespaces with `unshare -rn`")
    return run


@pytest.mark.parametrize("trial", ["broadcast_and_a_lost_interface", "second_controller"])
def test_on_a_field_network(isolated, trial):
    result = isolated(sys.executable, "-m", "tests.link.lab", trial)
    assert result.returncode == 0, result.stderr


def test_with_default_settings_no_packet_is_sent(isolated, loudspeaker, tmp_path):
    camera().save(tmp_path / "pole.json")
    options = "--headless", "--camera", tmp_path / "pole.json", "--out", tmp_path / "match"
    live = (
        Path(sys.executable).with_name("referee"),
        "live",
        write_clip(tmp_path / "a.mp4", 10, rate=5),
        *options,
    )
    result = isolated("sh", "-c", 'ip link set lo up && "$@" && grep ^Ip: /proc/net/snmp', "sh", *live)
    counts = dict(zip(*(line.split() for line in result.stdout.splitlines()[-2:]), strict=True))
    assert (counts["OutRequests"], counts["OutNoRoutes"]) == ("0", "0")
    assert Match.open(tmp_path / "match").summary.status == "complete"
