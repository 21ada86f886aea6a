"""One match on the screen: live, being analysed, or replayed."""

import math
from dataclasses import replace

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QApplication, QHBoxLayout, QMenu, QVBoxLayout, QWidget

from referee.errors import RefereeError
from referee.game.actions import Action, NameRobot, Review, StopPlay, Suspend, Undo, Verdict
from referee.game.book import BOOK_NAMES, RuleBook
from referee.game.state import GameState
from referee.game.steps import meant_step, next_step
from referee.pipeline.feed import Feed, RefereeFeed
from referee.pipeline.replay import Replay

from . import status, theme
from .call_list import CallList
from .field_map import FieldMap
from .link_panel import LinkPanel
from .scoreboard import Scoreboard
from .timeline import Timeline
from .under_video import UnderVideo
from .video_view import VideoView

LIVE_REFRESH, ANALYSIS_REFRESH = 15, 100  # ms; an analysis has better use for the processor
CAPTION_LASTS = 3.0  # seconds
LEAD_IN = 2.0  # seconds before a call at which its replay starts
SKIP = 2.0  # seconds, for the arrow keys


class MatchPage(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.feed: Feed | None = None
        self._drawn: tuple[object, ...] = ()
        self._state: GameState | None = None
        self._no_game = GameState.opening(RuleBook.load(BOOK_NAMES[0]), "follow")
        self.scoreboard, self.video, self.map = Scoreboard(), VideoView(), FieldMap()
        self.calls, self.timeline = CallList(), Timeline()
        self.link, self.under_video = LinkPanel(), UnderVideo()
        self.notice, self.details = theme.label("notice"), theme.label("muted")
        self.play = theme.button("Play")
        self.start = theme.button("Go on  (Enter)", name="go")
        self.stop = theme.button("Stop robots  (Space)", name="stop")
        self._timer = QTimer(self)
        self._lay_out()
        self._connect()

    def _lay_out(self) -> None:
        self.notice.setWordWrap(True)
        self.details.setMinimumWidth(1)  # a long path must not widen the window
        self.play.setFixedWidth(90)
        transport, picture, beside, middle = QHBoxLayout(), QVBoxLayout(), QVBoxLayout(), QHBoxLayout()
        for button in (self.play, self.start, self.stop):
            transport.addWidget(button)
        transport.addWidget(self.timeline, 1)
        transport.addWidget(self.under_video.search)
        picture.addWidget(self.video, 1)
        picture.addLayout(self.under_video)
        picture.addLayout(transport)
        for widget in (self.map, self.calls):
            widget.setFixedWidth(370)
            beside.addWidget(widget)
        middle.addLayout(picture, 1)
        middle.addLayout(beside)
        page = QVBoxLayout(self)
        page.setSpacing(10)
        page.addWidget(self.scoreboard)
        page.addWidget(self.notice)
        page.addLayout(middle, 1)
        page.addWidget(self.link)
        page.addWidget(self.details)

    def _connect(self) -> None:
        self._timer.timeout.connect(self._refresh)
        self.calls.reviewed.connect(self._review)
        self.calls.undone.connect(lambda: self.act(Undo(self._time)))
        for moments in (self.calls, self.under_video.differences, self.under_video.found):
            moments.picked.connect(lambda time: self.seek(time - LEAD_IN))
        self.calls.list.currentRowChanged.connect(self._forget_drawing)
        self.map.numbered.connect(lambda track, player: self.act(NameRobot(self._time, track, player)))
        self.timeline.sought.connect(self.seek)
        self.link.taking_over.connect(lambda: self.act(Suspend(self._time, by="rules")))
        self._enter = QShortcut(self)
        self._enter.setKeys([QKeySequence("Return"), QKeySequence("Enter")])  # the second is the keypad's
        self._enter.setAutoRepeat(False)  # a held key must not run through ready and set
        self._enter.activated.connect(self._go_on)
        self.start.clicked.connect(self._go_on)
        self.stop.clicked.connect(self._pause_or_stop)
        self.play.clicked.connect(self._pause_or_stop)
        QShortcut(QKeySequence("Space"), self).activated.connect(self._pause_or_stop)
        QShortcut(QKeySequence("Left"), self).activated.connect(lambda: self.seek(self._time - SKIP))
        QShortcut(QKeySequence("Right"), self).activated.connect(lambda: self.seek(self._time + SKIP))

    def watch(self, feed: Feed | None) -> None:
        """Close the present feed and show another."""
        self._timer.stop()
        if self.feed:
            self.feed.close()
        self.feed, self._state = feed, None
        self.under_video.watch(feed)
        application = QApplication.instance()
        assert application is not None
        application.removeEventFilter(self)
        if isinstance(feed, RefereeFeed) and feed.job.control:
            application.installEventFilter(self)
        if feed:
            job = feed.job if isinstance(feed, RefereeFeed) else None
            self.play.setVisible(job is None)
            self.timeline.setEnabled(job is None)
            for button in (self.start, self.stop):
                button.setVisible(bool(job and job.control))
            self._timer.start(ANALYSIS_REFRESH if job and not job.live else LIVE_REFRESH)
            self._refresh()

    @property
    def refereeing(self) -> bool:
        return isinstance(self.feed, RefereeFeed) and not self.feed.ended

    @property
    def _time(self) -> float:
        return self.feed.moment.time if self.feed else 0.0

    def led_state(self) -> GameState | None:
        match = self.feed.match if self.feed and self.refereeing else None
        return match.state.at(self._time) if match and match.state.mode == "lead" else None

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """An open menu would swallow the key that stops the robots."""
        is_space = isinstance(event, QKeyEvent) and event.key() == Qt.Key.Key_Space
        if is_space and event.type() == QEvent.Type.KeyPress and isinstance(watched, QMenu):
            self._pause_or_stop()
            return True
        return False

    def _review(self, index: int, verdict: Verdict, player: int | None) -> None:
        self.act(Review(self._time, index, verdict, player))

    def _go_on(self) -> None:
        match = self.feed.match if self.feed and self.start.isVisibleTo(self) else None
        if match and (step := meant_step(match.log, self._time)):
            self.act(step)  # type: ignore[arg-type]

    def act(self, action: Action) -> None:
        if self.feed:
            try:
                self.feed.act(replace(action, time=self._time))
            except RefereeError as error:
                self.feed.notice = str(error)
            self._refresh()

    def _pause_or_stop(self) -> None:
        """Only Enter sets robots moving, so that a second press in a panic does not."""
        if isinstance(self.feed, Replay):
            self.feed.play(not self.feed.playing)
        elif self.stop.isVisibleTo(self):
            self.act(StopPlay(self._time))

    def seek(self, time: float) -> None:
        if isinstance(self.feed, Replay):
            self.feed.seek(time)

    def _forget_drawing(self) -> None:
        self._drawn = ()

    def _refresh(self) -> None:
        feed = self.feed
        assert feed is not None
        if (
            isinstance(feed, RefereeFeed)
            and feed.ended
            and feed.match
            and feed.match.summary.status != "failed"
        ):
            replay = Replay(feed.match, feed.match.summary.duration)
            replay.notice = feed.notice or replay.notice
            self.watch(replay)
            return
        log = feed.match.log if feed.match else None
        state, activity = log.state if log else self._no_game, status.activity(feed)
        if state is not self._state:
            self._state = state
            self.calls.show_log(log)
            step = next_step(state, self._time) if log else None
            self.start.setText(f"{step[0] if step else 'Go on'}  (Enter)")
            self.start.setEnabled(step is not None)
            self.stop.setEnabled(not state.held)
        self.play.setText("Pause" if isinstance(feed, Replay) and feed.playing else "Play")
        self.scoreboard.activity.setText(activity)
        self.notice.setText(feed.notice or "")
        self.notice.setVisible(feed.notice is not None)
        self.under_video.refresh(feed)
        link = None if feed.ended else feed.announcer.link
        robots = link.robots if link else []
        self.link.show_link(link, robots)
        self.map.show_beliefs(robots)
        if (drawing := (feed, feed.moment, state, activity)) != self._drawn:
            self._drawn = drawing
            self._draw(feed, state)

    def _draw(self, feed: Feed, state: GameState) -> None:
        moment = feed.moment
        camera = moment.camera or (feed.match.camera if feed.match else None)
        recent = [
            c for c in state.calls if 0 <= moment.time - c.decided < CAPTION_LASTS and c.status != "rejected"
        ]
        if feed.match is None:
            message = "" if feed.ended else "Finding the camera and the field…"
        else:
            message = feed.trouble or ("No video" if moment.frame is None and moment.sightings else "")
        self.video.show_moment(moment, camera, recent[-1] if recent else None, message)
        field = feed.match.field if feed.match else None
        self.map.show_moment(field, moment.sightings, state.sides, self.calls.selected, moment.spot)
        self.timeline.show_time(moment.time, feed.duration or 0.0, state.calls)
        is_monitored = isinstance(feed, RefereeFeed) and state.left.given_score is not None
        timed = state.at(moment.time) if is_monitored else self.led_state()
        self.scoreboard.show_state(timed or state)
        self.scoreboard.clock.setText(theme.clock(math.ceil(timed.clock) if timed else moment.time))
        self.details.setText("   ·   ".join(status.details(feed)))
