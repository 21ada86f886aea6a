"""USB and built-in cameras, through the driver that FFmpeg has for each platform."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import av
from av.container import InputContainer

from referee.errors import RefereeError

DRIVERS = {"linux": "v4l2", "darwin": "avfoundation", "win32": "dshow"}
USUAL_SIZES, USUAL_RATE = ("1920x1080", "1280x720", None), 30.0  # None is the driver's own choice
FASTEST_RATE = 240
NODES = Path("/sys/class/video4linux")
ADVICE = {
    "linux": "Join the group `video` and log in again.",
    "darwin": "Allow the terminal to use the camera in System Settings, Privacy & Security.",
    "win32": "Allow desktop apps to use the camera in Settings, Privacy & security.",
}


class Device(NamedTuple):
    number: int
    name: str
    address: str  # as the driver wants it


def is_camera(source: str) -> bool:
    return source.isdecimal() or source.lower().startswith(("camera:", "/dev/video", "/dev/v4l/"))


def cameras() -> list[Device]:
    try:
        listed = av.enumerate_input_devices(DRIVERS[sys.platform])
    except av.FFmpegError:  # DirectShow's answer where there is no device at all
        return []
    if sys.platform == "linux":  # its list is in no order, and holds radios too
        nodes = ((re.fullmatch(r"/dev/video(\d+)", each.name), each) for each in listed)
        found = (Device(int(node[1]), each.description, each.name) for node, each in nodes if node)
        return sorted(device for device in found if _is_first_node(device))
    prefix = "video=" if sys.platform == "win32" else ""
    filming = (
        e for e in listed if "video" in e.media_types and not e.description.startswith("Capture screen")
    )
    return [Device(number, each.description, prefix + each.name) for number, each in enumerate(filming)]


def find_device(source: str) -> tuple[str, str]:
    """The address, and the source by which to find that camera again: numbers change when it is replugged."""
    if source.startswith("/"):
        return source, source
    wanted, present = re.sub("(?i)^camera:", "", source).strip(), cameras()
    if wanted.isdecimal():
        found = [device for device in present if device.number == int(wanted)]
    else:
        found = [device for device in present if wanted.casefold() == device.name.casefold()]
        found = found or [device for device in present if wanted.casefold() in device.name.casefold()]
    if len(found) == 1:
        device = found[0]
        has_twin = sum(other.name == device.name for other in present) > 1
        return device.address, source if has_twin else f"camera:{device.name}"
    if found:
        raise RefereeError(f"{source}: several cameras match; give the number of one: {listing(found)}")
    if wanted.isdecimal() and sys.platform == "linux":  # one that may not be opened is not listed
        return f"/dev/video{wanted}", source
    raise RefereeError(f"{source}: no such camera. Connected: {listing(present)}")


def listing(devices: list[Device]) -> str:
    return ", ".join(f"{device.number} ({device.name})" for device in devices) or "none"


def check_mode(size: str | None, rate: float | None) -> str | None:
    """The size as FFmpeg spells it."""
    if rate is not None and not 1 <= rate <= FASTEST_RATE:
        raise RefereeError(f"--rate {rate:g}: give 1 to {FASTEST_RATE} frames a second")
    if size is None:
        return None
    if not (sides := re.fullmatch(r"\s*([1-9]\d{1,3})\s*[xX\u00d7]\s*([1-9]\d{1,3})\s*", size)):
        raise RefereeError(f"--size {size}: give the width and the height, as in 1280x720")
    return f"{sides[1]}x{sides[2]}"


def open_camera(source: str, size: str | None, rate: float | None) -> InputContainer:
    """In the first mode that the camera takes. v4l2 takes any, and gives the nearest that it has."""
    address, _ = find_device(source)
    for options in _modes(size, rate):
        try:
            return av.open(address, format=DRIVERS[sys.platform], container_options=options)
        except av.FFmpegError as error:
            refusal = error
    if isinstance(refusal, FileNotFoundError):
        raise RefereeError(f"{source}: no such camera. Connected: {listing(cameras())}") from refusal
    advice = "Close other programs that use it" + (
        ", or try another --size or --rate." if size or rate else "."
    )
    if isinstance(refusal, PermissionError):
        advice = ADVICE[sys.platform]
    elif sys.platform != "linux":  # those drivers have one error for everything
        advice += f" {ADVICE[sys.platform]}"
    raise RefereeError(f"{source}: cannot open the camera: {refusal.strerror}. {advice}") from refusal


def _is_first_node(device: Device) -> bool:
    """A webcam has a second one of the same name, which gives only metadata."""
    index = NODES / f"video{device.number}" / "index"
    return not index.exists() or index.read_text().strip() == "0"


def _modes(size: str | None, rate: float | None) -> Iterator[dict[str, str]]:
    # USB 2 carries raw 1080p at 5 frames a second only. v4l2 must be asked for MJPEG; the others pick
    # whichever format has the size and the rate. DirectShow's buffer holds less than one raw frame of it.
    formats: list[dict[str, str]] = {
        "linux": [{"input_format": "mjpeg"}, {}],
        "darwin": [{"pixel_format": "nv12"}],
        "win32": [{"rtbufsize": "64M"}],
    }[sys.platform]
    for each_size in (size,) if size else USUAL_SIZES:
        for own in formats:
            yield (
                own
                | {"framerate": f"{rate or USUAL_RATE:g}"}
                | ({"video_size": each_size} if each_size else {})
            )
    if not (size or rate):
        yield formats[-1]
