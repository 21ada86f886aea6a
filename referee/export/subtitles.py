"""WebVTT subtitles: the calls and the play, on the match's clock."""

from html import escape

from referee.export.subject import Request, Subject

SHOWN = 3.0  # seconds


def captions(subject: Subject) -> list[tuple[float, str]]:
    shown = (event for event in subject.events if event.outcome != "rejected" and event.kind != "ball_free")
    return [(max(event.time, 0), subject.words(event)) for event in shown]


def write(request: Request) -> None:
    cues = (
        f"{_stamp(time)} --> {_stamp(time + SHOWN)}\n{escape(' '.join(text.split()), quote=False)}\n"
        for time, text in captions(request.subject)
    )
    request.path.write_text("\n".join(["WEBVTT\n", *cues]), encoding="utf-8")


def _stamp(time: float) -> str:
    minutes, milliseconds = divmod(round(time * 1000), 60_000)
    return f"{minutes // 60:02}:{minutes % 60:02}:{milliseconds / 1000:06.3f}"
