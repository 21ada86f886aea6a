"""What is drawn on a frame: the boxes, the score, and captions."""

from bisect import bisect_left, bisect_right

import cv2
from matplotlib.colors import to_rgb

from referee.export.subject import Subject, clock
from referee.export.subtitles import SHOWN, captions
from referee.game.state import COUNTED
from referee.geometry.records import Array
from referee.video.frame import Frame

WIDEST = 1920  # pixels
WHITE, BLACK, BALL = (255, 255, 255), (0, 0, 0), (77, 225, 255)
FONT = cv2.FontFace("sans")


class Overlay:
    def __init__(self, subject: Subject) -> None:
        self._subject, self._tracks, self._captions = subject, subject.match.tracks, captions(subject)
        self._goals = [call for call in subject.match.calls if call.kind == "goal"]

    def drawn_on(self, frame: Frame) -> Frame:
        picture, scale = frame.bgr(), min(WIDEST / max(frame.size), 1)
        if scale < 1:
            picture = cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        size = max(picture.shape[1] // 50, 10)  # of the letters
        for row in self._tracks.at(frame.time):
            left, top, width, height = (round(scale * value) for value in row.box)
            if row.object == "ball":
                cv2.circle(picture, (left + width // 2, top + height // 2), width + 3, BALL, 2, cv2.LINE_AA)
                continue
            colour = tuple(round(255 * part) for part in to_rgb(row.team or "cyan")[::-1])
            for paint, thickness in ((WHITE, 3), (colour, 2)):  # a dark jersey is lost against the turf
                cv2.rectangle(picture, (left, top, width, height), paint, thickness)
            if label := f"{row.player or ''} {'down' * row.fallen}".strip():
                _write(picture, label, left, top - size // 3, 2 * size // 3)
        _write(picture, self._score(frame.time), size, 2 * size, size)
        first = bisect_left(self._captions, frame.time - SHOWN, key=lambda caption: caption[0])
        stop = bisect_right(self._captions, frame.time, key=lambda caption: caption[0])
        for line, (_, text) in enumerate(reversed(self._captions[first:stop])):
            _write(picture, text, size, picture.shape[0] - size - line * 8 * size // 5, size)
        return Frame.from_bgr(picture, frame.index, frame.time)

    def _score(self, time: float) -> str:
        goals = [goal for goal in self._goals if goal.time <= time]
        home, away = (
            sum(goal.home is side and goal.status in COUNTED for goal in goals) for side in (True, False)
        )
        doubtful = sum(goal.status == "proposed" for goal in goals)
        first, second = map(self._subject.name, self._subject.teams)
        return (
            f"{clock(time)[:-2]}   {first} {home} - {away} {second}"
            + f"   ({doubtful} unconfirmed)" * bool(doubtful)
        )


def _write(picture: Array, text: str, x: int, y: int, size: int) -> None:
    left, _, width, _ = cv2.getTextSize(picture.shape[1::-1], text, (x, y), FONT, size)
    pad = size // 4
    cv2.rectangle(picture, (left - pad, y - size, width + 2 * pad, size + size // 3), BLACK, cv2.FILLED)
    cv2.putText(picture, text, (x, y), WHITE, FONT, size)
