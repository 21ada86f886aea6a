from dataclasses import replace

import av
import numpy as np
import pytest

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
    for index in range(120):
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
