"""The video with what the referee sees drawn over it."""

from itertools import groupby

import numpy as np
from av.video.reformatter import VideoReformatter
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from referee.geometry.camera import Camera
from referee.geometry.field import subdivided
from referee.geometry.records import Call
from referee.match.tracks import Sighting
from referee.pipeline.feed import Moment

from . import theme

OVERLAYS = ("Field lines", "Robots", "Ball", "Obstacles")
LINE_STEP = 0.2  # metres; short enough for a fisheye's curves


class VideoView(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.overlays = set(OVERLAYS)
        self._moment, self._message = Moment(), ""
        self._camera: Camera | None = None
        self._call: Call | None = None
        self._lines: list[QPolygonF] = []
        self._converter = VideoReformatter()
        self.setMinimumSize(480, 270)

    def show_moment(self, moment: Moment, camera: Camera | None, call: Call | None, message: str) -> None:
        if camera is not self._camera:
            self._lines = _field_lines(camera) if camera else []
        self._moment, self._camera, self._call, self._message = moment, camera, call, message
        self.update()

    def switch(self, overlay: str, on: bool) -> None:
        self.overlays = self.overlays | {overlay} if on else self.overlays - {overlay}
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            area = QRectF(self.rect())
            if frame := self._moment.frame:
                shown = QSize(*frame.size).scaled(self.size(), Qt.AspectRatioMode.KeepAspectRatio)
                left, top = (self.width() - shown.width()) // 2, (self.height() - shown.height()) // 2
                area = QRectF(left, top, shown.width(), shown.height())
                dots = shown * self.devicePixelRatio()
                rgb = frame.rgb((dots.width(), dots.height()), self._converter)
                image = QImage(
                    rgb.data, dots.width(), dots.height(), rgb.strides[0], QImage.Format.Format_RGB888
                )
                painter.drawImage(area, image)
                painter.setClipRect(area)
                self._draw_overlays(painter, area, area.width() / frame.size[0])
            else:
                painter.fillRect(area, QColor(theme.PANEL))
            if self._message:
                _caption(painter, area.center(), self._message, theme.TEXT, 18)
            elif call := self._call:
                words = f"{call.words}?" if call.status == "proposed" else call.words
                _caption(
                    painter,
                    QPointF(area.center().x(), area.bottom() - 44),
                    words,
                    theme.STATUSES[call.status],
                    max(min(26, int(1.5 * area.width() / len(words))), 1),  # a long one must fit
                )

    def _draw_overlays(self, painter: QPainter, area: QRectF, scale: float) -> None:
        if "Field lines" in self.overlays:
            painter.save()
            painter.translate(area.topLeft())
            painter.scale(scale, scale)
            painter.setPen(QPen(QColor(0, 170, 255, 220), 0))
            for line in self._lines:
                painter.drawPolyline(line)
            painter.restore()
        for sighting in self._moment.sightings:
            box = QRectF(*(value * scale for value in sighting.box)).translated(area.topLeft())
            if sighting.object == "robot" and "Robots" in self.overlays:
                _draw_robot(painter, box, sighting)
            elif sighting.object == "ball" and "Ball" in self.overlays:
                painter.setPen(QPen(QColor(theme.BALL), 2))
                painter.drawEllipse(box.adjusted(-5, -5, 5, 5))
            elif sighting.object == "obstacle" and "Obstacles" in self.overlays:
                painter.setPen(QPen(QColor(theme.DOUBT), 1.5, Qt.PenStyle.DashLine))
                painter.drawRect(box)


def _draw_robot(painter: QPainter, box: QRectF, robot: Sighting) -> None:
    style = Qt.PenStyle.SolidLine if robot.team else Qt.PenStyle.DotLine
    painter.setPen(QPen(theme.jersey(robot.team), 2, style))
    painter.drawRoundedRect(box, 4, 4)
    if robot.fallen:
        _caption(painter, QPointF(box.center().x(), box.top() - 12), "fallen", theme.DOUBT, 11)


def _caption(painter: QPainter, centre: QPointF, text: str, colour: str, size: int) -> None:
    painter.save()
    font = painter.font()
    font.setPixelSize(size)
    font.setBold(True)
    painter.setFont(font)
    plate = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 1.2 * size, 1.7 * size)
    plate.moveCenter(centre)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(12, 15, 20, 215))
    painter.drawRoundedRect(plate, size / 3, size / 3)
    painter.setPen(QColor(colour))
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()


def _field_lines(camera: Camera) -> list[QPolygonF]:
    """In the source's pixels, broken where the lens cannot see."""
    pieces = []
    for line in camera.field.lines:
        pixels = camera.to_pixels(subdivided(line, LINE_STEP)) + 0.5  # Qt counts from a pixel's corner
        for seen, run in groupby(pixels, key=lambda pixel: bool(np.isfinite(pixel).all())):
            if seen:
                pieces.append(QPolygonF([QPointF(x, y) for x, y in run]))
    return pieces
