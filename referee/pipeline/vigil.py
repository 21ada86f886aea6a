"""What a live run adds to refereeing: it records, and it tells of the camera's faults and sits them out."""

import math
import operator
from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack, closing
from dataclasses import replace
from itertools import pairwise
from typing import Any

from referee.geometry.records import Scene
from referee.match import layout
from referee.pipeline.lookout import Fault, Lookout
from referee.pipeline.remembered import View, memory_of, remember
from referee.pipeline.session import Session
from referee.video.frame import Frame
from referee.video.live import Source, in_real_time
from referee.video.recorder import Recorder
from referee.video.sound import whistles_as_played
from referee.video.stream import Silence, Stream

REDIAL = 10.0  # seconds between new connections to a camera that is frozen
FAULTS: dict[Fault, str] = {
    "lost": "No pictures come",
    "frozen": "The picture has frozen",
    "covered": "The camera is covered or turned away, or the lights are out",
    "moved": "The camera has moved, and is being calibrated again",
}


class Vigil:
    def __init__(self, session: Session, source: Source, lookout: Lookout, record: bool) -> None:
        self._session, self._source, self._lookout, self._record = session, source, lookout, record
        self._camera, self._redialled = lookout.camera, -REDIAL
        self._lost_at: float | None = None
        self._told: set[str] = set()  # since then

    def views(self) -> Generator[tuple[Frame | None, Scene | None], None, None]:
        """Each frame with its scene. While there is a fault, the last frame at the running time, and none."""
        session, shown = self._session, None
        keeps_noise = isinstance(self._source, Stream) and self._source.keeps_noise
        with ExitStack() as stack:
            stack.enter_context(closing(self._lookout))
            self._keep_view()
            recorder = None
            if self._record and isinstance(self._source, Stream):
                recorder = stack.enter_context(closing(Recorder(session.match.folder, session.tell)))
            has_whistled = self._listen(stack)
            for frame in self._frames(stack):
                scene = self._lookout.update(frame, session.match.state.in_play, keeps_noise)
                if scene and has_whistled(frame.time) and self._lost_at is None:  # else it is too old
                    scene = replace(scene, whistle=True)
                self._follow(frame)
                shown = frame if isinstance(frame, Frame) else shown and replace(shown, time=frame.time)
                if scene is None:
                    session.wait(frame.time, blind=self._lookout.fault is not None)
                try:
                    yield shown, scene
                finally:  # only now, so that the encoder takes no time from the decision
                    if recorder and isinstance(frame, Frame):
                        recorder.add(frame)

    def _frames(self, stack: ExitStack[Any]) -> Iterator[Frame | Silence]:
        source, session = self._source, self._session
        if isinstance(source, Stream):
            return source.watch(session.time, session.tracks.last_frame + 1)
        frames = stack.enter_context(closing(source.frames(session.time)))
        return in_real_time(frame for frame in frames if frame.time >= session.time)

    def _listen(self, stack: ExitStack[Any]) -> Callable[[float], bool]:
        """Whether a blast has been noticed since it was last asked. Only people's whistles are of use."""
        source, summary, reached = self._source, self._session.match.summary, 0.0
        if summary.mode != "follow" or summary.gc_log:
            return lambda _: False
        if isinstance(source, Stream):
            counts = pairwise(iter(lambda: source.whistles, None))
            return lambda _: operator.ne(*next(counts))
        sounds = stack.enter_context(closing(whistles_as_played(source, self._session.time)))

        def has_whistled(time: float) -> bool:
            nonlocal reached
            noticed = False
            while reached < time:
                reached, blast = next(sounds, (math.inf, False))
                noticed |= blast
            return noticed

        return has_whistled

    def _follow(self, frame: Frame | Silence) -> None:
        session, lookout, fault = self._session, self._lookout, self._lookout.fault
        if fault is None:
            if self._lost_at is not None:
                self._regain(self._lost_at, frame.time)
            return
        if is_first := self._lost_at is None:
            self._lost_at = lookout.seen
            session.look_afresh(frame.time)
        cause = f" ({frame.cause})" if isinstance(frame, Silence) else ""
        if fault not in self._told:
            sentence = (
                f"{FAULTS[fault]}{cause}. The clock runs on; no calls are made until the field is seen."
            )
            session.tell(sentence, f"Camera {fault}" if is_first else None)
        if lookout.refusal and "refusal" not in self._told:
            session.tell(f"The moved camera cannot be calibrated: {lookout.refusal}. Turn it back.")
        self._told |= {fault, "refusal" if lookout.refusal else fault}
        if fault == "frozen" and isinstance(self._source, Stream) and frame.time - self._redialled >= REDIAL:
            self._redialled = frame.time
            self._told.add("lost")  # that silence is our own doing
            self._source.reconnect()

    def _regain(self, lost_at: float, time: float) -> None:
        session, camera = self._session, self._lookout.camera
        session.look_afresh(time)
        if camera is not self._camera:
            session.move_camera(lost_at + 0.002, camera)
            self._keep_view(everywhere=True)
        self._camera, self._lost_at, self._told = camera, None, set()
        missed = f"Nothing was judged for {time - lost_at:.0f} s: enter any goal or out of that time."
        session.tell(f"The field is seen again. {missed}", "Camera back")

    def _keep_view(self, everywhere: bool = False) -> None:
        if isinstance(self._source, Stream) and (picture := self._lookout.picture) is not None:
            view = View(self._lookout.camera, picture)
            remember(self._session.match.folder / layout.VIEW, view)
            if everywhere:
                remember(memory_of(self._source), view)
