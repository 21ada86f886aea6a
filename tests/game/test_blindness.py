"""Nothing that happens, or fails to, in a time without pictures gives a call."""

import pytest

from referee.game.actions import EnterSet, FreeBall, StartSetPlay, Whistle
from tests.builders import SPL
from tests.game.pitch import B2, RATE, Pitch


def playing(**options):
    pitch = Pitch("lead", **options)
    return pitch.act(StartSetPlay, "kick_off", "left").act(EnterSet).act(Whistle).act(FreeBall)


def blind(pitch, seconds, forgetting=True):
    for end in (False, True):
        if forgetting:
            pitch.official.look_afresh(pitch.time)
        for _ in range(0 if end else round(seconds * RATE)):
            pitch.scenes.append(None)
            pitch.official.wait(pitch.time)
    return pitch


@pytest.mark.parametrize(
    ("seconds", "ball"), [(40, None), (2, (-2.5, -3.3))], ids=["seems stuck", "seems out"]
)
def test_what_was_seen_before_a_gap_gives_no_call_after_it(seconds, ball):
    def told(forgetting):
        pitch = playing().put("ball", (-2.5, -2.0)).wait(3)
        return blind(pitch, seconds, forgetting).put("ball", ball).wait(4).told()

    assert told(forgetting=True) == []
    assert told(forgetting=False) != []


def test_calls_are_made_again_after_a_gap():
    pitch = blind(playing().wait(2), 5).wait(2).kick(B2, (1, -3.4))
    assert pitch.told() == [("kick_in", "red", "called")]


def test_timers_run_on_but_hands_free_starts_nothing_unseen():
    pitch = Pitch("lead", hands_free=True).act(StartSetPlay, "kick_off", "left").wait(1)
    assert blind(pitch, 70).state.stage == "set"
    assert pitch.wait(1).state.stage == "set"
    assert pitch.wait(5).state.stage == "playing"
    assert blind(pitch, SPL.half_seconds + 1).state.stage == "finished"
    assert [kind for kind, *_ in pitch.told()] == ["half_end"]
