"""Starting Qt."""

from collections.abc import Callable
from contextlib import AbstractContextManager

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from referee.match.folder import Match
from referee.pipeline.job import Job

from .window import Window

OnInterrupt = Callable[[Callable[[], object]], AbstractContextManager[None]]


def run_window(
    subject: Job | Match | None, on_interrupt: OnInterrupt, commentary: bool, start: float
) -> None:
    application = QApplication.instance() or QApplication(["referee"])
    window = Window()
    window.commentary.setChecked(commentary or (isinstance(subject, Job) and subject.commentary))
    if subject:
        window.show_subject(subject)
        window.page.seek(start)
    window.show()
    heartbeat = QTimer(window)  # Python handles a signal only when Qt lets it run
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start(200)
    with on_interrupt(lambda: QTimer.singleShot(0, window.close)):
        application.exec()
