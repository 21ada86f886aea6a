"""A time without pictures. What was seen before it says nothing of the field after it."""

from dataclasses import replace

from referee.game.watch import Watch


def forget(watch: Watch, time: float) -> None:
    """In place, as every rule holds the watch."""
    state = watch.state
    # A restart that still waits is watched anew. One that could be taken may have been, unseen.
    blank = Watch(watch.field, state if state.in_play else replace(state, stage="initial", set_play=None))
    blank.time = blank.since = blank.people.on_field = time
    blank.knows_stage, blank.hears, blank.has_nets = watch.knows_stage, watch.hears, watch.has_nets
    blank.notice(state.at(time))
    vars(watch).update(vars(blank), state=state)
