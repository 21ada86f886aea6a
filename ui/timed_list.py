"""A short list of moments under the video, to jump to."""

from collections.abc import Sequence

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtWidgets import QListWidget

from . import theme

Rows = Sequence[tuple[float | None, str]]  # a remark has no time


class TimedList(QListWidget):
    """Hidden while it is empty."""

    picked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._rows: Rows = []
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setFixedHeight(88)
        self.clicked.connect(self._pick)
        self.hide()

    def show_rows(self, rows: Rows) -> None:
        if rows != self._rows:
            has_grown, self._rows = bool(self._rows) and rows[: len(self._rows)] == self._rows, rows
            self.clear()
            self.addItems(
                [words if time is None else f"{theme.clock(time)}   {words}" for time, words in rows]
            )
            self.setVisible(bool(rows))
            if has_grown:
                self.scrollToBottom()

    def _pick(self, index: QModelIndex) -> None:
        if (time := self._rows[index.row()][0]) is not None:
            self.picked.emit(time)
