"""What is settled before the first frame is refereed: the camera, and whether an earlier match goes on."""

import math
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from referee.game.state import Mode
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.match import layout
from referee.match.destination import check_destination
from referee.match.folder import Match
from referee.match.footage import CameraHistory
from referee.pipeline.cameras import find_camera, load_camera
from referee.pipeline.rehearsal import warm_up
from referee.pipeline.remembered import glance, live_camera, remember
from referee.pipeline.resuming import earlier_match
from referee.pipeline.settings import Settings
from referee.video.live import Source
from referee.video.stream import Stream
from referee.vision.calibration import still_fits


class Start(NamedTuple):
    camera: Camera
    earlier: Match | None = None
    has_moved: bool = False  # since the earlier match last saw it


def prepare(source: Source, out: Path, settings: Settings, mode: Mode, tell: Callable[[str], None]) -> Start:
    field = Field.load(settings.field) if settings.field else None
    given = load_camera(settings.camera, source.size, field) if settings.camera else None
    earlier = earlier_match(source, out, settings, mode)
    if earlier is None:
        check_destination(out, given)
    if isinstance(source, Stream):
        warm_up()
    if earlier:
        return _start_again(earlier, source, given)
    if not isinstance(source, Stream):
        return Start(given or find_camera(source, field))
    if given and not still_fits(given, glance(source)):
        tell(
            f"{settings.camera}: the picture does not confirm it. Check that its lines lie on the real ones."
        )
        return Start(given)
    camera = given or live_camera(source, field, tell)
    remember(source.name, camera)
    return Start(camera)


def _start_again(earlier: Match, source: Source, given: Camera | None) -> Start:
    """The game is not kept waiting for a calibration: its clock and link must be back at once."""
    for path in (earlier.folder / layout.ACTIONS, *earlier.folder.glob(layout.CAMERAS)):
        layout.mend_lines(path)
    last = CameraHistory(earlier).at(math.inf)
    assert last is not None
    if not isinstance(source, Stream) or still_fits(last, picture := glance(source)):
        return Start(last, earlier)
    if given and given.field == last.field and still_fits(given, picture):
        return Start(given, earlier)
    return Start(last, earlier, has_moved=True)
