"""What `referee doctor` tries. Nothing here sends a packet to robots."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import closing
from itertools import takewhile
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Literal, NamedTuple

from referee.errors import RefereeError
from referee.geometry.field import Field
from referee.link.network import interfaces
from referee.link.others import controllers_heard
from referee.pipeline.cameras import find_camera
from referee.pipeline.rehearsal import demo_camera, demo_frames, warm_up
from referee.pipeline.remembered import live_view, memory_of, remember
from referee.speech.lines import ONE_WHISTLE, Line
from referee.speech.voice import Voice
from referee.video.frame import Frame
from referee.video.live import Source
from referee.video.recorder import ROOM, encode
from referee.video.stream import Stream
from referee.vision.health import FROZEN_SECONDS, FreezeWatch, is_blank
from referee.vision.perception import Perception

LEAST_RATE, LEAST_WIDTH = 20, 1280
LISTENING = 1.5  # seconds; a controller sends twice in each
UNTIMED_FRAMES, TIMED_FRAMES = 3, 48  # the first ones set things up
BYTES_A_MINUTE, MINUTES = 75 * 10**6, 40  # of video at 10 Mbit/s; of a match with its break


class Finding(NamedTuple):
    verdict: Literal["ok", "note", "FAIL"]
    text: str
    remedy: str = ""


def pictures(source: Source) -> tuple[Finding, float]:
    """With the frames that come in a second."""
    freeze, first, last = FreezeWatch(), None, None
    with closing(source.frames()) as frames:
        for last in takewhile(lambda frame: frame.time < FROZEN_SECONDS + 0.5, frames):
            freeze.is_new(last)
            first = first or last
    if first is None or last is None or last is first:
        return Finding("FAIL", f"{source.name} sent no more pictures.", "Check its cable or network."), 0.0
    rate = (last.index - first.index) / (last.time - first.time)
    text = "{} sends {}x{} at {:.0f} frames a second.".format(source.name, *source.size, rate)
    if is_blank(last):
        return Finding("FAIL", f"{text} They are blank.", "Take the cap off, or open the shutter."), rate
    if freeze.is_frozen and isinstance(source, Stream) and source.keeps_noise:
        return Finding("FAIL", f"{text} They are all the same.", "Switch the camera off and on."), rate
    if rate < LEAST_RATE:
        remedy = "Webcams slow down in dim light and behind a USB hub. Or try --size 1280x720."
        return Finding("FAIL", f"{text} A fast ball needs {LEAST_RATE}.", remedy), rate
    if source.size[0] < LEAST_WIDTH:
        return Finding("note", f"{text} A far ball may be too small.", "Set it to 1280x720 or more."), rate
    return Finding("ok", text), rate


def calibration(source: Source, field: Field | None) -> Finding:
    """A camera is remembered, so that `live` starts the sooner."""
    try:
        if isinstance(source, Stream):
            remember(memory_of(source), view := live_view(source, field, lambda _: None))
            camera = view.camera
        else:
            camera = find_camera(source, field)
    except RefereeError as error:
        remedy = (
            "Raise the camera and turn it to show more lines and a goal, or use `referee calibrate --marks`."
        )
        return Finding("FAIL", f"{error}.", remedy)
    return Finding("ok", f"{camera.field.name}, with positions good to about {100 * camera.error:.1f} cm.")


def sound(whistle: bool) -> Finding:
    troubles: list[str] = []
    with closing(Voice(troubles.append)) as voice:
        voice.say(Line("Sound check", blasts=ONE_WHISTLE if whistle else ()))
    if not troubles:
        played = 'A whistle and "Sound check" were played.' if whistle else '"Sound check" was played.'
        return Finding("ok", played, "If you heard nothing, turn the volume up.")
    needs = "Install espeak-ng and alsa-utils, and choose" if sys.platform == "linux" else "Choose"
    return Finding(
        "FAIL", f"{troubles[0]}.", f"{needs} a loudspeaker in the system's settings. Or use --mute."
    )


def networks() -> Finding:
    if joined := [each for each in interfaces() if not each.address.is_loopback]:
        return Finding("ok", f"--to can be {' or '.join(map(str, joined))}.")
    return Finding("note", "This computer is on no network.", "For --link, plug into the field's network.")


def controllers(host: str, port: int) -> Finding:
    try:
        others = controllers_heard(LISTENING, port, host)
    except OSError as error:
        remedy = "Close the program that holds it, such as a GameController or a robot simulator."
        return Finding("FAIL", f"Port {port} cannot be listened on: {error.strerror}.", remedy)
    if others:
        remedy = "Use --link monitor beside it, or stop it before --link control."
        return Finding("note", f"A controller is sending: {', '.join(map(str, others))}.", remedy)
    remedy = f"If one is running, let UDP port {port} through the firewall."
    return Finding("ok", "No other controller is heard.", remedy)


def disk(folder: Path) -> Finding:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
        minutes = max(shutil.disk_usage(folder).free - ROOM, 0) // BYTES_A_MINUTE
    except OSError as error:
        return Finding("FAIL", f"{folder}: {error.strerror}.", "Name another folder with --out.")
    text = f"{folder} has room for about {minutes} minutes of video."
    if minutes < MINUTES:
        return Finding("FAIL", text, "Make room, name another folder with --out, or use --no-record.")
    return Finding("ok", text)


def frames_a_second(width: int) -> float:
    """Decoded, refereed and saved one after the other. A match spreads that over several cores."""
    warm_up()
    camera = demo_camera().resized((width // 2 * 2, width * 9 // 32 * 2))
    perception, times = Perception(camera), []

    def perceived() -> Iterator[Frame]:
        for frame in demo_frames(UNTIMED_FRAMES + TIMED_FRAMES, camera.size):
            times.append(time.perf_counter())
            perception.update(frame)
            yield frame

    with TemporaryDirectory() as folder:
        encode(Path(folder) / "trial.mp4", perceived())
        return TIMED_FRAMES / (time.perf_counter() - times[UNTIMED_FRAMES])


def speed(achieved: float, width: int, needed: float) -> Finding:
    text = (
        f"One core referees and saves {achieved:.0f} frames a second, {width} wide; {needed:.0f} will come."
    )
    if achieved >= needed:
        return Finding("ok", text)
    remedy = "Plug the computer in and close other programs; or use --size 1280x720 or --no-record."
    return Finding("FAIL" if achieved < LEAST_RATE else "note", f"{text} Some may be skipped.", remedy)
