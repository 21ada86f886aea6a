"""The return packets, in which robots answer a controller."""

import math
from typing import NamedTuple

from referee.game.controller.layout import Layout
from referee.geometry.records import JERSEYS, Point

RETURN_V4 = Layout(
    header="4s",
    version="B",
    playerNum="B",
    teamNum="B",
    fallen="B",
    pose=("f", 3),
    ballAge="f",
    ball=("f", 2),
)
RETURN_V2 = Layout(header="4s", version="B", team="B", player="B", message="B")  # the Humanoid League's
LAST_MESSAGE = 4


class Reply(NamedTuple):
    """A robot's own beliefs, with +x towards the goal that it attacks. Version 2 tells none."""

    team: int
    player: int
    fallen: bool | None = None
    position: Point | None = None
    heading: float = 0.0


def reply_of(data: bytes) -> Reply | None:
    """None for what the official controllers drop."""
    if len(data) == RETURN_V2.size and data.startswith(b"RGrt\x02"):
        fields = RETURN_V2.decode(data)
        is_valid = 1 <= fields["player"] <= JERSEYS and fields["message"] <= LAST_MESSAGE
        return Reply(fields["team"], fields["player"]) if is_valid else None
    if len(data) != RETURN_V4.size or not data.startswith(b"RGrt\x04"):
        return None
    fields = RETURN_V4.decode(data)
    x, y, heading = fields["pose"]
    numbers = x, y, heading, fields["ballAge"], *fields["ball"]
    if not 1 <= fields["playerNum"] <= JERSEYS or fields["fallen"] > 1 or any(map(math.isnan, numbers)):
        return None
    reply = Reply(fields["teamNum"], fields["playerNum"], bool(fields["fallen"]))
    is_placed = math.isfinite(x + y + heading)
    return reply._replace(position=(x / 1000, y / 1000), heading=heading) if is_placed else reply
