"""Where we and the human referee differ."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QListWidget, QVBoxLayout, QWidget

from referee.game.state import Difference

from . import theme


class DifferenceList(QWidget):
    """Hidden while there are none."""

    picked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._shown: Sequence[Difference] = ()
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.list.clicked.connect(lambda index: self.picked.emit(self._shown[index.row()].time))
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.addWidget(theme.label("muted", "Where we and the referee differ"))
        column.addWidget(self.list)
        self.setMaximumHeight(110)
        self.hide()

    def show_differences(self, differences: Sequence[Difference]) -> None:
        if differences != self._shown:
            self._shown = differences
            self.list.clear()
            self.list.addItems([f"{theme.clock(each.time)}   {each}" for each in differences])
            self.list.scrollToBottom()
            self.setVisible(bool(differences))
