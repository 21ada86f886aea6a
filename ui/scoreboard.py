"""Clock, teams, score and what the referee is doing."""

import math

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QGridLayout, QHBoxLayout, QVBoxLayout

from referee.game.state import GameState
from referee.game.team import Player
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
        self.penalised = theme.label("unconfirmed")
        self._jersey.setFixedSize(14, 40)
        lines = QVBoxLayout()
        lines.setSpacing(0)
        inward = Qt.AlignmentFlag.AlignRight if side == "left" else Qt.AlignmentFlag.AlignLeft
        for line in (self.name, self.unconfirmed, self.penalised):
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
        out = [
            f"{number}: {_time_left(player)}"
            for number, player in enumerate(state.team(self._side).players, 1)
            if player.penalty not in (None, "substitute")
        ]
        self.penalised.setText("Penalised   " + "    ".join(out))
        self.penalised.setVisible(bool(out))
        team = state.sides.team(self._side)
        fill = theme.jersey(team).name() if team else "transparent"
        style = f"background: {fill}; border: 1px solid {theme.MUTED}; border-radius: 4px"
        if style != self._jersey.styleSheet():
            self._jersey.setStyleSheet(style)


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


def _time_left(player: Player) -> str:
    seconds = player.owed if player.timer is None else player.timer
    return "sent off" if player.penalty == "red_card" else theme.clock(math.ceil(seconds))
