"""Clock, teams, score and what the referee is doing."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QVBoxLayout

from referee.game.state import GameState
from referee.geometry.records import Side

from . import theme


class TeamPlate(QHBoxLayout):
    def __init__(self, side: Side) -> None:
        super().__init__()
        self._side = side
        self.name, self.unconfirmed, self._jersey = (
            theme.label("team"),
            theme.label("unconfirmed"),
            theme.label(),
        )
        self._jersey.setFixedSize(14, 40)
        lines = QVBoxLayout()
        lines.setSpacing(0)
        inward = Qt.AlignmentFlag.AlignRight if side == "left" else Qt.AlignmentFlag.AlignLeft
        for line in (self.name, self.unconfirmed):
            lines.addWidget(line, alignment=inward)
        self.setDirection(self.Direction.RightToLeft if side == "left" else self.Direction.LeftToRight)
        self.setSpacing(12)
        self.addWidget(self._jersey)
        self.addLayout(lines)
        self.addStretch()

    def show_state(self, state: GameState) -> None:
        self.name.setText(state.name(self._side).capitalize())
        self.unconfirmed.setText(f"+{state.unconfirmed(self._side)} unconfirmed")
        self.unconfirmed.setVisible(state.unconfirmed(self._side) > 0)
        team = state.sides.team(self._side)
        fill = theme.jersey(team).name() if team else "transparent"
        self._jersey.setStyleSheet(f"background: {fill}; border: 1px solid {theme.MUTED}; border-radius: 4px")


class Scoreboard(QFrame):
    def __init__(self) -> None:
        super().__init__()
        self.setObjectName("scoreboard")
        self.clock, self.score, self.activity = (
            theme.label("clock"),
            theme.label("score"),
            theme.label("muted"),
        )
        self.left, self.right = TeamPlate("left"), TeamPlate("right")
        grid = QGridLayout(self)
        grid.setContentsMargins(18, 8, 18, 8)
        grid.setHorizontalSpacing(22)
        grid.addWidget(self.clock, 0, 0, Qt.AlignmentFlag.AlignLeft)
        grid.addLayout(self.left, 0, 1)
        grid.addWidget(self.score, 0, 2)
        grid.addLayout(self.right, 0, 3)
        grid.addWidget(self.activity, 0, 4, Qt.AlignmentFlag.AlignRight)
        for column in (0, 1, 3, 4):
            grid.setColumnStretch(column, 1)

    def show_state(self, state: GameState) -> None:
        self.score.setText(f"{state.score('left')} : {state.score('right')}")
        self.left.show_state(state)
        self.right.show_state(state)
