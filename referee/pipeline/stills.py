"""Finding robots and balls in picture files."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pydantic

from referee.cascade.learning.settings import Progress, silently
from referee.cascade.storage import load_model
from referee.documents import check_replaceable, read_document, replacing
from referee.errors import RefereeError
from referee.geometry.camera import Camera
from referee.video.stills import read_still, stills_in
from referee.vision.detector import Detector

MAX_HITS_BYTES = 200_000_000


def detect(
    pictures: str | Path | Sequence[str | Path],
    out: str | Path | None = None,
    camera: str | Path | None = None,
    model: str | Path | None = None,
    progress: Progress = silently,
) -> list[dict[str, Any]]:
    """The hits in pictures and folders, each a `file_name`, `class`, `bbox` and `score`.

    A file is named from the folder that was given, or else by its bare name; by its path if two would clash.
    """
    names = _named([Path(each) for each in ([pictures] if isinstance(pictures, str | Path) else pictures)])
    if out:
        check_replaceable(Path(out), _read_hits, "hits")
    calibrated = Camera.load(camera) if camera else None
    models = [model] if model else ["robots", "ball"] if camera else ["robots-close", "ball-close"]
    detectors, hits = [Detector(load_model(each), calibrated) for each in models], []
    for done, (path, name) in enumerate(names.items(), 1):
        frame = read_still(path)
        hits += [
            {
                "file_name": name,
                "class": category,
                "bbox": [round(own, 1) for own in box],
                "score": round(score, 2),
            }
            for detector in detectors
            for category, box, score in detector(frame, str(path))
            if score > 0
        ]
        progress("Detecting", done, len(names))
    if out:
        with replacing(Path(out)) as file:
            file.write("[\n" + ",\n".join(map(json.dumps, hits)) + "\n]\n")
    return hits


def _named(paths: list[Path]) -> dict[Path, str]:
    names: dict[Path, str] = {}
    for path in paths:
        if not path.exists():
            raise RefereeError(f"{path}: no such picture or folder")
        own = (
            {each: each.relative_to(path).as_posix() for each in stills_in(path)}
            if path.is_dir()
            else {path: path.name}
        )
        if not own:
            raise RefereeError(f"{path}: there are no pictures in it")
        names |= own
    return names if len(set(names.values())) == len(names) else {path: path.as_posix() for path in names}


class _Hit(pydantic.BaseModel):
    file_name: str
    category: str = pydantic.Field(alias="class")
    score: float


def _read_hits(path: Path) -> object:
    return read_document(path, pydantic.RootModel[list[_Hit]], "a hits file", json.loads, MAX_HITS_BYTES)
