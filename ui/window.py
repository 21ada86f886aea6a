"""The main window: the start page, the menus, and opening things."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QCloseEvent, QKeySequence
from PySide6.QtWidgets import QFileDialog, QHBoxLayout, QMainWindow, QStackedWidget, QVBoxLayout, QWidget

from referee.errors import RefereeError
from referee.match.destination import matches_folder
from referee.match.folder import Match
from referee.pipeline.feed import RefereeFeed
from referee.pipeline.job import Job, default_folder, demo_clip, open_path
from referee.pipeline.replay import Replay
from referee.pipeline.settings import Settings
from referee.speech.delivery import Delivery

from . import theme
from .game_menu import GameMenu
from .match_page import MatchPage
from .video_view import OVERLAYS


class Window(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Referee")
        self.setStyleSheet(theme.STYLE)
        self.resize(1340, 714)
        openers = {
            "Open a video…": self._choose_video,
            "Open a match…": self._choose_match,
            "Watch the demo": self._demo,
        }
        self.page, self.problem, self._pages = MatchPage(), theme.label("notice"), QStackedWidget()
        self._pages.addWidget(self._start_page(openers))
        self._pages.addWidget(self.page)
        self.setCentralWidget(self._pages)
        self._add_menus(openers)

    def show_subject(self, subject: Job | Match) -> None:
        self.page.watch(Replay(subject) if isinstance(subject, Match) else RefereeFeed(subject))
        self._pages.setCurrentWidget(self.page)

    def open(self, path: Path) -> None:
        self._attempt(lambda: open_path(path, None, Settings()))

    def closeEvent(self, event: QCloseEvent) -> None:
        self.page.watch(None)

    def _start_page(self, openers: dict[str, Callable[[], None]]) -> QWidget:
        page, buttons = QWidget(), QHBoxLayout()
        buttons.addStretch()
        for text, opener in openers.items():
            button = theme.button(text)
            button.setFixedSize(190, 56)
            button.clicked.connect(opener)
            buttons.addWidget(button)
        buttons.addStretch()
        column, centred = QVBoxLayout(page), Qt.AlignmentFlag.AlignHCenter
        column.setSpacing(18)
        column.addStretch(2)
        column.addWidget(theme.label("title", "Referee"), alignment=centred)
        column.addWidget(
            theme.label("muted", "Robot soccer, judged from one sideline camera"), alignment=centred
        )
        column.addLayout(buttons)
        column.addWidget(theme.label("muted", "For a camera, run:  referee live 0"), alignment=centred)
        column.addStretch(3)
        column.addWidget(self.problem)
        self.problem.setWordWrap(True)
        self.problem.hide()
        return page

    def _add_menus(self, openers: dict[str, Callable[[], None]]) -> None:
        file = self.menuBar().addMenu("&File")
        for (text, opener), key in zip(openers.items(), ("Ctrl+O", "Ctrl+Shift+O", ""), strict=True):
            file.addAction(text, QKeySequence(key), opener)
        file.addSeparator()
        file.addAction("Quit", QKeySequence("Ctrl+Q"), self.close)
        self.game_menu = GameMenu(self, self.page.led_state, self.page.act)
        self.menuBar().addMenu(self.game_menu)
        view = self.menuBar().addMenu("&View")
        for overlay in OVERLAYS:
            action = view.addAction(overlay)
            action.setCheckable(True)
            action.setChecked(True)
            action.toggled.connect(partial(self.page.video.switch, overlay))
        view.addSeparator()
        self.commentary = view.addAction("Commentary")
        self.commentary.setCheckable(True)
        self.commentary.toggled.connect(partial(setattr, self.page.under_video, "comments"))

    def _choose_video(self) -> None:
        if self._free() and (name := QFileDialog.getOpenFileName(self, "Open a video")[0]):
            self.open(Path(name))

    def _choose_match(self) -> None:
        if self._free() and (
            name := QFileDialog.getExistingDirectory(self, "Open a match", str(matches_folder()))
        ):
            self.open(Path(name))

    def _demo(self) -> None:
        if self._free():
            self._attempt(lambda: Job(demo_clip(), default_folder(), Settings(), live=True, voice=Delivery()))

    def _free(self) -> bool:
        """A dialog would swallow the key that stops the robots, and another match would end this one."""
        if self.page.refereeing:
            self._tell("A match is being refereed. Wait for its end, or open a second window.")
        return not self.page.refereeing

    def _attempt(self, subject: Callable[[], Job | Match]) -> None:
        try:
            self.show_subject(subject())
        except RefereeError as error:
            self._tell(str(error))

    def _tell(self, problem: str) -> None:
        if self.page.feed:
            self.page.feed.notice = problem
        else:
            self.problem.setText(problem)
            self.problem.show()
