"""A match, as its folder holds it."""

from pathlib import Path
from typing import Self

from referee.game.actions import Action
from referee.game.log import GameLog
from referee.game.state import GameState
from referee.geometry.camera import Camera
from referee.geometry.field import Field
from referee.geometry.records import Call
from referee.match import layout
from referee.match.layout import Statistic, Summary
from referee.match.tracks import Tracks


class Match:
    def __init__(self, folder: Path, summary: Summary, view: Camera | Field, log: GameLog) -> None:
        self.folder, self.summary, self.log = folder, summary, log
        self.camera = view if isinstance(view, Camera) else None  # a tracks file needs none
        self.field = view.field if isinstance(view, Camera) else view

    @classmethod
    def open(cls, folder: str | Path) -> Self:
        folder = Path(folder)
        summary = layout.read_summary(folder)
        field = folder / layout.FIELD
        view = Field.load(field) if field.exists() else Camera.load(folder / layout.CAMERA)
        return cls(folder, summary, view, layout.read_log(folder, summary))

    @property
    def state(self) -> GameState:
        return self.log.state

    @property
    def calls(self) -> tuple[Call, ...]:
        return self.state.calls

    @property
    def score(self) -> dict[str, int]:
        """Confirmed goals by team, left first."""
        return {self.state.name(side): self.state.score(side) for side in ("left", "right")}

    @property
    def tracks(self) -> Tracks:
        return Tracks(self.folder / layout.TRACKS)

    @property
    def obstacles(self) -> Tracks:
        return Tracks(self.folder / layout.OBSTACLES)

    @property
    def statistics(self) -> list[Statistic]:
        return layout.read_statistics(self.folder)

    def act(self, action: Action) -> bool:
        """Record an action and what follows from it. False, and nothing changes, if it is not legal now."""
        if not self.log.is_legal(action):
            return False
        layout.append_action(self.folder, action)
        self.log.append(action)
        layout.write_calls(self.folder, self.calls)
        return True

    def note(self, **changes: object) -> None:
        """Bring match.json up to date."""
        self.summary = self.summary.model_copy(update={"teams": self.state.sides, **changes})
        layout.write_summary(self.folder, self.summary)
