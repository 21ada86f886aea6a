"""What stands under the video: captions, the differences from the referee, and a replay's search."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QLineEdit, QVBoxLayout

from referee.pipeline.feed import Feed, RefereeFeed
from referee.pipeline.narrator import Narrator
from referee.pipeline.replay import Replay
from referee.speech.delivery import Delivery

from . import theme
from .timed_list import Rows, TimedList


class UnderVideo(QVBoxLayout):
    """The search box is for its owner to place."""

    def __init__(self) -> None:
        super().__init__()
        self.comments = False
        self._narrator: Narrator | None = None
        self._voice: Delivery | None = Delivery()  # a replay keeps that of the last live match
        self.caption, self.differences, self.found = theme.label("caption"), TimedList(), TimedList()
        self.caption.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.caption.setMinimumWidth(1)  # a long text must not widen the window
        self.search = QLineEdit(placeholderText="Search, as in: red shot", clearButtonEnabled=True)
        self.search.setFocusPolicy(Qt.FocusPolicy.ClickFocus)  # or it would take the keys for verdicts
        self.search.setFixedWidth(200)
        leave = QShortcut(QKeySequence("Escape"), self.search)
        leave.activated.connect(self.search.clearFocus)
        for widget in (self.caption, self.differences, self.found):
            self.addWidget(widget)

    def watch(self, feed: Feed | None) -> None:
        if self._narrator:
            self._narrator.close()
        if isinstance(feed, RefereeFeed) and feed.job.live:
            self._voice = feed.job.voice
        match = feed.match if isinstance(feed, Replay) else None
        self._narrator = Narrator(match, feed.announcer, feed.warn, self._voice) if feed and match else None
        self.search.clear()
        self.search.setVisible(match is not None)

    def refresh(self, feed: Feed) -> None:
        if self._narrator and self.comments:
            self._narrator.comment(feed.moment.time)
        feed.announcer.comments = self.comments
        self.caption.setVisible(feed.job.live if isinstance(feed, RefereeFeed) else self.comments)
        words, room = feed.announcer.caption, self.caption.width()
        self.caption.setText(self.caption.fontMetrics().elidedText(words, Qt.TextElideMode.ElideLeft, room))
        differences = feed.match.state.differences if feed.match else ()
        self.differences.show_rows([(each.time, str(each)) for each in differences])
        self.found.show_rows(self._found())

    def _found(self) -> Rows:
        query = self.search.text().strip()
        if not (self._narrator and query):
            return []
        events = self._narrator.found(query)
        if not events:
            return [(None, "Searching…" if events is None else "Nothing found")]
        return [(event.time, event.words) for event in events]
