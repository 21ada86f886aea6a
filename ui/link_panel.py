"""The link's state, and each robot's."""

import html

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from referee.game.state import GameState
from referee.geometry.records import SIDES, Side
from referee.link.base import Link
from referee.link.control import Controller
from referee.link.roll import RobotLink

from . import theme

MARKS = {"good": ("●", theme.GOOD), "bad": ("◐", theme.DOUBT), "offline": ("○", theme.MUTED)}


class LinkPanel(QWidget):
    taking_over = Signal()  # before the first packet

    def __init__(self) -> None:
        super().__init__()
        self._link: Link | None = None
        self.status, self.take_over = theme.label(), theme.button("Send again")
        self.status.setWordWrap(True)
        self.teams = {side: theme.label() for side in SIDES}
        self.take_over.clicked.connect(self._take_over)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.setSpacing(18)
        row.addWidget(self.status, 1)
        row.addWidget(self.take_over)
        for label in self.teams.values():
            label.setTextFormat(Qt.TextFormat.RichText)
            row.addWidget(label)

    def show_link(self, link: Link | None, robots: list[RobotLink]) -> None:
        self._link = link
        self.setVisible(link is not None)
        if link is None:
            return
        status = link.status
        self.status.setText(status.words)
        style = f"color: {theme.GOOD if status.is_well else theme.DOUBT}"
        if style != self.status.styleSheet():
            self.status.setStyleSheet(style)
        clearance = link.clearance if isinstance(link, Controller) else None
        self.take_over.setVisible(bool(clearance and clearance.rival))
        self.take_over.setEnabled(bool(clearance and clearance.may_take_over))
        for side, label in self.teams.items():
            own = [robot for robot in robots if robot.side == side]
            label.setText(_team(link.state, side, own, bool(clearance)) if own else "")

    def _take_over(self) -> None:
        if isinstance(self._link, Controller):
            self.taking_over.emit()
            self._link.clearance.take_over()


def _team(state: GameState, side: Side, robots: list[RobotLink], counts_messages: bool) -> str:
    parts, team = [f"<b>{html.escape(state.name(side).capitalize())}</b>"], state.team(side)
    for robot in robots:
        mark, colour = MARKS[robot.quality]
        fallen = f"<span style='color: {theme.DOUBT}'> fallen</span>" if robot.fallen else ""
        parts.append(f"<span style='color: {colour}'>{mark}</span>{robot.player}{fallen}")
    if counts_messages and team.messages:
        parts.append(f"{max(team.budget - team.messages, 0)} messages left")
    return "&nbsp; ".join(parts)
