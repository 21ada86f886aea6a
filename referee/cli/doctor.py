"""The check before a match."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from referee.cli.live_options import Rate, Size
from referee.cli.options import FieldName
from referee.errors import RefereeError

if TYPE_CHECKING:
    from referee.geometry.field import Field
    from referee.pipeline.checkup import Finding

USUAL = 1920, 30.0  # the picture's width and rate, where no camera tells


def doctor(
    source: Annotated[
        str | None, Argument(metavar="[SOURCE]", help="As for `live`. Left out, the first camera.")
    ] = None,
    size: Size = None,
    rate: Rate = None,
    field: FieldName = None,
    to: Annotated[
        str | None,
        Option(metavar="ADDRESS", help="As for `live`, but only listened to. Left out, all networks."),
    ] = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Where matches will be saved.")] = None,
    mute: Annotated[bool, Option("--mute", help="Leave the sound out.")] = False,
) -> None:
    """Check camera, sound, network, disk and speed, and say how to mend each. Robots are sent nothing."""
    from referee.geometry.field import Field
    from referee.link.network import ANY, PORTS, listening_hosts
    from referee.link.target import Target
    from referee.match.destination import matches_folder
    from referee.pipeline import checkup

    report, known = _Report(), Field.load(field) if field else None
    target = Target.parse(to, "1,2") if to else None
    width, needed = _check_camera(report, source, size, rate, known)
    report.add("Network", checkup.networks())
    host, port = (listening_hosts(target.host)[0], target.port) if target else (ANY, PORTS.control)
    report.add("Network", controllers := checkup.controllers(host, port))
    if not mute:  # where a game may be running, a whistle would start its robots
        report.add("Sound", checkup.sound(whistle=controllers.verdict == "ok"))
    report.add("Disk", checkup.disk(out or matches_folder()))
    report.add("Speed", checkup.speed(checkup.frames_a_second(width), width, needed))
    raise Exit(int(report.has_failed))


class _Report:
    has_failed = False

    def add(self, topic: str, finding: "Finding") -> None:
        from referee.cli.running import say

        self.has_failed |= finding.verdict == "FAIL"
        say(f"{finding.verdict:5} {topic:8} {finding.text}")
        if finding.remedy:
            say(f"{'':14} {finding.remedy}")


def _check_camera(
    report: _Report, name: str | None, size: str | None, rate: float | None, field: "Field | None"
) -> tuple[int, float]:
    from referee.pipeline.checkup import Finding, calibration, pictures
    from referee.video.devices import cameras, listing
    from referee.video.live import open_source
    from referee.video.stream import Stream

    if name is None:
        if not (present := cameras()):
            report.add(
                "Camera", Finding("FAIL", "None is found.", "Plug one in, or name a stream's address.")
            )
            return USUAL
        report.add("Camera", Finding("ok", f"Connected: {listing(present)}."))
        name = str(present[0].number)
    try:
        source = open_source(name, size, rate)
    except RefereeError as error:
        remedy = "Check the address, its password, and that it is switched on." if "://" in name else ""
        report.add("Camera", Finding("FAIL", str(error), remedy))
        return USUAL
    try:
        finding, measured = pictures(source)
        report.add("Camera", finding)
        report.add("Field", calibration(source, field))
    finally:
        if isinstance(source, Stream):
            source.close()
    return source.size[0], measured or USUAL[1]
