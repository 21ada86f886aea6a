"""How far the match has come, with the calls marked. In a replay it seeks."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from referee.geometry.records import Call

from . import theme

KNOB = 7


class Timeline(QWidget):
    sought = Signal(float)

    def __init__(self) -> None:
        super().__init__()
        self._time, self._duration = 0.0, 1.0
        self._calls: Sequence[Call] = ()
        self.setFixedHeight(34)

    def show_time(self, time: float, duration: float, calls: Sequence[Call]) -> None:
        self._time, self._duration, self._calls = time, max(duration, time, 1e-3), calls
        self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.sought.emit((event.position().x() - KNOB) / (self.width() - 2 * KNOB) * self._duration)

    mouseMoveEvent = mousePressEvent

    def paintEvent(self, event: QPaintEvent) -> None:
        middle = self.height() / 2
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            for until, colour in ((self._duration, theme.RAISED), (self._time, theme.ACCENT)):
                painter.setBrush(QColor(colour))
                painter.drawRoundedRect(QRectF(KNOB, middle - 3, self._x(until) - KNOB, 6), 3, 3)
            for call in self._calls:
                reach = 13 if call.kind == "goal" else 8
                painter.setBrush(QColor(theme.STATUSES[call.status]))
                painter.drawRoundedRect(QRectF(self._x(call.time) - 2, middle - reach, 4, 2 * reach), 2, 2)
            if self.isEnabled():
                painter.setBrush(QColor(theme.TEXT))
                painter.drawEllipse(QPointF(self._x(self._time), middle), KNOB, KNOB)

    def _x(self, time: float) -> float:
        return KNOB + time / self._duration * (self.width() - 2 * KNOB)
