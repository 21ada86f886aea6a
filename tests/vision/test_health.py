from contextlib import closing
from dataclasses import replace
from itertools import count, islice
from time import sleep
from types import SimpleNamespace

import av
import numpy as np
import pytest

from referee.geometry.records import Scene
from referee.pipeline.lookout import Lookout
from referee.pipeline.rehearsal import demo_camera, demo_frames
from referee.video.frame import Frame
from referee.vision.health import CoverWatch, FreezeWatch
from tests.cameras import encoder

SIZE = (320, 180)


@pytest.fixture(scope="module")
def field():
    return next(demo_frames(1, SIZE))


@pytest.mark.parametrize("protocol", ["http", "rtsp"])
@pytest.mark.parametrize("noise", [0, 3])
def test_a_frozen_sensor_is_told_from_a_still_field_behind_an_encoder(field, protocol, noise):
    encode, dice, watch = encoder(protocol, SIZE, 30, g="30"), np.random.default_rng(0), FreezeWatch()
    decoder, verdicts = av.CodecContext.create("mjpeg" if protocol == "http" else "h264", "r"), []
    for index in range(180):
        y = (field.y + dice.normal(0, noise, field.y.shape)).astype(np.uint8)
        for picture in decoder.decode(av.Packet(encode(replace(field, y=y)))):
            watch.is_new(Frame.from_av(picture, index, index / 30))
            verdicts.append(watch.is_frozen)
    assert set(verdicts[:55]) == {False}
    assert set(verdicts[-30:]) == {noise == 0}


def test_a_hand_or_darkness_covers_the_field_but_dim_light_or_a_passer_by_does_not(field):
    watch, picture = CoverWatch(demo_camera().resized(SIZE)), field.bgr()

    def is_covered(gain=1.0, hidden=0.0):
        shown = (picture * gain).astype(np.uint8)
        shown[:, : round(hidden * SIZE[0])] = (110, 130, 190)
        return watch.is_covered(Frame.from_bgr(shown))

    assert [is_covered(), is_covered(gain=0.4), is_covered(hidden=0.4)] == [False] * 3
    assert [is_covered(gain=0.03), is_covered(hidden=0.9), is_covered(hidden=1)] == [True] * 3


def test_a_repeating_picture_blinds_the_referee_only_where_it_must_change(field):
    camera, dice = demo_camera().resized(SIZE), np.random.default_rng(0)
    eyes, clock = SimpleNamespace(update=lambda frame: Scene(frame.time, 0)), count(0, 0.1)

    def watch(seconds, in_play, noise=0, keeps_noise=False):
        for time in islice(clock, round(10 * seconds)):
            y = field.y + dice.integers(0, noise + 1, field.y.shape, np.uint8)
            scene = lookout.update(replace(field, time=time, y=y), in_play, keeps_noise)
            sleep(0.001)
        return lookout.fault, scene is not None

    with closing(Lookout(camera, eyes, lambda _: eyes)) as lookout:
        assert watch(4, in_play=False) == (None, True)
        assert watch(1.5, in_play=True) == (None, True)
        assert watch(2, in_play=True) == ("frozen", False)
        assert watch(3, in_play=False) == ("frozen", False)
        assert watch(0.5, in_play=True, noise=1) == (None, True)
        assert watch(0.5, in_play=False, keeps_noise=True) == (None, False)
        assert watch(2, in_play=False, keeps_noise=True) == ("frozen", False)
