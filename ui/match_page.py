"""One match on the screen: live, being analysed, or replayed."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QVBoxLayout, QWidget

from referee.errors import RefereeError
from referee.game.actions import Action, Play, Review, StopPlay, Undo, Verdict
from referee.game.log import GameLog
from referee.game.state import GameState
from referee.pipeline.feed import Feed, RefereeFeed
from referee.pipeline.replay import Replay

from . import theme
from .call_list import CallList
from .field_map import FieldMap
from .scoreboard import Scoreboard
from .timeline import Timeline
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
        self.scoreboard, self.video, self.map = Scoreboard(), VideoView(), FieldMap()
        self.calls, self.timeline = CallList(), Timeline()
        self.notice, self.details = theme.label("notice"), theme.label("muted")
        self.play = theme.button("Play")
        self.start = theme.button("Let robots play  (Enter)", "Return", "go")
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
        picture.addWidget(self.video, 1)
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
        page.addWidget(self.details)

    def _connect(self) -> None:
        self._timer.timeout.connect(self._refresh)
        self.calls.reviewed.connect(self._review)
        self.calls.undone.connect(lambda: self._act(Undo(self._time)))
        self.calls.picked.connect(lambda time: self._seek(time - LEAD_IN))
        self.calls.list.currentRowChanged.connect(self._forget_drawing)
        self.timeline.sought.connect(self._seek)
        self.start.clicked.connect(lambda: self._act(Play(self._time)))
        self.stop.clicked.connect(self._pause_or_stop)
        self.play.clicked.connect(self._pause_or_stop)
        QShortcut(QKeySequence("Space"), self).activated.connect(self._pause_or_stop)
        QShortcut(QKeySequence("Left"), self).activated.connect(lambda: self._seek(self._time - SKIP))
        QShortcut(QKeySequence("Right"), self).activated.connect(lambda: self._seek(self._time + SKIP))

    def watch(self, feed: Feed | None) -> None:
        """Close the present feed and show another."""
        self._timer.stop()
        if self.feed:
            self.feed.close()
        self.feed, self._state = feed, None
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

    def _review(self, index: int, verdict: Verdict) -> None:
        self._act(Review(self._time, index, verdict))

    def _act(self, action: Action) -> None:
        if self.feed:
            try:
                self.feed.act(action)
            except RefereeError as error:
                self.feed.notice = str(error)
            self._refresh()

    def _pause_or_stop(self) -> None:
        """Only Enter sets robots moving, so that a second press in a panic does not."""
        if isinstance(self.feed, Replay):
            self.feed.play(not self.feed.playing)
        elif self.stop.isVisibleTo(self):
            self._act(StopPlay(self._time))

    def _seek(self, time: float) -> None:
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
        log = feed.match.log if feed.match else GameLog()
        state, activity = log.state, _activity(feed)
        if state != self._state:
            self._state = state
            self.scoreboard.show_state(state)
            self.calls.show_log(log)
        self.start.setEnabled(feed.match is not None and not state.in_play)
        self.stop.setEnabled(feed.match is not None and state.in_play)
        self.play.setText("Pause" if isinstance(feed, Replay) and feed.playing else "Play")
        self.scoreboard.activity.setText(activity)
        self.notice.setText(feed.notice or "")
        self.notice.setVisible(feed.notice is not None)
        if (drawing := (feed, feed.moment, state, activity)) != self._drawn:
            self._drawn = drawing
            self._draw(feed, state)

    def _draw(self, feed: Feed, state: GameState) -> None:
        moment, camera = feed.moment, feed.match.camera if feed.match else None
        recent = [
            c for c in state.calls if 0 <= moment.time - c.decided < CAPTION_LASTS and c.status != "rejected"
        ]
        if camera is None:
            message = "" if feed.ended else "Finding the camera and the field…"
        else:
            message = "No video" if moment.frame is None and moment.sightings else ""
        self.video.show_moment(moment, camera, recent[-1] if recent else None, message)
        self.map.show_moment(
            camera.field if camera else None, moment.sightings, state.sides, self.calls.selected
        )
        self.timeline.show_time(moment.time, feed.duration or 0.0, state.calls)
        self.scoreboard.clock.setText(theme.clock(moment.time))
        self.details.setText("   ·   ".join(_details(feed)))


def _activity(feed: Feed) -> str:
    if not isinstance(feed, RefereeFeed):
        return "Replay, with the final score"
    if feed.ended:
        return "Not refereeing"
    if feed.match is None:
        return "Calibrating"
    if feed.match.state.started is None:
        return "Initial: robots wait"
    if feed.match.state.stopped:
        return "Stopped: no calls"
    return "Live" if feed.job.live else "Analysing"


def _details(feed: Feed) -> list[str]:
    if feed.match is None:
        return [feed.name]
    camera = feed.match.camera
    details = ["Simulated footage"] if feed.match.summary.simulated else []
    details.append(f"Field {camera.field.name}, positions good to {100 * camera.error:.1f} cm")
    if isinstance(feed, RefereeFeed) and (target := feed.job.control):
        details.append(
            f"Controlling teams {target.teams[0]} and {target.teams[1]} at {target.host}:{target.port}"
        )
    return [*details, f"Saved in {feed.match.folder}"]
