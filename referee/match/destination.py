"""Where a run may write. No run deletes or overwrites what was there before it."""

from itertools import count
from pathlib import Path

from platformdirs import user_data_path

from referee.documents import writing
from referee.errors import RefereeError
from referee.game.book import RuleBook
from referee.game.log import GameLog
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.match import layout
from referee.match.folder import Match
from referee.match.footage import recorded_parts
from referee.match.layout import Summary
from referee.video.recorder import PART


def data_folder() -> Path:
    return user_data_path("referee", appauthor=False)


def matches_folder() -> Path:
    return data_folder() / "matches"


def check_destination(out: Path, camera: Camera | None) -> None:
    """Refuse a folder in which somebody else's file bears one of our names."""
    with writing(out):
        if out.exists() and not out.is_dir():
            raise RefereeError(f"{out}: this is a file; name a folder for the match")
        taken = [name for name in layout.FILES if (out / name).exists()]
    try:
        if layout.SUMMARY in taken:
            layout.read_summary(out)
            return
        if layout.CAMERA in taken and Camera.load(out / layout.CAMERA) == camera:
            taken.remove(layout.CAMERA)
    except RefereeError:
        pass  # unreadable, so not ours
    if taken:
        raise RefereeError(
            f"{out}: not a match folder, and its {taken[-1]} would be overwritten; name another folder"
        )


def begin_match(out: Path, summary: Summary, view: Camera | Field, book: RuleBook) -> Match:
    """An empty match in `out`, or in a subfolder while `out` holds an earlier one."""
    check_destination(out, view if isinstance(view, Camera) else None)
    with writing(out):
        folder = _new_subfolder(out, "unfinished") if (out / layout.SUMMARY).exists() else out
        folder.mkdir(parents=True, exist_ok=True)
        layout.write_summary(folder, summary)
        layout.write_rules(folder, book)
        if isinstance(view, Field):
            (folder / layout.FIELD).write_text(view.model_dump_json(indent=2) + "\n", encoding="utf-8")
        elif not (folder / layout.CAMERA).exists():
            view.save(folder / layout.CAMERA)
        (folder / layout.ACTIONS).touch()
        (folder / layout.CALLS).touch()
    return Match(folder, summary, view, GameLog(book, summary.mode))


def promote(match: Match, out: Path) -> None:
    """Put a match that ran to its end in the place of the earlier one, which moves to a subfolder."""
    if match.folder == out:
        return
    with writing(out):
        _move_files(out, _new_subfolder(out, "earlier"))
        _move_files(match.folder, out)
        emptied, match.folder = match.folder, out
        if not any(emptied.iterdir()):
            emptied.rmdir()


def _new_subfolder(out: Path, stem: str) -> Path:
    folder = _first_free(out, stem + "-{}")
    folder.mkdir()
    return folder


def _first_free(folder: Path, pattern: str) -> Path:
    return next(path for number in count(1) if not (path := folder / pattern.format(number)).exists())


def _move_files(source: Path, target: Path) -> None:
    for _, part in recorded_parts(source):
        part.path.rename(_first_free(target, PART))
    for name in layout.FILES:
        if (source / name).exists():
            (source / name).rename(target / name)
