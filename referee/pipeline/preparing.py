"""What is settled before the first frame is refereed: the camera, and whether an earlier match goes on."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from referee.game.state import Mode
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Array
from referee.match import layout
from referee.match.destination import check_destination
from referee.match.folder import Match
from referee.match.footage import CameraHistory
from referee.pipeline.cameras import find_camera, load_camera
from referee.pipeline.rehearsal import warm_up
from referee.pipeline.remembered import View, glance, live_view, memory_of, recall, remember
from referee.pipeline.resuming import earlier_match
from referee.pipeline.settings import Settings
from referee.video.live import Source
from referee.video.stream import Stream
from referee.vision.calibration import still_fits


class Start(NamedTuple):
    camera: Camera
    picture: Array | None = None  # what it saw when it stood so
    earlier: Match | None = None


def prepare(source: Source, out: Path, settings: Settings, mode: Mode, tell: Callable[[str], None]) -> Start:
    field = Field.load(settings.field) if settings.field else None
    given = load_camera(settings.camera, source.size, field) if settings.camera else None
    earlier = earlier_match(source, out, settings, mode)
    if earlier is None:
        check_destination(out, given)
    if isinstance(source, Stream):
        warm_up()
    if earlier:
        return _start_again(earlier, given)
    if not isinstance(source, Stream):
        return Start(given or find_camera(source, field))
    view = View(given, glance(source)) if given else live_view(source, field, tell)
    if given and not still_fits(*view):
        tell(f"{settings.camera}: the picture does not confirm it. See that its lines lie on the real ones.")
    else:
        remember(memory_of(source), view)
    return Start(*view)


def _start_again(earlier: Match, given: Camera | None) -> Start:
    """The clock and the link must be back at once, so a camera that has moved is found during the game."""
    layout.mend_lines(earlier.folder)
    first, last = earlier.camera, CameraHistory(earlier).at(math.inf)
    assert last is not None
    if given and given != first and given.field == last.field:  # it has been calibrated anew
        return Start(given, None, earlier)
    view = recall(earlier.folder / layout.VIEW, last.size)
    return Start(*view, earlier) if view else Start(last, None, earlier)
