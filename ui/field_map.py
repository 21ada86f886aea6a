"""The field from above, the camera's side at the bottom."""

import math
from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF, QTransform
from PySide6.QtWidgets import QMenu, QWidget

from referee.geometry.field import Field
from referee.geometry.records import JERSEYS, Call, Point, Sides
from referee.link.roll import RobotLink
from referee.match.tracks import Sighting

from . import theme

ROBOT, BALL, BELIEF = 7.0, 4.0, 10.0  # radii on the screen; to scale they would be specks


class FieldMap(QWidget):
    numbered = Signal(int, int)  # a track, and its jersey number

    def __init__(self) -> None:
        super().__init__()
        self._field: Field | None = None
        self._lines: list[QPolygonF] = []
        self._sightings: Sequence[Sighting] = ()
        self._sides = Sides()
        self._call: Call | None = None
        self._spot: Point | None = None
        self._beliefs: Sequence[RobotLink] = ()
        self.setFixedHeight(240)

    def show_moment(
        self,
        field: Field | None,
        sightings: Sequence[Sighting],
        sides: Sides,
        call: Call | None,
        spot: Point | None,
    ) -> None:
        if field is not self._field:
            self._lines = (
                [QPolygonF([QPointF(x, y) for x, y in line]) for line in field.lines] if field else []
            )
        self._field, self._sightings, self._sides, self._call = field, sightings, sides, call
        self._spot = spot
        self.update()

    def show_beliefs(self, robots: Sequence[RobotLink]) -> None:
        if robots != self._beliefs:
            self._beliefs = robots
            self.update()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        """A click on a robot asks for its number."""
        for sighting in self._sightings:
            if (
                sighting.object == "robot"
                and (self.place(sighting.position) - event.position()).manhattanLength() < 2 * ROBOT
            ):
                menu = QMenu(self)
                menu.aboutToHide.connect(menu.deleteLater)
                for number in range(1, JERSEYS + 1):
                    menu.addAction(f"Number {number}", partial(self.numbered.emit, sighting.id, number))
                menu.popup(event.globalPosition().toPoint())
                return

    def place(self, position: Point) -> QPointF:
        return self._transform().map(QPointF(*position))

    def _transform(self) -> QTransform:
        half_length, half_width = self._field.carpet if self._field else (1, 1)
        scale = min(self.width() / half_length, self.height() / half_width) / 2
        return QTransform(scale, 0, 0, -scale, self.width() / 2, self.height() / 2)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(theme.TURF if self._field else theme.PANEL))
            painter.drawRoundedRect(self.rect(), 8, 8)
            if self._field:
                self._draw_field(painter, self._field)
                for sighting in self._sightings:
                    self._draw_object(painter, sighting)
                for robot in self._beliefs:
                    self._draw_belief(painter, robot)
                if self._spot:
                    painter.setPen(QPen(QColor(theme.BALL), 2, Qt.PenStyle.DotLine))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawEllipse(self.place(self._spot), 14, 14)
                if self._call:
                    painter.setPen(QPen(QColor(theme.STATUSES[self._call.status]), 2.5))
                    painter.setBrush(Qt.BrushStyle.NoBrush)
                    painter.drawEllipse(self.place(self._call.position), 11, 11)

    def _draw_field(self, painter: QPainter, field: Field) -> None:
        transform, (x, y) = self._transform(), field.post
        painter.setPen(QPen(QColor(255, 255, 255, 200), 1.3))
        for line in self._lines:
            painter.drawPolyline(transform.map(line))
        for left, team in ((-x - field.goal.depth, self._sides.left), (x, self._sides.right)):
            net = theme.jersey(team)
            net.setAlpha(150 if team else 40)
            painter.setBrush(net)
            painter.drawRect(transform.mapRect(QRectF(left, -y, field.goal.depth, 2 * y)))

    def _draw_belief(self, painter: QPainter, robot: RobotLink) -> None:
        """Where a robot says that it is, and which way it faces."""
        if robot.position and self.rect().toRectF().contains(centre := self.place(robot.position)):
            painter.setPen(QPen(theme.jersey(self._sides.team(robot.side)), 1.5))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(centre, BELIEF, BELIEF)
            ahead = QPointF(math.cos(robot.heading), -math.sin(robot.heading))
            painter.drawLine(centre + ahead * BELIEF, centre + ahead * 1.7 * BELIEF)

    def _draw_object(self, painter: QPainter, sighting: Sighting) -> None:
        centre = self.place(sighting.position)
        if sighting.object == "obstacle":
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(0, 0, 0, 90))
            painter.drawPolygon([self.place(corner) for corner in sighting.hidden])
        elif sighting.object == "ball":
            painter.setPen(QPen(QColor("black"), 1))
            painter.setBrush(QColor(theme.BALL))
            painter.drawEllipse(centre, BALL, BALL)
        else:
            painter.setPen(QPen(QColor(theme.DOUBT if sighting.fallen else "white"), 1.5))
            painter.setBrush(theme.jersey(sighting.team))
            painter.drawEllipse(centre, *((1.6 * ROBOT, 0.6 * ROBOT) if sighting.fallen else (ROBOT, ROBOT)))
            if sighting.player:
                painter.drawText(centre + QPointF(ROBOT + 2, -ROBOT / 2), str(sighting.player))
