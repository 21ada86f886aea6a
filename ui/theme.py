"""Colours and the style sheet."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QLabel, QPushButton

BACKGROUND, PANEL, RAISED = "#11151b", "#1a2029", "#273040"
TEXT, MUTED = "#e9edf2", "#97a3b4"
ACCENT, GOOD, DOUBT = "#4c9aff", "#4cd38a", "#ffc043"
TURF, BALL = "#1f6b3d", "#ffe14d"

JERSEYS = {
    "blue": "#3d8bff",
    "red": "#f5453d",
    "yellow": "#f7d928",
    "black": "#15171a",
    "white": "#f7f7f7",
    "green": "#43d15a",
    "orange": "#ff9226",
    "purple": "#b266ff",
    "brown": "#9a643a",
    "gray": "#9aa0a8",
}
NO_JERSEY = "#bfe3dc"
STATUSES = {"called": GOOD, "accepted": GOOD, "proposed": DOUBT, "rejected": MUTED, "lapsed": MUTED}

STYLE = f"""
QWidget {{ background: {BACKGROUND}; color: {TEXT}; font-size: 14px; }}
QLabel {{ background: transparent; }}
QMenuBar::item:selected, QMenu::item:selected {{ background: {RAISED}; }}
QMenu {{ background: {PANEL}; border: 1px solid {RAISED}; padding: 4px; }}
QMenu::item:disabled {{ color: {MUTED}; }}
#scoreboard, QListWidget {{ background: {PANEL}; border: none; border-radius: 8px; outline: none; }}
QScrollBar:vertical {{ background: {PANEL}; width: 8px; }}
QScrollBar::handle:vertical {{ background: #5b6675; border-radius: 4px; min-height: 20px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
QLineEdit {{ background: {PANEL}; border: none; border-radius: 6px; padding: 8px; }}
#score {{ font-size: 40px; font-weight: bold; }}
#team, #clock {{ font-size: 22px; font-weight: bold; }}
#caption {{ font-size: 18px; font-weight: bold; }}
#title {{ font-size: 34px; font-weight: bold; }}
#muted {{ color: {MUTED}; }}
#unconfirmed {{ color: {DOUBT}; font-size: 12px; }}
#notice {{ background: #43350f; color: {DOUBT}; border-radius: 6px; padding: 8px 12px; }}
QPushButton {{ background: {RAISED}; border: none; border-radius: 6px; padding: 9px 12px; }}
QPushButton:hover {{ background: #354157; }}
QPushButton#go {{ background: #1d7a4a; font-weight: bold; }}
QPushButton#stop {{ background: #b3302c; font-weight: bold; }}
QPushButton:disabled, QPushButton#go:disabled, QPushButton#stop:disabled {{
    background: {PANEL}; color: #5b6675;
}}
"""


def jersey(team: str | None) -> QColor:
    return QColor(JERSEYS.get(team or "", NO_JERSEY))


def clock(seconds: float) -> str:
    return "{}{}:{:02}".format("-" * (seconds <= -1), *divmod(abs(int(seconds)), 60))


def label(name: str = "", text: str = "") -> QLabel:
    """Plain text only: a file's name may look like markup."""
    widget = QLabel(text)
    widget.setObjectName(name)
    widget.setTextFormat(Qt.TextFormat.PlainText)
    return widget


def button(text: str, key: str = "", name: str = "") -> QPushButton:
    """It takes no focus, so that a key always does what its button says."""
    widget = QPushButton(text)
    widget.setObjectName(name)
    widget.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    if key:
        widget.setShortcut(key)
        widget.setToolTip(f"Key: {key}")
    return widget
