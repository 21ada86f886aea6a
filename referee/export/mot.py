"""The robots' tracks in MOTChallenge's format, which counts frames and pixels from 1."""

from referee.export.subject import Request


def write(request: Request) -> None:
    with request.path.open("w", encoding="utf-8") as file:
        for row in request.subject.match.tracks:
            if row.object == "robot":
                (left, top, width, height), (x, y) = row.box, row.position
                # A row has a box or a place in the world: TrackEval would read the place as a class.
                boxed = f"{left + 1:.1f},{top + 1:.1f},{width},{height},1,-1,-1,-1"
                file.write(f"{row.frame + 1},{row.id},{boxed if width else f'-1,-1,-1,-1,1,{x},{y},0'}\n")
