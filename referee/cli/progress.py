"""A bar with the time left, for work that comes in stages."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars

from referee.cascade.learning.settings import Progress
from referee.cli.running import console, say


@contextmanager
def stages() -> Iterator[Progress]:
    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.MofNCompleteColumn(),
    )
    left = (bars.TimeRemainingColumn(), bars.TextColumn("left"))
    with bars.Progress(*columns, *left, console=console, transient=True, speed_estimate_period=600) as bar:
        task = bar.add_task("Starting", total=None)

        def report(stage: str, done: int, total: int, note: str = "") -> None:
            if stage != bar.tasks[0].description:
                bar.reset(task, description=stage, completed=done)
            bar.update(task, completed=done, total=total)
            if note:
                seconds = bar.tasks[0].time_remaining
                say(f"{note} ({seconds / 60:.1f} min left)" if seconds and not console.is_terminal else note)

        yield report
