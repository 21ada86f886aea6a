"""The calls, with the operator's verdicts on them."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QKeySequence, QPainter, QShortcut
from PySide6.QtWidgets import (
    QGridLayout,
    QListWidget,
    QListWidgetItem,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from referee.game.actions import Review, Undo, Verdict
from referee.game.log import GameLog
from referee.geometry.records import Call

from . import theme

Index = QModelIndex | QPersistentModelIndex
VERDICTS: dict[Verdict, tuple[str, str]] = {
    "accept": ("Accept", "A"),
    "flip": ("Flip team", "F"),
    "turn": ("Goal or wide", "G"),
    "reject": ("Reject", "R"),
}
MARGIN, GAP, STATUS = 10, 6, 76  # the last is the width that is kept for a call's status
WRAPPED = Qt.AlignmentFlag.AlignLeft | Qt.TextFlag.TextWordWrap


class CallList(QWidget):
    reviewed = Signal(int, str, object)
    undone = Signal()
    picked = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._log: GameLog | None = None
        self._shown: Sequence[Call] = ()
        self.list = QListWidget()
        self.list.setItemDelegate(_CallCard(self))
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.list.currentRowChanged.connect(self._enable_buttons)
        self.list.clicked.connect(lambda index: self.picked.emit(self.call(index).time))
        grid = QGridLayout(self)
        grid.setContentsMargins(0, 0, 0, 0)
        grid.addWidget(self.list, 0, 0, 1, 2)
        self.buttons = {
            verdict: theme.button(f"{text}  ({key})", key) for verdict, (text, key) in VERDICTS.items()
        }
        self.undo = theme.button("Undo  (Ctrl+Z)", "Ctrl+Z")
        self.undo.clicked.connect(self.undone)
        for verdict, button in self.buttons.items():
            button.clicked.connect(partial(self._review, verdict))
        for player in range(1, 10):
            QShortcut(QKeySequence(str(player)), self).activated.connect(partial(self._name, player))
        for place, button in enumerate([*self.buttons.values(), self.undo]):
            grid.addWidget(button, 1 + place // 2, place % 2, 1, 2 if button is self.undo else 1)
        self._enable_buttons()

    @property
    def selected(self) -> Call | None:
        return self._shown[self.list.currentRow()] if self.list.currentRow() >= 0 else None

    def call(self, index: Index) -> Call:
        return self._shown[index.row()]

    def show_log(self, log: GameLog | None) -> None:
        calls, row = (
            () if log is None else log.state.calls,
            self.list.currentRow() if log is self._log else -1,
        )
        if not 0 <= row < len(calls):
            row = next((i for i, call in enumerate(calls) if call.status == "proposed"), len(calls) - 1)
        elif len(calls) > len(self._shown) and calls[row].status != "proposed":
            row = len(calls) - 1  # but never away from a proposal that the operator may be answering
        self.list.clear()
        self._log, self._shown = log, calls
        for call in calls:
            QListWidgetItem(f"{theme.clock(call.time)} {call.words}, {call.status}", self.list)
        self.list.setCurrentRow(row)
        self._enable_buttons()

    def _review(self, verdict: Verdict) -> None:
        self.reviewed.emit(self.list.currentRow(), verdict, None)

    def _name(self, player: int) -> None:
        self.reviewed.emit(self.list.currentRow(), "accept", player)

    def _enable_buttons(self) -> None:
        for verdict, button in self.buttons.items():
            button.setEnabled(
                bool(self._log and self._log.is_legal(Review(0.0, self.list.currentRow(), verdict)))
            )
        self.undo.setEnabled(bool(self._log and self._log.is_legal(Undo(0.0))))


class _CallCard(QStyledItemDelegate):
    def __init__(self, calls: CallList) -> None:
        super().__init__(calls)
        self._calls = calls

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        width, call = self._calls.list.viewport().width(), self._calls.call(index)
        room = QRect(0, 0, width - 3 * MARGIN, 0)
        metrics = QFontMetrics(_bold(option.font))
        headline = metrics.boundingRect(room.adjusted(0, 0, -STATUS, 0), WRAPPED, _headline(call))
        reason = option.fontMetrics.boundingRect(room, WRAPPED, call.reason)
        return QSize(width, headline.height() + GAP + reason.height() + 2 * MARGIN)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        call, card = self._calls.call(index), option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setBrush(QColor(theme.RAISED))
            painter.drawRoundedRect(card, 8, 8)
        painter.setBrush(theme.jersey(call.team))
        painter.drawRoundedRect(card.left() + 7, card.top() + MARGIN, 4, card.height() - 2 * MARGIN, 2, 2)
        text = card.adjusted(2 * MARGIN, MARGIN, -MARGIN, -MARGIN)
        painter.setPen(QColor(theme.STATUSES[call.status]))
        painter.drawText(text, Qt.AlignmentFlag.AlignRight, call.status)
        painter.setPen(QColor(theme.MUTED))
        painter.drawText(text, WRAPPED | Qt.AlignmentFlag.AlignBottom, call.reason)
        bold = _bold(option.font)
        bold.setStrikeOut(call.status == "rejected")
        painter.setFont(bold)
        painter.setPen(QColor(theme.TEXT))
        painter.drawText(text.adjusted(0, 0, -STATUS, 0), WRAPPED, _headline(call))
        painter.restore()


def _headline(call: Call) -> str:
    return f"{theme.clock(call.time)}   {call.words}"


def _bold(font: QFont) -> QFont:
    bold = QFont(font)
    bold.setBold(True)
    return bold
