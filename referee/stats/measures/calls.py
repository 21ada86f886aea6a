"""Penalties and set plays: in all, still only proposed, and by kind."""

from collections.abc import Collection
from dataclasses import replace
from functools import partial

from referee.game.state import COUNTED
from referee.geometry.records import FREE_KICKS, OFFENCES, OUTS, Call, SetPlay
from referee.stats.measure import Measure, Samples
from referee.stats.play import Play
from referee.stats.timeline import team_of

_SET_PLAYS: tuple[SetPlay, ...] = ("kick_off", *FREE_KICKS, "penalty_kick")


def _calls(kinds: Collection[str], proposed: bool, play: Play) -> Samples:
    fouls = [call for call in play.timeline.calls if call.restart]
    awarded = (
        replace(call, kind=call.restart or call.kind, home=not call.home, player=None) for call in fouls
    )
    calls = [
        call
        for call in (*play.timeline.calls, *awarded)
        if call.kind in kinds and (call.status == "proposed" if proposed else _stands(call))
    ]
    ticks = play.timeline.tick([call.time for call in calls])
    return Samples.of(ticks, [team_of(call) for call in calls], [call.player or 0 for call in calls])


def _stands(call: Call) -> bool:
    """An out that nobody answered went to the likelier team."""
    return call.status in COUNTED or (call.status == "lapsed" and call.kind in OUTS)


def _family(name: str, what: str, kinds: Collection[str], of_players: bool) -> list[Measure]:
    whole = Measure(name, "count", f"{what} that were called or accepted.", partial(_calls, kinds, False))
    whole = whole if of_players else replace(whole, of="teams")
    doubtful = f"{what} that are still only proposed."
    return [
        whole,
        replace(whole, name=f"{name}_unconfirmed", definition=doubtful, samples=partial(_calls, kinds, True)),
        *(
            replace(whole, name=f"{name}_{kind}", samples=partial(_calls, [kind], False), is_rare=True)
            for kind in kinds
        ),
    ]


PENALTIES = _family("penalties", "Penalties and cards against the team", OFFENCES, True)
SET_PLAYS = _family("set_plays", "Kick-offs, free kicks and penalty kicks for the team", _SET_PLAYS, False)
