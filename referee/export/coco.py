"""The boxes of robots and ball as COCO labels, with an image for each frame that has any."""

import json
from collections.abc import Iterable, Iterator
from itertools import groupby

from referee.errors import RefereeError
from referee.export.subject import Request
from referee.match.folder import Match

TALLEST_NAO = 0.6  # metres


def write(request: Request) -> None:
    match = request.subject.match
    if match.camera is None or not any(row.box.width for row in match.tracks):
        raise RefereeError(f"{match.folder}: its tracks have no boxes, so there is nothing to label")
    width, height = match.camera.size
    robot = "nao" if max(match.field.robot_height) <= TALLEST_NAO else "humanoid"
    frames = (next(rows) for _, rows in groupby(match.tracks, lambda row: row.frame))
    lists: dict[str, Iterable[object]] = {
        "licenses": [],
        "categories": [{"id": 1, "name": robot}, {"id": 2, "name": "ball"}],
        "images": (
            {
                "id": row.frame,
                "file_name": f"{row.frame:06}.jpg",
                "width": width,
                "height": height,
                "time": row.time,
            }
            for row in frames
        ),
        "annotations": _annotations(match, width, height),
    }
    with request.path.open("w", encoding="utf-8") as file:  # entry by entry: a match has some 400,000
        file.write('{"info": {"description": "Model-labelled by referee", "version": "1"}')
        for name, entries in lists.items():
            file.write(f',\n"{name}": [')
            file.writelines(f"{',' * bool(at)}\n{json.dumps(entry)}" for at, entry in enumerate(entries))
            file.write("]")
        file.write("}\n")


def _annotations(match: Match, width: int, height: int) -> Iterator[dict[str, object]]:
    for number, row in enumerate(match.tracks, 1):
        left, top = max(row.box.left, 0), max(row.box.top, 0)
        across = round(min(row.box.left + row.box.width, width) - left, 1)
        down = round(min(row.box.top + row.box.height, height) - top, 1)
        if across > 0 and down > 0:
            yield {
                "id": number,
                "image_id": row.frame,
                "category_id": 1 if row.object == "robot" else 2,
                "bbox": [left, top, across, down],
                "area": round(across * down, 1),
                "iscrowd": 0,
                "attributes": {"track": row.id, "team": row.team, "player": row.player, "fallen": row.fallen},
            }
